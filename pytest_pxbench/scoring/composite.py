"""Categories and the composite of one build."""

from collections.abc import Iterable, Mapping, Sequence
from math import fsum

from pytest_pxbench.records.cases import Category, State
from pytest_pxbench.records.summary import BuildResult, ItemResult


def weighted_mean(pairs: Iterable[tuple[float | None, float]]) -> float | None:
    """The mean of (value, weight) pairs, leaving out those with no value."""
    present = [(value, weight) for value, weight in pairs if value is not None]
    total = fsum(weight for _, weight in present)
    # Rounding keeps 0.7499999999999999 from failing a gate of 0.75.
    return round(fsum(value * weight for value, weight in present) / total, 10) if total else None


def _categories(items: Sequence[ItemResult], for_errors: float) -> dict[Category, float | None]:
    scores = [(item.category, for_errors if item.state is State.ERROR else item.points, item.weight) for item in items]
    return {each: weighted_mean((score, weight) for own, score, weight in scores if own is each) for each in Category}


def _quality(items: Sequence[ItemResult], weights: Mapping[Category, float], for_errors: float = 0) -> float | None:
    categories = _categories(items, for_errors)
    return weighted_mean((score, weights.get(category, 1)) for category, score in categories.items())


def score_build(
    epoch: int,
    items: Sequence[ItemResult],
    weights: Mapping[Category, float],
    delivered: tuple[float, float] | None = None,
) -> BuildResult:
    """A build's scores. `delivered` is a (lowest, highest) pair; without it, the composite is the quality."""
    unmeasured = {item.category for item in items if item.state is State.ERROR}
    qualities = _quality(items, weights, 0), _quality(items, weights, 1)
    lowest, highest = (
        None if quality is None else round(quality * share, 10)
        for quality, share in zip(qualities, delivered or (1, 1), strict=True)
    )
    has_factors = delivered is not None and not unmeasured and lowest is not None
    attempted = [item for item in items if item.state is State.SCORED]
    return BuildResult(
        epoch=epoch,
        complete=not unmeasured,
        composite=None if unmeasured else lowest,
        quality=qualities[0] if has_factors else None,
        delivered=round(delivered[0], 10) if delivered and has_factors else None,
        bounds=(lowest, highest) if unmeasured and lowest is not None and highest is not None else None,
        attempted_mean=None if unmeasured else _quality(attempted, weights),
        categories=_categories(items, 0) | dict.fromkeys(unmeasured),
        items=tuple(items),
    )


def score_for(defects: int) -> float:
    """The score of a script item with that many defects."""
    return {0: 1.0, 1: 0.5, 2: 0.25}.get(defects, 0.0)
