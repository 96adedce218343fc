"""The time that the gate takes on a change that alters no screen, against a plain visit to each screen.

python -m benchmarks.gate_time
"""

import shutil
import tempfile
import time
from pathlib import Path

from tests.support.project import CHECKOUT, HEADER, Project
from tests.support.repository import git

VISIT = '''
import time

@item(Category.RESILIENCE)
def test_visit(feature, page, case):
    """Open each of the host's pages."""
    began, links = time.monotonic(), {state.page for state in feature._context.host_map.states if ":" not in state.page}
    for link in links:
        page.goto(link, wait_until="networkidle")
    case.file(score=1, found=f"{len(links)} {time.monotonic() - began}")
'''
GATE = "--pxbench-agent=git:HEAD", "--pxbench-gate=new-findings", "--pxbench-scenario=app", "-n", "2"


def repository(path):
    """The host of `saved-views`, with that scenario in it."""
    project = Project(path)
    shutil.copytree(CHECKOUT / "scenarios/hosts/tern", path, dirs_exist_ok=True)
    settings = (CHECKOUT / "scenarios/saved-views/scenario.toml").read_text()
    settings = settings.replace("../hosts/tern", "../..").replace('"saved-views"]', '"test_visit.py"]')
    project.write("scenarios/app/scenario.toml", settings)
    project.write("scenarios/app/test_visit.py", HEADER + VISIT)
    project.write(".gitignore", "run *\n__pycache__\n.pxbench\nnode_modules\ndist\n")
    git(path, "init -qb main", "add .", "commit -qm App", "checkout -qb work")
    return project


def timed(project, *arguments):
    """On a new commit, so that nothing of the branch is cached."""
    with (project.path / "server/index.js").open("a") as server:
        server.write("// Nothing changes.\n")
    git(project.path, "commit -qam Comment")
    began = time.monotonic()
    outcome = project.run(*GATE, *arguments)
    assert outcome.status == 0, outcome.output
    return time.monotonic() - began, outcome


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        project = repository(Path(folder))
        first, _ = timed(project, "-k", "not test_visit")
        gate, _ = timed(project, "-k", "not test_visit")
        looking, _ = timed(project, "-k", "axe")
        _, visited = timed(project, "-k", "test_visit")
        screens, visiting = map(float, visited.items()["visit"]["cases"][0]["found"].split())
        print(f"a plain visit to {screens:.0f} screens: {visiting:.1f} s")
        print(f"the gate: {gate:.0f} s, a ratio of {gate / visiting:.1f}; the first time, {first:.0f} s")
        print(f"with no replay of the host's flows: {looking:.0f} s, a ratio of {looking / visiting:.1f}")


if __name__ == "__main__":
    main()
