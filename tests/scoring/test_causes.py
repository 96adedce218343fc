import pytest
from hypothesis import given
from hypothesis import strategies as st

from pytest_pxbench.records.cases import Case, Finding, State, Usage
from pytest_pxbench.records.findings import Location
from pytest_pxbench.scoring.causes import causes_in
from pytest_pxbench.scoring.composite import score_for
from pytest_pxbench.scoring.summary import summarize
from tests.scoring.test_delivery import FLOWS, ITEMS, scored
from tests.support.records import planned

FINE, BLOCKED = Case(state="scored", score=1, found="…"), Case(state=State.NOT_ATTEMPTED, found="It lies behind.")


def lost(*findings, score=None):
    return Case(
        state="scored", score=score_for(len(findings)) if score is None else score, found="…", findings=findings
    )


def causes(*cases):
    run = planned("a", len(cases) // len(ITEMS), items=ITEMS, flows=FLOWS, scorer_version=3)
    cell = summarize(run, dict(zip(run.case_ids(), cases, strict=True)), {}, Usage()).cells[0]
    return cell, causes_in(cell, run.scenarios[0])


def test_the_first_fix_is_the_flow_that_cannot_be_done():
    scenario, cell = scored(1, 1, 0, 0.5)
    assert causes_in(cell, scenario)[0].items[0] == "p/delete"


def test_one_defect_is_listed_once_and_is_worth_all_that_it_lowers_and_blocks():
    refused = Finding(id="400", problem="POST /tags answered 400", severity="blocker")
    cell, (cause,) = causes(lost(refused, score=0), BLOCKED, BLOCKED, lost(refused))
    assert (cause.items, cause.worth) == (["p/create", "p/looks", "p/rename", "p/delete"], pytest.approx(1 - cell.mean))


def test_findings_on_one_line_are_one_cause_and_others_are_worth_their_share():
    line = Location(file="a.css", line=3, basis="value")
    red = [Finding(id=name, problem=f"{name} is red", location=line) for name in "ab"]
    _, found = causes(FINE, FINE, FINE, lost(*red, Finding(id="c", problem="overlaps")))
    assert [(len(each.effects), each.worth) for each in found] == [(2, 0.25), (1, 0.125)]


def test_a_defect_of_one_epoch_in_two_is_worth_half():
    _, (cause,) = causes(*[FINE] * 7, lost(Finding(id="a", problem="overlaps")))
    assert (cause.epoch, cause.worth) == (2, 0.125)


@given(st.lists(st.lists(st.sampled_from("abcd"), unique=True), min_size=4, max_size=4))
def test_each_id_is_one_cause_and_none_is_worth_more_than_was_lost(ids):
    cell, found = causes(*(lost(*(Finding(id=name, problem=name) for name in own)) for own in ids))
    assert sorted(cause.finding.id for cause in found) == sorted({name for own in ids for name in own})
    assert all(0 <= cause.worth <= 1 - cell.mean + 1e-9 for cause in found)
