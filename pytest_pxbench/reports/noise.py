"""A noise study in the terminal."""

from collections.abc import Iterator

from rich.console import RenderableType

from pytest_pxbench.records.noise import FULL_STUDY, Spread
from pytest_pxbench.reports import wording
from pytest_pxbench.reports.terminal import table
from pytest_pxbench.scoring.noise import Analysis
from pytest_pxbench.text import clip


def describe(analysis: Analysis) -> Iterator[RenderableType]:
    study = analysis.study
    yield f"{study.agent} on {study.scenario}, scope {study.scope}"
    rows = [_spread("σ_total", study.total, "whole runs"), _spread("σ_scorer", study.scorer, "scorings of one build")]
    yield table(["", "SD", "Bootstrap 95%", "Chi-square 95%", "From"], [*rows, ["σ_agent", _sd(analysis.agent_sd)]])
    if analysis.provisional:
        yield f"Provisional: a study takes {FULL_STUDY} of each."
    if analysis.floors:
        yield table(["Epochs", *map(str, analysis.floors)], [["Floor", *map(_sd, analysis.floors.values())]])
        advice = f"Run {analysis.epochs_advised} to" if analysis.epochs_advised else "Over 1,000 would be needed to"
        reached = f"A gap of {analysis.gap:g} reaches the floor at N={analysis.epochs_for_floor}."
        yield f"{reached} {advice} find it 80% of the time."
    if analysis.moving:
        rows = [[moved.item, _sd(moved.total), _sd(moved.scorer)] for moved in analysis.moving]
        yield table(["Items that move", "SD over runs", "SD over scorings"], rows)
    for defect in analysis.defects:
        yield f"Determinism defect: the script {defect.item} gave one frozen build two results."
        found = [clip(case.found, 400) for case in defect.cases]
        yield table(list(map(wording.vote, defect.cases)), [found, defect.folders])


def _sd(value: float | None) -> str:
    return "not measured" if value is None else f"{value:.3f}"


def _spread(name: str, spread: Spread | None, what: str) -> list[str]:
    if spread is None:
        return [name, _sd(None)]
    intervals = (f"{low:.3f} to {high:.3f}" for low, high in (spread.bootstrap, spread.chi_square))
    return [name, _sd(spread.sd), *intervals, f"{spread.count} {what}"]
