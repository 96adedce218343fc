"""The time to score a build with scripts: against one axe scan of each new surface, and with ten times the rows.

python -m benchmarks.scoring_time [SCENARIO]
"""

import json
import shutil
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
TEN_TIMES_THE_TASKS = """
TASKS.push(...[...'ABCDEFGHI'].flatMap((copy) => TASKS.map((task) => ({ ...task, title: `${task.title} ${copy}` }))));
"""


def scanning_times(project, name):
    bundled = CHECKOUT / "scenarios" / name
    settings = (bundled / "scenario.toml").read_text().replace('"../hosts', f'"{bundled.parent}/hosts')
    settings = "\n".join(line for line in settings.splitlines() if not line.startswith("rubric"))
    project.write("axe/scenario.toml", f'rubric = ["test_axe.py"]\n{settings}')
    project.write("axe/test_axe.py", HEADER + ONLY_AXE)
    project.write("axe/brief.md", "Anything.")
    scan = project.run("--pxbench-scenario=axe", f"--pxbench-agent=patch:{bundled}/known-answers/reference.patch")
    return map(float, scan.items()["scan"]["cases"][0]["found"].split())


def scoring_time(project, scenario):
    """The first run installs and maps the host, which happens once and is not timed. Re-scoring explores afresh."""
    unchecked = "--pxbench-unchecked"
    frozen = project.run(f"--pxbench-scenario={scenario}", "--pxbench-agent=reference", "-k", "dependency", unchecked)
    began = time.monotonic()
    scored = project.run(f"--pxbench-rescore={frozen.folder}", "-n", "2", unchecked)
    seconds = time.monotonic() - began
    assert (scored.status, scored.losses()) == (0, {}), scored.output
    return seconds, scored.build_file("trace.json").parent


def main(name: str = "saved-views") -> None:
    with tempfile.TemporaryDirectory() as folder:
        project = Project(Path(folder))
        surfaces, scanning, touring = scanning_times(project, name)
        seconds, build = scoring_time(project, name)
        print(f"{name}: {seconds:.0f} s from start to report, with two workers")
        print(f"axe on {surfaces:.0f} surfaces: {scanning:.1f} s, or {touring:.1f} s with the way to each")
        print(f"ratios: {seconds / scanning:.1f} and {seconds / touring:.1f}")
        parts = {path.stem: json.loads(path.read_text())["seconds"] for path in build.glob("experiments/*.json")}
        parts["search"] = json.loads((build / "trace.json").read_text())["seconds"]
        print("of the two browsers' seconds:", ", ".join(f"{part} {parts[part]:.1f}" for part in sorted(parts)))
        if name == "saved-views":
            shutil.copytree(CHECKOUT / "scenarios", project.path / "larger")
            with (project.path / "larger/hosts/tern/server/seed/tasks.js").open("a") as seed:
                seed.write(TEN_TIMES_THE_TASKS)
            larger, _ = scoring_time(project, f"larger/{name}")
            print(f"with 300 tasks in place of 30: {larger:.0f} s, a ratio of {larger / seconds:.2f}")


if __name__ == "__main__":
    main(*sys.argv[1:])
