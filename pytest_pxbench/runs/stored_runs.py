"""Reading runs to set side by side, and refusing those whose scores do not compare."""

import shlex
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

from pytest_pxbench.errors import Refusal
from pytest_pxbench.records.cases import Usage
from pytest_pxbench.records.project_store import Store
from pytest_pxbench.records.run_folder import RunFolder, load
from pytest_pxbench.records.runs import Run
from pytest_pxbench.records.summary import Baseline
from pytest_pxbench.runs.conclusions import baseline_pairs, sides_of
from pytest_pxbench.runs.gates.score_gates import lost_baseline, require_able_to_fail
from pytest_pxbench.runs.options import Options
from pytest_pxbench.runs.summary import read_summary
from pytest_pxbench.scoring.comparison import Pair
from pytest_pxbench.scoring.sides import Side, differences, rescoring_helps
from pytest_pxbench.scoring.summary import summarize


def read_sides(paths: Sequence[Path], cwd: Path) -> list[Side]:
    """Every cell of every run. An agent that is in several runs on one scenario is named with its run."""
    runs = [RunFolder(path).run() for path in paths]
    if len({run.id for run in runs}) < len(runs):
        raise Refusal("A run is given twice, and would count twice. Give each once.")
    studies = {study: None for run in runs for scenario in run.scenarios for study in scenario.studies}
    studies |= dict.fromkeys(Store(cwd).studies())
    sides = [
        side
        for path, run in zip(paths, runs, strict=True)
        for side in sides_of(run.with_studies(studies), read_summary(RunFolder(path)), path.as_posix())
    ]
    cells = Counter((side.name, side.cell.scenario) for side in sides)
    shared = {name for (name, _), count in cells.items() if count > 1}
    return [replace(side, name=f"{side.name} in {side.folder}") if side.name in shared else side for side in sides]


def require_comparable(pairs: Iterable[Pair]) -> None:
    for first, second in pairs:
        if not (differing := differences(first, second)):
            continue
        fix = "Builds of different hosts or briefs never compare. Run both on one."
        if rescoring_helps(differing):
            judges = [f"--pxbench-judge={model}" for model in second.scenario.fingerprint.judges or ["none"]]
            folders = dict.fromkeys(side.folder for side in (first, second) if side.folder)
            commands = (shlex.join(["pytest", f"--pxbench-rescore={folder}", *judges]) for folder in folders)
            fix = "Score them alike, with the same selection of items:" + "".join(f"\n  {line}" for line in commands)
        raise Refusal(
            f"{first.name} and {second.name} do not compare on {first.cell.scenario}: "
            f"they differ in {' and '.join(differing)}. {fix}"
        )


def read_baseline(options: Options, run: Run, folder: RunFolder) -> Baseline | None:
    """The baseline of a run that is about to begin. Raises Refusal unless its gate could fail."""
    if path := options.baseline:
        shown = path.relative_to(options.cwd) if path.is_relative_to(options.cwd) else path
        baseline = Baseline(folder=shown.as_posix(), run=RunFolder(path).run(), summary=read_summary(RunFolder(path)))
    elif stored := load(Baseline, folder.baseline_file):
        baseline = stored
    elif run.baseline:
        raise Refusal(lost_baseline(run))
    else:
        return None
    pairs = baseline_pairs(baseline, sides_of(run, summarize(run, {}, {}, Usage())))
    require_comparable(pairs)
    require_able_to_fail(pairs)
    return baseline
