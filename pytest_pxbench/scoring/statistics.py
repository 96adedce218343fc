"""Spreads, intervals and the noise floor. NumPy and SciPy load slowly, so they load on first use."""

from collections.abc import Sequence
from importlib import import_module
from math import ceil, sqrt
from statistics import stdev

from pytest_pxbench.records.noise import Interval, Spread

ALPHA = 0.05
POWER = 0.8
MOST_EPOCHS = 1000
_RESAMPLES, _SEED = 5000, 20


def _special(function: str, *arguments: float) -> float:
    return float(getattr(import_module("scipy.special"), function)(*arguments))


def tidy(value: float) -> float:
    """Round away the last bits, which differ between machines."""
    return round(value, 10) + 0.0


def critical_t(df: float, alpha: float = ALPHA) -> float:
    return _special("stdtrit", df, 1 - alpha / 2)


def p_value(t: float, df: float) -> float:
    return 2 * _special("stdtr", df, -abs(t))


def satterthwaite(parts: Sequence[tuple[float, float]]) -> float:
    """The degrees of freedom of a sum of (variance, degrees of freedom) parts."""
    total = sum(variance for variance, _ in parts)
    return 1 / sum((variance / total) ** 2 / df for variance, df in parts if variance) if total else 1


def mean_interval(mean: float, sd: float, count: int) -> Interval:
    """The 95% interval of the mean, clipped to the scale of scores."""
    half = critical_t(count - 1) * sd / sqrt(count)
    return tidy(max(mean - half, 0)), tidy(min(mean + half, 1))


def chi_square_interval(sd: float, count: int) -> Interval:
    low, high = (sd * sqrt((count - 1) / _special("chdtri", count - 1, p)) for p in (ALPHA / 2, 1 - ALPHA / 2))
    return tidy(low), tidy(high)


def bootstrap_interval(values: Sequence[float]) -> Interval:
    import numpy as np

    # Unlike Generator, RandomState gives the same numbers in every version of NumPy.
    resamples = np.random.RandomState(_SEED).choice(sorted(values), (_RESAMPLES, len(values)))
    low, high = np.quantile(resamples.std(axis=1, ddof=1), [ALPHA / 2, 1 - ALPHA / 2])
    return tidy(float(low)), tidy(float(high))


def spread(values: Sequence[float]) -> Spread | None:
    if (count := len(values)) < 2:
        return None
    sd = stdev(values)
    return Spread(
        sd=tidy(sd), count=count, bootstrap=bootstrap_interval(values), chi_square=chi_square_interval(sd, count)
    )


def agent_sd(total: float, scorer: float) -> float:
    return tidy(sqrt(max(total**2 - scorer**2, 0)))


def noise_floor(sd: float, epochs: int) -> float:
    return tidy(2 * sd / sqrt(epochs))


def epochs_for_floor(sd: float, gap: float) -> int:
    """The fewest epochs whose floor is at or under the gap."""
    return max(ceil(tidy((2 * sd / gap) ** 2)), 1)


def epochs_to_find(sd: float, gap: float, alpha: float = ALPHA) -> int | None:
    """The fewest epochs a side that find a true gap of this size 80% of the time. None if no run could."""
    for epochs in range(2, MOST_EPOCHS + 1):
        df = 2 * epochs - 2
        # Far out in the tail SciPy gives NaN, which here means all but certain.
        if not sd or not _special("nctdtr", df, abs(gap) / (sd * sqrt(2 / epochs)), critical_t(df, alpha)) > 1 - POWER:
            return epochs
    return None
