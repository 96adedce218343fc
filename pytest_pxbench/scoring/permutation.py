"""How often equal agents' epochs differ by chance. Unlike Welch's test, this holds for scores in steps."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import combinations
from math import comb
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

Scores = Sequence[float]
_MOST_SPLITS, _DRAWS, _SEED = 200_000, 20_000, 20


def are_apart(first: Scores, second: Scores) -> bool:
    """Whether every epoch of one side is above every epoch of the other."""
    return max(first) < min(second) or max(second) < min(first)


def chance_of_lying_apart(first: int, second: int, tied_runs: int = 0) -> float:
    """The most often that equal agents, each scoring high or low at random, have this many epochs lie apart.

    `tied_runs` counts the runs of a study that all scored alike, and so make the other score rarer.
    """

    def chance(rare: float) -> float:
        usual = 1 - rare
        return (rare**first * usual**second + rare**second * usual**first) * usual**tied_runs

    return max(chance(step / 200) for step in range(201))


def permutation_p(scenarios: Sequence[tuple[Scores, Scores]]) -> float:
    """The share of the ways to split each scenario's epochs to its two sides that give so wide a gap.

    It is exact for one scenario of up to ten epochs a side, and otherwise comes from seeded draws.
    """
    import numpy as np

    observed = abs(sum(float(np.mean(second) - np.mean(first)) for first, second in scenarios))
    gaps = [_permuted_gaps(first, second) for first, second in scenarios]
    if len(gaps) > 1:
        draws = np.random.RandomState(_SEED)
        gaps = [np.sum([draws.choice(each, _DRAWS) for each in gaps], axis=0)]
    return max(float(np.mean(np.abs(gaps[0]) >= observed - 1e-9)), 1 / len(gaps[0]))


def _permuted_gaps(first: Scores, second: Scores) -> "NDArray[np.float64]":
    import numpy as np

    pooled = np.array([*first, *second], dtype=float)
    to_first: NDArray[np.float64] = pooled[_permutations(len(pooled), len(first))].sum(axis=1)
    return (float(pooled.sum()) - to_first) / len(second) - to_first / len(first)


@lru_cache(maxsize=8)
def _permutations(epochs: int, taken: int) -> "NDArray[np.int16]":
    """In each row, the places of the epochs that one split gives to the first side."""
    import numpy as np

    if comb(epochs, taken) <= _MOST_SPLITS:
        return np.array(list(combinations(range(epochs), taken)), dtype=np.int16)
    draws = np.random.RandomState(_SEED)
    return np.array([draws.permutation(epochs)[:taken].astype(np.int16) for _ in range(_DRAWS)])
