"""Which gaps are real: those that clear the floor, and whose interval leaves out zero."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from math import hypot, sqrt
from statistics import fmean, stdev

from pytest_pxbench.records.noise import FULL_STUDY, Floor, Interval, Spread
from pytest_pxbench.scoring.statistics import ALPHA, critical_t, noise_floor, p_value, satterthwaite, tidy


@dataclass(frozen=True)
class Sample:
    """One cell's composites, and what is known of their noise."""

    scores: Sequence[float]
    exact: bool = False
    """Finished work that only scripts scored."""
    studied: Spread | None = None
    borrowed: str = ""
    """How the study differs from this cell."""
    coarse: bool = False
    """Pass or fail, where a few equal epochs are no sign that there is no noise."""

    @cached_property
    def sd(self) -> float:
        count = len(self.scores)
        # Laplace's rule: after n like outcomes, the other still has a chance of 1 in n + 2.
        least = sqrt(count + 1) / (count + 2) * (self.coarse and not self.exact)
        return max(stdev(self.scores), least) if count > 1 else 0

    @cached_property
    def floor(self) -> Floor | None:
        count = len(self.scores)
        if self.exact:
            return Floor(value=0, sd=0, source="exact")
        if self.studied:
            few = f"from {self.studied.count} runs" * (self.studied.count < FULL_STUDY)
            sd, provisional = self.studied.sd, ", ".join(filter(None, [self.borrowed, few]))
            return Floor(value=noise_floor(sd, count), sd=sd, source="study", provisional=provisional)
        if count == 1:
            return None
        few = f"from these {count} epochs" * (count < FULL_STUDY)
        return Floor(value=noise_floor(self.sd, count), sd=tidy(self.sd), source="epochs", provisional=few)


@dataclass(frozen=True)
class Gap:
    value: float
    floor: Floor | None = None
    """None where the noise is not known, and then the rest means nothing."""
    error: float = 0
    df: float = 1

    @cached_property
    def p(self) -> float:
        if self.floor is None or not self.value:
            return 1
        return p_value(self.value / self.error, self.df) if self.error else 0


@dataclass(frozen=True)
class Decision:
    real: bool
    interval: Interval | None


def gap(first: Sample, second: Sample) -> Gap:
    value = tidy(fmean(second.scores) - fmean(first.scores))
    if first.floor is None or second.floor is None:
        return Gap(value)
    floor = max(first.floor, second.floor, key=lambda floor: (floor.value, floor.source != "exact"))
    noisy = [side for side in (first, second) if not side.exact]
    if all(len(side.scores) > 1 for side in noisy):
        parts = [(side.sd**2 / len(side.scores), len(side.scores) - 1) for side in noisy]
        return Gap(value, floor, sqrt(sum(variance for variance, _ in parts)), satterthwaite(parts))
    # One epoch has no spread of its own, so the study's stands for both sides.
    study = max((side.studied for side in noisy if side.studied), key=lambda study: study.sd)
    sd = max(study.sd, *(side.sd for side in noisy))
    return Gap(value, floor, sd * sqrt(1 / len(first.scores) + 1 / len(second.scores)), study.count - 1)


def mean_floor(floors: Sequence[Floor]) -> Floor:
    widest = max(floors, key=lambda floor: (bool(floor.provisional), floor.value, floor.source != "exact"))
    combined = {name: tidy(hypot(*(getattr(each, name) for each in floors)) / len(floors)) for name in ("value", "sd")}
    return widest.model_copy(update=combined)


def mean_gap(gaps: Sequence[Gap]) -> Gap:
    """Over several scenarios, whose noise is independent."""
    value, count = tidy(fmean(each.value for each in gaps)), len(gaps)
    floors = [each.floor for each in gaps if each.floor]
    if len(floors) < count:
        return Gap(value)
    df = satterthwaite([(each.error**2, each.df) for each in gaps])
    return Gap(value, mean_floor(floors), hypot(*(each.error for each in gaps)) / count, df)


def decide(gaps: Sequence[Gap]) -> list[Decision]:
    """Holm's method, so that among all these gaps a false one is called real at most 5% of the time."""
    decisions = dict.fromkeys(range(len(gaps)), Decision(False, None))
    tested = sorted((number for number, each in enumerate(gaps) if each.floor), key=lambda number: gaps[number].p)
    left = len(tested)
    for number in tested:
        each, alpha = gaps[number], ALPHA / left
        half = critical_t(each.df, alpha) * each.error if each.error else 0
        # After the first failure `left` stands still, and every later gap fails at that level too.
        left -= each.p < alpha and left > 1
        real = each.p < alpha and each.floor is not None and abs(each.value) > each.floor.value
        decisions[number] = Decision(real, (tidy(max(each.value - half, -1)), tidy(min(each.value + half, 1))))
    return list(decisions.values())
