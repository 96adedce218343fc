"""Probes and flows as functions of a stored trace: the three answers, with no browser."""

import ast
from dataclasses import replace

import pytest

from pytest_pxbench import probes
from pytest_pxbench.errors import NotAttempted, Unreached
from pytest_pxbench.flows.table import flows_in
from pytest_pxbench.lens.trace_map import obstacles_of, screens_of
from pytest_pxbench.records.cases import State
from pytest_pxbench.records.effects import Effect
from pytest_pxbench.records.run_folder import RunFolder
from pytest_pxbench.records.trace import Observations
from pytest_pxbench.records.view import BYSTANDER, RENAMED, TARGET
from pytest_pxbench.runs.case_fixture import CaseFixture
from tests.support.project import CHECKOUT
from tests.support.traces import FLOWS, stored_experiment, stored_feature, stored_trace

NOT_OF_THE_TRACE = {"Feature", "Measurement", "flow_works", "laws", "new_dependencies", "host_checks"}
SHODDY = {
    "editor_container": 0,
    "collisions": 0.5,
    "ways_out": 0.25,
    "failed_save": 0,
    "failed_load": 0,
    "double_submit": 0,
    "long_text": 0.5,
    "dialog_focus": 0.5,
}
COVERED = "“Click button” failed: something covers the control."


def changed(record, **fields):
    return record.model_copy(update=fields)


def with_trail(name, experiment, trail, change):
    observations = stored_experiment(name, experiment)
    trails = observations.trails | {trail: tuple(map(change, observations.trails[trail]))}
    return stored_feature(name, **{experiment.replace("-", "_"): changed(observations, trails=trails)})


@pytest.mark.parametrize("name", sorted(set(probes.__all__) - NOT_OF_THE_TRACE))
def test_a_probe_observes(name):
    good, shoddy = (getattr(probes, name)(stored_feature(build)) for build in ("good", "shoddy"))
    assert (good.score, good.applies, shoddy.score) == (1, True, SHODDY.get(name, 1))
    assert all(finding.steps[0] == "Open /" for finding in shoddy.findings)


@pytest.mark.parametrize(
    ("experiment", "trail", "name"),
    [
        ("populated-surfaces", "wide", "axe"),
        ("populated-surfaces", "wide", "keyboard"),
        ("empty-surfaces", "narrow", "overflow"),
        ("failing-saves", "status", "failed_save"),
        ("failing-saves", "drop", "network_faults"),
        ("failing-saves", "twice", "double_submit"),
        ("failing-loads", "created", "failed_load"),
        ("failing-loads", "created", "reaches_second_browser"),
        ("odd-names", "long", "long_text"),
        ("odd-names", "markup", "markup"),
        ("undoing", "before", "guarded_loss"),
    ],
)
def test_a_failed_step_is_in_the_answer_of_what_needed_it(experiment, trail, name):
    feature = with_trail("good", experiment, trail, lambda visit: changed(visit, failure=COVERED))
    with pytest.raises(Unreached, match="something covers the control"):
        getattr(probes, name)(feature)


def test_a_probe_with_nothing_to_test_is_left_out_and_hides_no_other(tmp_path):
    feature = with_trail("good", "failing-saves", "status", lambda visit: changed(visit, effect=Effect()))
    untested, alone, beside = probes.failed_save(feature), [], []
    CaseFixture(RunFolder(tmp_path), alone, uses_the_app=True).file(untested)
    CaseFixture(RunFolder(tmp_path), beside, uses_the_app=True).file(
        untested, probes.collisions(stored_feature("shoddy"))
    )
    assert (untested.score, untested.applies) == (1, False)
    assert (alone[0].state, alone[0].found) == (State.NOT_APPLICABLE, "Saving sends no request, so none can fail.")
    assert (beside[0].state, beside[0].score) == (State.SCORED, 0.5)


@pytest.mark.parametrize(
    ("flow", "typed", "lasting", "detail"),
    [
        ("rename", RENAMED, (TARGET, BYSTANDER), "the new name is not there afterwards"),
        ("rename", RENAMED, (TARGET, BYSTANDER, RENAMED), "the old name is still there beside the new one"),
        ("rename", RENAMED, (RENAMED,), "another entry changed too"),
        ("delete", "", (TARGET, BYSTANDER), "the entry is still there afterwards"),
        ("delete", "", (), "another entry went too"),
    ],
)
def test_a_flow_is_held_to_its_laws(flow, typed, lasting, detail):
    trace = stored_trace("good")
    assert flows_in(trace, FLOWS)[flow].status == "works"
    trials = tuple(changed(trial, lasting=lasting) if trial.typed == typed else trial for trial in trace.trials)
    found = flows_in(changed(trace, trials=trials), FLOWS)[flow]
    assert (found.status, found.detail) == ("broken", detail)


def test_a_flow_is_absent_only_if_everything_could_be_tried():
    trace = stored_trace("good")
    trace = changed(trace, trials=tuple(trial for trial in trace.trials if trial.typed))
    with pytest.raises(NotAttempted):
        probes.flow_works(stored_feature("good", trace, writing_flows=Observations()), "delete")
    *moves, last = trace.moves
    first = moves[0]
    failed = changed(trace, moves=(*moves, changed(last, visit=changed(last.visit, failure=COVERED))))
    drawn = changed(first, visit=changed(first.visit, view=changed(first.visit.view, inoperable=("a canvas",))))
    for unsure, why in ((failed, "something covers"), (changed(trace, moves=(drawn, *trace.moves[1:])), "a canvas")):
        with pytest.raises(Unreached, match=why):
            probes.flow_works(stored_feature("good", unsure, writing_flows=Observations()), "delete")
        (obstacle,) = obstacles_of(unsure, {})
        assert why in obstacle.why


def test_the_map_says_where_each_step_led():
    first, editor, *_ = screens = screens_of(stored_trace("good"), {})
    assert [(str(way.steps[0]), way.leads_to) for way in first.ways] == [("Click button “Create label”", editor.number)]
    outcomes = {way.outcome for screen in screens for way in screen.ways}
    assert {f"shows “{TARGET}” after a reload", f"takes “{TARGET}” away", "saves nothing that shows"} <= outcomes


def test_scripts_catch_a_failed_step_in_one_place():
    catchers = {
        path.name
        for package in ("exploration", "flows", "probes", "runs")
        for path in (CHECKOUT / "pytest_pxbench" / package).rglob("*.py")
        if any(isinstance(node, ast.Name) and node.id == "StepFailed" for node in ast.walk(ast.parse(path.read_text())))
    }
    assert catchers == {"walker.py"}


@pytest.mark.parametrize(("forms", "applies"), [(1, False), (2, True)])
def test_one_form_in_a_page_is_no_habit_to_depart_from(forms, applies):
    context = stored_feature("good")._context
    host_map = changed(context.host_map, editors=("inline",), places=(), form_count=forms)
    measured = probes.editor_container(replace(stored_feature("good"), _context=replace(context, host_map=host_map)))
    assert (measured.applies, bool(measured.findings)) == (applies, applies)
