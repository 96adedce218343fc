import pytest
from hypothesis import given
from hypothesis import strategies as st

from pytest_pxbench.records.cases import Case, Category, State, Usage
from pytest_pxbench.records.runs import Item, JudgePlan, UserTask
from pytest_pxbench.scoring.summary import summarize
from pytest_pxbench.scoring.user_tasks import score_of_actions
from tests.support.records import planned

TASK = Item(id="p/a", category=Category.PRODUCT_FIT, expected="…", judged=True, user_task=UserTask(steps=5, limit=25))
CREATES = Item(id="p/creates", category=Category.INTENT_FIDELITY, expected="…", needs=["create"], delivers="create")
JUDGES = [JudgePlan(model=name, label=name, provider=name) for name in "xyz"]


def cell(*votes, judges=JUDGES):
    """With a flow that works, and one task with these votes."""
    run = planned("a", 1, items=(CREATES, TASK), flows=["create"], scorer_version=6)
    run = run.model_copy(update={"judges": tuple(judges)})
    cases = {
        case_id: Case(scorer=case_id.scorer, state="error" if vote is None else "scored", score=vote, found="…")
        for case_id, vote in zip(run.case_ids(), (1, *votes), strict=True)
    }
    cases = {case_id: case.model_copy(update={"exercised": True}) for case_id, case in cases.items()}
    return summarize(run, cases, {}, Usage()).cells[0]


@pytest.mark.parametrize(
    ("taken", "score"), [(0, 1), (22, 1), (23, 0.75), (32, 0.75), (33, 0.5), (42, 0.5), (43, 0.25)]
)
def test_the_steps_of_a_task_of_ten_actions(taken, score):
    assert score_of_actions(taken, 10) == score


@given(st.integers(0, 500), st.integers(0, 500), st.integers(1, 100))
def test_more_actions_never_score_higher_and_a_done_task_is_always_delivered(taken, more, reference):
    assert score_of_actions(taken, reference) >= score_of_actions(taken + more, reference) > 0


@pytest.mark.parametrize(
    ("votes", "delivered", "quality", "dissent"),
    [((1, 1, 0.25), 1, 1, 0), ((0.5, 0, 1), 1, 0.75, 1), ((0, 0, 1), 0.5, 0.5, 1), ((0, 0, 0), 0.5, 0.5, 0)],
)
def test_a_task_is_delivered_if_the_median_judge_did_it(votes, delivered, quality, dissent):
    scored = cell(*votes)
    assert (scored.delivered, scored.quality, len(scored.builds[0].items[1].flags)) == (delivered, quality, dissent)


def test_a_vote_that_could_decide_a_task_leaves_only_bounds():
    scored = cell(1, 0, None)
    assert (scored.mean, scored.bounds) == (None, (0.25, 1))


def test_with_no_judge_a_task_is_left_out():
    scored = cell(judges=())
    assert (scored.mean, scored.scope, scored.builds[0].items[1].state) == (1, "scripts", State.SKIPPED)
