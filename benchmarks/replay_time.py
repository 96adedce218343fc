"""The time to replay one finding, against the time to score its build.

python -m benchmarks.replay_time [SCENARIO FLAW]
"""

import sys
import tempfile
import time
from pathlib import Path

from tests.support.project import Project


def main(scenario: str = "saved-views", flaw: str = "wide-editor") -> None:
    with tempfile.TemporaryDirectory() as folder:
        project, unchecked = Project(Path(folder)), "--pxbench-unchecked"
        # The first run installs and maps the host, which happens once and is not timed.
        build = f"--pxbench-scenario={scenario}", f"--pxbench-agent=reference:{flaw}"
        frozen = project.run(*build, "-k", "dependency", unchecked)
        began = time.monotonic()
        scored = project.run(f"--pxbench-rescore={frozen.folder}", "-n", "2", unchecked)
        scoring = time.monotonic() - began
        print(f"{scenario}, {flaw}: scoring takes {scoring:.0f} s, with two workers")
        finding = project.command("findings", scored.folder, "--json").json["findings"][0]["id"]
        for tree in ("build", "reference"):
            began = time.monotonic()
            said = project.command("replay", finding, f"--run={scored.folder}", f"--on={tree}", "--json").json["result"]
            seconds = time.monotonic() - began
            print(f"a replay that says “{said}” takes {seconds:.1f} s, a ratio of {seconds / scoring:.2f}")


if __name__ == "__main__":
    main(*sys.argv[1:])
