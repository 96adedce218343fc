"""The score of a user task that was done, from its actions against the reference's."""

_SPARE = 2
"""Actions that cost nothing, so that one wrong turn does not mark down a very short task."""
_SCORES = {2: 1.0, 3: 0.75, 4: 0.5}
"""By the most times the reference's actions that it may take."""
_LEAST = 0.25


def score_of_actions(taken: int, on_reference: int) -> float:
    return next((score for times, score in _SCORES.items() if taken <= times * on_reference + _SPARE), _LEAST)
