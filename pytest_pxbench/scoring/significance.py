"""Which gaps are real: those that clear the floor, whose interval leaves out zero, and that chance seldom gives."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from math import hypot, prod, sqrt
from statistics import fmean, stdev

from pytest_pxbench.records.noise import FULL_STUDY, Floor, Interval, Spread
from pytest_pxbench.scoring import permutation
from pytest_pxbench.scoring.statistics import ALPHA, critical_t, noise_floor, p_value, satterthwaite, tidy


@dataclass(frozen=True)
class Sample:
    """One cell's composites, and what is known of their noise."""

    scores: Sequence[float]
    exact: bool = False
    """True for finished work that only scripts scored."""
    studied: Spread | None = None
    borrowed: str = ""
    """How the study differs from this cell."""
    coarse: bool = False
    """True for pass-or-fail scores, where a few equal epochs do not show that there is no noise."""

    @cached_property
    def sd(self) -> float:
        count = len(self.scores)
        # Laplace's rule: after n like outcomes, the other still has a chance of 1 in n + 2.
        least = sqrt(count + 1) / (count + 2) if self.coarse and not self.exact else 0
        return max(stdev(self.scores), least) if count > 1 else 0

    @cached_property
    def floor(self) -> Floor | None:
        count = len(self.scores)
        if self.exact:
            return Floor(value=0, sd=0, source="exact")
        if self.studied:
            few = f"from {self.studied.count} runs" if self.studied.count < FULL_STUDY else ""
            sd, provisional = self.studied.sd, ", ".join(filter(None, [self.borrowed, few]))
            return Floor(value=noise_floor(sd, count), sd=sd, source="study", provisional=provisional)
        if count == 1:
            return None
        few = f"from these {count} epochs" if count < FULL_STUDY else ""
        return Floor(value=noise_floor(self.sd, count), sd=tidy(self.sd), source="epochs", provisional=few)


@dataclass(frozen=True)
class Gap:
    value: float
    floor: Floor | None = None
    """None if the noise is not known. The other fields then mean nothing."""
    error: float = 0
    df: float = 1
    sides: tuple[tuple[Sample, Sample], ...] = ()
    """The pair of samples of each scenario that the gap spans."""

    @cached_property
    def p(self) -> float:
        if self.floor is None or not self.value:
            return 1
        by_t = p_value(self.value / self.error, self.df) if self.error else 0
        return max(by_t, _by_chance(self.sides)) if by_t < ALPHA else by_t


def _by_chance(sides: Sequence[tuple[Sample, Sample]]) -> float:
    """How often equal agents whose scores come in steps would differ as these do."""
    if len(sides) == 1:
        return _by_chance_in_one(*sides[0])
    if all(len(side.scores) > 1 and not side.exact for pair in sides for side in pair):
        return permutation.permutation_p([(first.scores, second.scores) for first, second in sides])
    return prod(_by_chance_in_one(first, second) for first, second in sides if _difference(first, second))


def _by_chance_in_one(first: Sample, second: Sample) -> float:
    counts = len(first.scores), len(second.scores)
    if first.exact or second.exact:
        fixed, other = (first, second) if first.exact else (second, first)
        # No score lies beyond the ends of the scale, so there one different score proves a gap.
        if other.exact or other.sd or fixed.scores[0] in (0, 1) or (other.studied and other.studied.sd):
            return 0
        return permutation.chance_of_lying_apart(len(other.scores), 0, other.studied.count if other.studied else 0)
    study = _widest_study(first, second)
    if not (permutation.are_apart(first.scores, second.scores) or (study and min(counts) == 1)):
        return permutation.permutation_p([(first.scores, second.scores)])
    chance = permutation.chance_of_lying_apart(*counts, study.count if study and not study.sd else 0)
    if study and study.sd:
        error = study.sd * sqrt(1 / counts[0] + 1 / counts[1])
        chance = min(chance, p_value(_difference(first, second) / error, study.count - 1))
    # Epochs that never tie show no steps, so among many agents Holm's stricter level is left to Welch's test.
    tied = any(len(set(side.scores)) < len(side.scores) for side in (first, second))
    return chance if tied or chance >= ALPHA else 0


def _difference(first: Sample, second: Sample) -> float:
    return tidy(fmean(second.scores) - fmean(first.scores))


def _widest_study(*sides: Sample) -> Spread | None:
    return max((side.studied for side in sides if side.studied), key=lambda study: study.sd, default=None)


@dataclass(frozen=True)
class Decision:
    real: bool
    interval: Interval | None


def gap(first: Sample, second: Sample) -> Gap:
    value, sides = _difference(first, second), ((first, second),)
    if first.floor is None or second.floor is None:
        return Gap(value)
    floor = max(first.floor, second.floor, key=lambda floor: (floor.value, floor.source != "exact"))
    noisy = [side for side in (first, second) if not side.exact]
    if all(len(side.scores) > 1 for side in noisy):
        parts = [(side.sd**2 / len(side.scores), len(side.scores) - 1) for side in noisy]
        return Gap(value, floor, sqrt(sum(variance for variance, _ in parts)), satterthwaite(parts), sides)
    # One epoch has no spread of its own, so the study's stands for both sides.
    study = _widest_study(*noisy)
    assert study, "a side of one epoch has a floor only from a study"
    sd = max(study.sd, *(side.sd for side in noisy))
    return Gap(value, floor, sd * sqrt(1 / len(first.scores) + 1 / len(second.scores)), study.count - 1, sides)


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
    sides = tuple(pair for each in gaps for pair in each.sides)
    return Gap(value, mean_floor(floors), hypot(*(each.error for each in gaps)) / count, df, sides)


def decide(gaps: Sequence[Gap]) -> list[Decision]:
    """Holm's method, so that among all these gaps a false one is called real at most 5% of the time."""
    decisions = dict.fromkeys(range(len(gaps)), Decision(False, None))
    tested = sorted((number for number, each in enumerate(gaps) if each.floor), key=lambda number: gaps[number].p)
    left = len(tested)
    for number in tested:
        each, alpha = gaps[number], ALPHA / left
        half = critical_t(each.df, alpha) * each.error if each.error else 0
        # After the first failure `left` stops falling, so every later gap fails at that level too.
        left -= each.p < alpha and left > 1
        real = each.p < alpha and each.floor is not None and abs(each.value) > each.floor.value
        interval = tidy(max(each.value - half, -1)), tidy(min(each.value + half, 1))
        # Epochs with no spread have no Welch interval.
        exact = all(side.exact for pair in each.sides for side in pair)
        decisions[number] = Decision(real, interval if each.error or exact else None)
    return list(decisions.values())
