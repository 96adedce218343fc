"""What a summary says beyond its cells' scores: their noise, the comparisons and the gates."""

from collections.abc import Sequence
from dataclasses import replace

from pytest_pxbench.records.runs import Run
from pytest_pxbench.records.summary import Baseline, Cell, Summary
from pytest_pxbench.runs import survey
from pytest_pxbench.runs.gates import new_findings, score_gates
from pytest_pxbench.scoring.comparison import Pair, compare_all
from pytest_pxbench.scoring.delivery import counts_delivery
from pytest_pxbench.scoring.sides import Side
from pytest_pxbench.scoring.statistics import mean_interval


def sides_of(run: Run, summary: Summary, folder: str = "") -> list[Side]:
    return [Side(cell.label, run, cell, folder) for cell in summary.cells]


def baseline_pairs(baseline: Baseline, sides: Sequence[Side]) -> list[Pair]:
    earlier = with_studies(sides_of(baseline.run, baseline.summary, baseline.folder), sides)
    return list(score_gates.match_baseline(earlier, sides))


def with_studies(sides: Sequence[Side], others: Sequence[Side]) -> list[Side]:
    """The sides with every side's noise studies, so that an older run gains from a later study."""
    studies = {study: None for side in (*sides, *others) for study in side.scenario.studies}
    return [replace(side, run=side.run.with_studies(studies)) for side in sides]


def conclude(run: Run, summary: Summary, baseline: Baseline | None) -> Summary:
    summary = summary.model_copy(update={"strict_failures": score_gates.strict_failures(run, summary)})
    if run.shard:
        note = "This is shard {} of {}. Means, comparisons and gates come from `pxbench merge`.".format(*run.shard)
        blank = dict.fromkeys(("mean", "quality", "delivered", "bounds", "attempted_mean", "reviewed_mean"))
        cells = tuple(cell.model_copy(update=blank | {"notes": (*cell.notes, note)}) for cell in summary.cells)
        return summary.model_copy(update={"cells": cells, "gate_warning": score_gates.warning(run, summary)})
    if run.coverage.whole_app:
        return survey.read(summary)
    if run.gate:
        return new_findings.read(run, summary)
    sides = sides_of(run, summary)
    comparisons = compare_all(sides)
    verdicts = [score_gates.fail_under(cell, run.fail_under) for cell in summary.cells if run.fail_under is not None]
    for verdict, comparison in score_gates.against_baseline(baseline_pairs(baseline, sides)) if baseline else ():
        verdicts.append(verdict)
        comparisons.append(comparison)
    if run.baseline and not baseline:
        verdicts += [
            score_gates.gate("baseline", cell, False, score_gates.lost_baseline(run)) for cell in summary.cells
        ]
    cells = tuple(map(_with_noise, sides))
    summary = summary.model_copy(update={"cells": cells, "comparisons": tuple(comparisons), "gates": tuple(verdicts)})
    return summary.model_copy(update={"gate_warning": score_gates.warning(run, summary)})


def _with_noise(side: Side) -> Cell:
    sample, mean = side.sample, side.cell.mean
    if sample is None or mean is None:
        return side.cell
    # Epochs that tie would give an interval of no width. Earlier scorer versions published that.
    has_interval = len(sample.scores) > 1 and (sample.sd or sample.exact or not counts_delivery(side.scenario))
    interval = mean_interval(mean, sample.sd, len(sample.scores)) if has_interval else None
    return side.cell.model_copy(update={"floor": sample.floor, "interval": interval})
