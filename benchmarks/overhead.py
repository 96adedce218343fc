"""What the idle plugin costs a pytest run, and how a run's own bookkeeping grows with its builds.

python -m benchmarks.overhead
"""

import subprocess
import sys
import tempfile
import time
from pathlib import Path

from benchmarks.measuring import measure
from pytest_pxbench.records.cases import Case, State
from pytest_pxbench.records.run_folder import RunFolder
from tests.support.project import Project

PYTEST = [sys.executable, "-m", "pytest", "-q"]
ITEMS = "".join(
    f'''
@item(list(Category)[{number % 8}])
def test_item_{number}(case):
    """It holds."""
    case.file(score=1, found="It holds.")
'''
    for number in range(40)
)


def idle(folder: Path) -> None:
    times = {"on": [], "off": []}
    for _ in range(15):
        for name, options in (("on", []), ("off", ["-p", "no:pxbench"])):
            began = time.perf_counter()
            subprocess.run([*PYTEST, *options], cwd=folder, capture_output=True, check=False)
            times[name].append(time.perf_counter() - began)
    on, off = map(min, times.values())
    print(f"idle: {on:.3f} s against {off:.3f} s, ratio {on / off:.2f}")


def growth(project: Project) -> None:
    """Resumes a run in which every case is filed, so that it only collects, aggregates and reports."""
    first = RunFolder(project.with_task(ITEMS).run("--pxbench-agent=nop").folder).run()
    results = []
    for builds in (50, 500):
        folder, run = RunFolder(project.path / str(builds)), first.model_copy(update={"epochs": builds})
        run.save(folder.run_file)
        folder.host_pack("tags").parent.mkdir()
        folder.host_pack("tags").write_bytes(RunFolder(project.path / "run 1").host_pack("tags").read_bytes())
        for case_id in run.case_ids():
            Case(state=State.SCORED, score=1, found=f"{case_id.test_id()} holds. " * 4).save(folder.case_file(case_id))
        results.append(measure([*PYTEST, f"--pxbench-resume={folder.path}", "--pxbench-no-report"], project.path))
        print(f"{builds} builds: {results[-1][0]:.1f} s, {results[-1][1]:.0f} MiB")
    print("ratios: time {:.1f}, memory {:.1f}".format(*(large / small for small, large in zip(*results, strict=True))))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        idle(Path(name))
        growth(Project(Path(name) / "project"))
