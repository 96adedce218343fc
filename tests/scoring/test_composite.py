from datetime import UTC, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pytest_pxbench.records.cases import Case, Category, State, Usage
from pytest_pxbench.records.runs import AgentPlan, Fingerprint, Item, JudgePlan, Run, ScenarioPlan
from pytest_pxbench.records.summary import ItemResult, Summary
from pytest_pxbench.reports.wording import figure
from pytest_pxbench.scoring.composite import score_build
from pytest_pxbench.scoring.summary import summarize

INTENT, FIT = Category.INTENT_FIDELITY, Category.PRODUCT_FIT


def result(category, outcome, weight=1):
    state, score = (outcome, None) if isinstance(outcome, State) else (State.SCORED, outcome)
    return ItemResult(id="a/b", category=category, weight=weight, state=state, score=score)


outcomes = st.floats(0, 1) | st.sampled_from([state for state in State if state is not State.SCORED])
results = st.lists(st.builds(result, st.sampled_from(Category), outcomes, st.floats(0.1, 10)), min_size=1, max_size=12)


def test_a_worked_example():
    items = [
        result(INTENT, 1.0, weight=3),
        result(INTENT, State.NOT_ATTEMPTED),
        result(INTENT, State.NOT_APPLICABLE, weight=9),
        result(FIT, 0.25),
        result(Category.RESILIENCE, State.SKIPPED),
    ]
    build = score_build(1, items, {})
    assert (build.categories[INTENT], build.categories[Category.RESILIENCE]) == (0.75, None)
    assert (build.composite, build.attempted_mean) == (0.5, 0.625)
    assert score_build(1, items, {INTENT: 3}).composite == 0.625


@given(results, st.floats(0, 1))
def test_bounds_hold_whatever_the_errors_turn_out_to_be(items, score):
    items = [*items, result(FIT, State.ERROR)]
    incomplete = score_build(1, items, {})
    mended = [result(i.category, score, i.weight) if i.state is State.ERROR else i for i in items]
    assert (incomplete.complete, incomplete.composite, incomplete.categories[FIT]) == (False, None, None)
    assert incomplete.bounds[0] - 1e-9 <= score_build(1, mended, {}).composite <= incomplete.bounds[1] + 1e-9


@given(results, st.floats(0, 1))
def test_skipping_a_hard_part_never_beats_trying_it(items, score):
    items = [item for item in items if item.state is not State.ERROR]
    tried, skipped = (score_build(1, [*items, result(FIT, last)], {}) for last in (score, State.NOT_ATTEMPTED))
    assert 0 <= skipped.composite <= tried.composite <= 1


@given(st.floats(0, 1))
def test_only_a_perfect_score_reads_as_one(value):
    assert (figure(value) == "1.00", figure(value) == "0.00") == (value == 1, value == 0)


def summary_of(case_for, epochs=1):
    items = (
        Item(id="p/script", category=INTENT, expected="…"),
        Item(id="p/judged", category=INTENT, expected="…", judged=True),
        Item(id="p/looks", category=FIT, expected="…", judged=True),
    )
    fingerprint = Fingerprint(host="h", brief="b", rubric="r", judges=(), scorer_version=1)
    scenario = ScenarioPlan(
        name="s", title="S", source="s", public_host=False, flows=(), weights={}, items=items, fingerprint=fingerprint
    )
    run = Run(
        id="r",
        started=datetime(2026, 1, 1, tzinfo=UTC),
        sandbox="none",
        scenarios=(scenario,),
        agents=(AgentPlan(spec="a", label="a"),),
        judges=tuple(JudgePlan(model=name, label=name, provider=name) for name in "xyz"),
        epochs=epochs,
    )
    return summarize(run, {case_id: case for case_id in run.case_ids() if (case := case_for(case_id))}, {}, Usage())


GOOD = Case(state=State.SCORED, score=1, found="…")
UNREACHED = Case(state=State.ERROR, unreached=True, found="…")
ABSENT = Case(state=State.NOT_ATTEMPTED, found="…")


def test_a_cell_is_never_the_mean_of_the_builds_that_survived():
    summary = summary_of(lambda case_id: GOOD if case_id.build.epoch == 1 else None, epochs=2)
    assert (summary.complete, summary.cells[0].mean, summary.cells[0].bounds) == (False, None, (0.5, 1))
    assert Summary.model_validate_json(summary.model_dump_json()) == summary


@pytest.mark.parametrize(
    ("script", "judged", "mean"), [(UNREACHED, ABSENT, 0), (UNREACHED, GOOD, None), (GOOD, ABSENT, 0.75)]
)
def test_only_the_panel_turns_unreached_into_not_attempted(script, judged, mean):
    filed = {"p/script": script, "p/judged": judged, "p/looks": GOOD}
    assert summary_of(lambda case_id: filed[case_id.item]).cells[0].mean == mean
