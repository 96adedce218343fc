from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pytest_pxbench.records.cases import Case, State
from pytest_pxbench.scoring import panel

DASH, FAILED = panel.NOT_ATTEMPTED, None
RANKS = (DASH, 0.0, 0.25, 0.5, 0.75, 1.0)


def cases(*votes, exercised=()):
    states = {DASH: State.NOT_ATTEMPTED, FAILED: State.ERROR}
    return [
        Case(
            scorer=f"judge{n}",
            state=states.get(vote, State.SCORED),
            score=None if vote in states else vote,
            exercised=n in exercised,
            found="…",
        )
        for n, vote in enumerate(votes)
    ]


@pytest.mark.parametrize(
    ("votes", "published"),
    [
        ((1.0, 1.0, 0.0), 1.0),
        ((1.0, 0.5), 0.5),
        ((DASH, 0.0, 1.0), 0.0),
        ((DASH, DASH, 1.0), DASH),
        ((0.75, 0.75, FAILED), 0.75),
        ((1.0, 0.75, FAILED), None),
        ((1.0, FAILED, FAILED), None),
        ((0.0, FAILED), None),
        ((FAILED,), None),
    ],
)
def test_median(votes, published):
    assert panel.median(cases(*votes)) == published


@given(st.lists(st.sampled_from((*RANKS, FAILED)), min_size=1, max_size=4))
def test_a_result_is_published_exactly_when_no_missing_vote_could_change_it(votes):
    cast = [vote for vote in votes if vote is not FAILED]
    possible = {sorted([*cast, *rest])[(len(votes) - 1) // 2] for rest in product(RANKS, repeat=len(votes) - len(cast))}
    assert panel.median(cases(*votes)) == (possible.pop() if len(possible) == 1 else None)


@pytest.mark.parametrize(
    ("votes", "exercised", "unseen", "kinds"),
    [
        ((1.0, 1.0, 0.75), [2], False, ["dissent"]),
        ((1.0, 1.0, 0.0), [0, 1], False, []),
        ((0.5, 0.5, 1.0), [2], False, []),
        ((DASH, DASH, 0.5), [2], False, ["dissent"]),
        ((0.5, 0.5, 0.5), [0], True, ["dissent"]),
        ((DASH, DASH, DASH), [0, 1, 2], True, []),
        ((1.0, 0.5), [], False, ["split"]),
        ((1.0, 0.75), [], False, []),
    ],
)
def test_flags(votes, exercised, unseen, kinds):
    filed = cases(*votes, exercised=exercised)
    assert [flag.kind for flag in panel.flags(filed, panel.median(filed), scripts_saw_no_attempt=unseen)] == kinds
