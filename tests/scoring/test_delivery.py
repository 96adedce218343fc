import pytest
from hypothesis import given
from hypothesis import strategies as st

from pytest_pxbench.records.cases import Case, Category, State, Usage
from pytest_pxbench.records.runs import Item, JudgePlan
from pytest_pxbench.scoring.summary import summarize
from tests.support.records import planned

FLOWS = ("create", "rename", "delete")
ITEMS = (
    *(
        Item(id=f"p/{flow}", category=Category.INTENT_FIDELITY, expected="…", needs=[flow], delivers=flow)
        for flow in FLOWS
    ),
    Item(id="p/looks", category=Category.VISUAL_CRAFT, expected="…"),
)
RELOADS = Item(id="p/reloads", category=Category.INTENT_FIDELITY, expected="…", needs=["create", "rename"])


def scored(*outcomes, version=3, flows=FLOWS):
    """The scenario and the cell, from the outcome of each item."""
    run = planned("a", 1, items=ITEMS, flows=flows, scorer_version=version)
    cases = {
        case_id: Case(state=outcome, found="…")
        if isinstance(outcome, State)
        else Case(state="scored", score=outcome, found="…")
        for case_id, outcome in zip(run.case_ids(), outcomes, strict=True)
    }
    return run.scenarios[0], summarize(run, cases, {}, Usage()).cells[0]


@pytest.mark.parametrize(
    ("outcomes", "quality", "delivered"),
    [
        ((1, 1, 1, 0.5), 0.75, 1),
        ((1, 0.5, State.NOT_ATTEMPTED, 1), 0.75, 2 / 3),
        ((0, State.NOT_ATTEMPTED, State.NOT_ATTEMPTED, 1), 0.5, 0),
        ((1, 0, State.SKIPPED, 1), 0.75, 0.5),
        ((State.SKIPPED, State.SKIPPED, State.SKIPPED, 0.5), 0.5, 1),
    ],
)
def test_the_composite_is_quality_times_delivered(outcomes, quality, delivered):
    _, cell = scored(*outcomes)
    assert (cell.quality, cell.delivered, cell.mean) == pytest.approx((quality, delivered, quality * delivered))


def test_a_stored_run_keeps_the_arithmetic_of_its_scorer_version():
    _, cell = scored(0, 0, 0, 1, version=2)
    assert (cell.mean, cell.quality, cell.delivered) == (0.5, None, None)


def test_a_flow_that_no_item_tests_is_left_out_and_named():
    _, cell = scored(1, 1, 0, 1, flows=(*FLOWS, "switch"))
    assert cell.delivered == pytest.approx(2 / 3)
    assert "Delivered leaves out switch, which no item tests on its own." in cell.notes


@pytest.mark.parametrize(
    ("items", "unfit", "checked"),
    [
        ((ITEMS[0], RELOADS), {}, True),
        ((ITEMS[0], RELOADS), {"p/create": "Broken."}, False),
        ((ITEMS[0].model_copy(update={"judged": True}), RELOADS), {}, False),
        ((RELOADS,), {}, True),
        ((ITEMS[-1],), {}, False),
    ],
)
def test_declaring_a_flow_checks_no_intent_unless_an_item_can_decide_it(items, unfit, checked):
    run = planned("a", 1, items=items, flows=("create", "rename"), scorer_version=3)
    run = run.model_copy(update={"scenarios": (run.scenarios[0].model_copy(update={"unfit": unfit}),)})
    cases = {each: Case(state="scored", score=1, found="…") for each in run.case_ids() if each.item not in unfit}
    assert summarize(run, cases, {}, Usage()).cells[0].intent_checked is checked


def judged(**votes):
    """The cell, from the panel's votes on the items `brief` and `renames`. Scripts give full marks."""
    items = [
        Item(id=f"p/{name}", category=Category.INTENT_FIDELITY, expected="…", judged=True, needs=needs)
        for name, needs in (("brief", ()), ("renames", ("rename",)))
    ]
    run = planned("a", 1, items=(*items, ITEMS[-1]), flows=FLOWS, scorer_version=3)
    run = run.model_copy(update={"judges": [JudgePlan(model=name, label=name, provider=name) for name in "012"]})
    cases = {
        each: Case(scorer=each.scorer, state=votes[each.item[2:]][int(each.scorer)], found="…")
        if each.item[2:] in votes
        else Case(state="scored", score=1, found="…")
        for each in run.case_ids()
    }
    return summarize(run, cases, {}, Usage()).cells[0]


def test_an_item_that_is_left_out_does_not_undo_the_panels_finding_of_no_attempt():
    none, skipped = [State.NOT_ATTEMPTED] * 3, [State.SKIPPED] * 3
    assert judged(brief=none, renames=skipped).quality == 0
    assert judged(brief=skipped, renames=none).quality == 0.5


def test_a_build_may_be_worth_nothing_while_the_panel_may_find_no_attempt():
    open_votes = [State.NOT_ATTEMPTED, State.ERROR, State.ERROR]
    assert judged(brief=open_votes, renames=[State.SKIPPED] * 3).bounds == (0, 1)


steps = st.sampled_from([0, 0.25, 0.5, 1, State.NOT_ATTEMPTED])


@given(st.lists(st.tuples(steps, st.booleans()), min_size=4, max_size=4).filter(lambda each: any(e for _, e in each)))
def test_bounds_hold_whatever_the_errors_turn_out_to_be(outcomes):
    _, incomplete = scored(*(State.ERROR if failed else outcome for outcome, failed in outcomes))
    _, whole = scored(*(outcome for outcome, _ in outcomes))
    assert (incomplete.mean, incomplete.quality, incomplete.delivered) == (None, None, None)
    assert incomplete.bounds[0] - 1e-9 <= whole.mean <= incomplete.bounds[1] + 1e-9
