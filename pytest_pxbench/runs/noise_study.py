"""Running the two noise studies: whole runs of one cell, then re-scorings of one of its builds."""

from collections.abc import Sequence
from pathlib import Path

from pytest_pxbench.errors import Refusal
from pytest_pxbench.records.base import write_whole
from pytest_pxbench.records.run_folder import RunFolder
from pytest_pxbench.records.runs import AgentPlan, BuildId
from pytest_pxbench.runs.child_run import run_pytest
from pytest_pxbench.runs.summary import read_summary


def run_studies(
    agent: str, scenario: str | None, runs: int, rescorings: int, out: Path, passed_on: Sequence[str]
) -> list[Path]:
    """Returns the run folders. Called again with the same `out`, it goes on where it stopped."""
    whole = out / "runs"
    epochs = 1 if AgentPlan(spec=agent, label="").finished else runs
    chosen = [f"--pxbench-scenario={scenario}"] if scenario else []
    run_pytest(whole, [f"--pxbench-agent={agent}", f"--pxbench-epochs={epochs}", *chosen], passed_on)
    if not read_summary(RunFolder(whole)).complete:
        raise Refusal(f"{whole} is incomplete. To go on, run this command again with --out={out}.")
    _copy_median_builds(RunFolder(whole), RunFolder(out / "build"))
    again = [out / f"scoring-{number}" for number in range(2, rescorings + 1)]
    for folder in again:
        run_pytest(folder, [f"--pxbench-rescore={out / 'build'}", "--pxbench-no-report"], passed_on)
    return [whole, *again]


def _copy_median_builds(source: RunFolder, target: RunFolder) -> None:
    """Copy one build of each cell into a run of one epoch: the median of the builds that changed something."""
    run = source.run()
    for cell in read_summary(source).cells:
        changed = [build for build in cell.builds if build.tree != run.scenario(cell.scenario).fingerprint.host]
        ranked = sorted(changed or cell.builds, key=lambda build: build.composite or 0)
        middle = BuildId(scenario=cell.scenario, agent=cell.label, epoch=ranked[len(ranked) // 2].epoch)
        target.build(middle.model_copy(update={"epoch": 1})).copy_frozen(source.build(middle))
        write_whole(target.host_pack(cell.scenario), source.host_pack(cell.scenario).read_bytes())
    run.model_copy(update={"epochs": 1}).save(target.run_file)
