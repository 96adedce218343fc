"""The time to score a build with scripts, against one axe scan of each of its new surfaces.

python -m benchmarks.scoring_time [SCENARIO]
"""

import sys
import tempfile
import time
from pathlib import Path

from tests.support.project import CHECKOUT, HEADER, Project

ONLY_AXE = '''
import time
from axe_playwright_python.sync_playwright import Axe

@item(Category.ACCESSIBILITY)
def test_scan(feature, case):
    """Reach each surface, and scan all of it once."""
    began, scanning, surfaces = time.monotonic(), 0, 0
    for page in feature.pages():
        reached = time.monotonic()
        Axe().run(page)
        scanning, surfaces = scanning + time.monotonic() - reached, surfaces + 1
    case.file(score=1, found=f"{surfaces} {scanning} {time.monotonic() - began}")
'''


def main(name: str = "saved-views") -> None:
    with tempfile.TemporaryDirectory() as folder:
        project = Project(Path(folder))
        bundled = CHECKOUT / "scenarios" / name
        settings = (bundled / "scenario.toml").read_text().replace('"../hosts', f'"{bundled.parent}/hosts')
        settings = "\n".join(line for line in settings.splitlines() if not line.startswith("rubric"))
        project.write("axe/scenario.toml", f'rubric = ["test_axe.py"]\n{settings}')
        project.write("axe/test_axe.py", HEADER + ONLY_AXE)
        project.write("axe/brief.md", "Anything.")

        # This run also installs and maps the host, which happens once and is not timed.
        scan = project.run("--pxbench-scenario=axe", f"--pxbench-agent=patch:{bundled}/known-answers/reference.patch")
        surfaces, scanning, touring = map(float, scan.items()["scan"]["cases"][0]["found"].split())

        frozen = project.run(f"--pxbench-scenario={name}", "--pxbench-agent=reference", "-k", "adds_no_dependency")
        began = time.monotonic()
        scored = project.run(f"--pxbench-rescore={frozen.folder}", "-n", "2")  # Re-scoring explores afresh.
        seconds = time.monotonic() - began
        assert scored.status == 0, scored.output
    print(f"{name}: {seconds:.0f} s from start to report, with two workers")
    print(f"axe on {surfaces:.0f} surfaces: {scanning:.1f} s, or {touring:.1f} s with the way to each")
    print(f"ratios: {seconds / scanning:.1f} and {seconds / touring:.1f}")


if __name__ == "__main__":
    main(*sys.argv[1:])
