import pytest
from hypothesis import given
from hypothesis import strategies as st

from pytest_pxbench.records.cases import Case, Category, State, Usage
from pytest_pxbench.records.runs import Item
from pytest_pxbench.scoring.fixes import best_fixes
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


def test_the_first_fix_is_the_flow_that_cannot_be_done():
    scenario, cell = scored(1, 1, 0, 0.5)
    (gain, first), _ = best_fixes(cell, scenario)
    assert (first.id, gain) == ("p/delete", pytest.approx(0.75 - cell.mean))


steps = st.sampled_from([0, 0.25, 0.5, 1, State.NOT_ATTEMPTED])


@given(st.lists(st.tuples(steps, st.booleans()), min_size=4, max_size=4).filter(lambda each: any(e for _, e in each)))
def test_bounds_hold_whatever_the_errors_turn_out_to_be(outcomes):
    _, incomplete = scored(*(State.ERROR if failed else outcome for outcome, failed in outcomes))
    _, whole = scored(*(outcome for outcome, _ in outcomes))
    assert (incomplete.mean, incomplete.quality, incomplete.delivered) == (None, None, None)
    assert incomplete.bounds[0] - 1e-9 <= whole.mean <= incomplete.bounds[1] + 1e-9
