"""Whether scorers and auditors agree, and whether that makes the scorers calibrated."""

from collections.abc import Sequence
from itertools import combinations
from math import sqrt
from statistics import NormalDist, variance

from pytest_pxbench.records.audits import AuditHistory, Calibration, Criterion
from pytest_pxbench.records.noise import Interval, Study
from pytest_pxbench.scoring.statistics import ALPHA, tidy

APART = 0.25
FEWEST_PAIRS = 20
_RANGE_IN_SDS = 3


def agree(first: float, second: float) -> bool:
    return tidy(abs(first - second)) < APART


def wilson(successes: int, count: int) -> Interval:
    z = NormalDist().inv_cdf(1 - ALPHA / 2)
    centre, half = successes + z**2 / 2, z * sqrt(successes * (count - successes) / count + z**2 / 4)
    return tidy((centre - half) / (count + z**2)), tidy((centre + half) / (count + z**2))


def krippendorff_alpha(units: Sequence[Sequence[float]]) -> float | None:
    """Alpha on the interval scale, or None if nothing varies. A unit holds the values given to one thing."""
    pairable = [unit for unit in units if len(unit) > 1]
    values = [value for unit in pairable for value in unit]
    if len(set(values)) < 2:
        return None
    return tidy(1 - sum(len(unit) * variance(unit) for unit in pairable) / len(values) / variance(values))


def calibration(history: AuditHistory, study: Study | None, *, exact: bool) -> Calibration:
    """The status of the scorers. `exact` means that only scripts score, so re-scorings must be equal."""
    with_scorer, among_auditors = [], []
    for build in history.builds.values():
        for item in dict.fromkeys(item for grades in build.graded.values() for item in grades):
            given = [grades[item] for grades in build.graded.values() if item in grades]
            among_auditors.append(given)
            with_scorer += [[build.published[item], grade] for grade in given if item in build.published]
    scorings = [list(build.composites.values()) for build in history.builds.values()]
    scorings.append(list(study.rescorings) if study else [])
    sd = 0 if exact else study.scorer.sd if study and study.scorer else None
    steady = [
        tidy(abs(again - each[0])) <= _RANGE_IN_SDS * sd * sqrt(2)
        for each in scorings
        for again in each[1:]
        if sd is not None
    ]
    criteria = (
        _agreement("Scorer with auditor", with_scorer, 0.95),
        _agreement("Auditor with auditor", among_auditors, 0.9),
        _criterion("Repeatability", steady, 1, fewest=1),
    )
    return Calibration(criteria=criteria)


def _agreement(name: str, units: Sequence[Sequence[float]], needed: float) -> Criterion:
    outcomes = [agree(*pair) for unit in units for pair in combinations(unit, 2)]
    return _criterion(name, outcomes, needed, FEWEST_PAIRS).model_copy(update={"alpha": krippendorff_alpha(units)})


def _criterion(name: str, outcomes: Sequence[bool], needed: float, fewest: int) -> Criterion:
    agreeing, count = sum(outcomes), len(outcomes)
    interval = wilson(agreeing, count) if count else None
    holds = count >= fewest and agreeing / count >= needed
    return Criterion(name=name, agreeing=agreeing, count=count, needed=needed, interval=interval, holds=holds)
