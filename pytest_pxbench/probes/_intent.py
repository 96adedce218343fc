"""Does each capability work on its main path, and does the host still?"""

from pytest_pxbench.exploration.experiments.host_forms import HOST_FORMS
from pytest_pxbench.exploration.experiments.loading import LOADING
from pytest_pxbench.flows.kind import trial_of
from pytest_pxbench.flows.table import KINDS
from pytest_pxbench.flows.verdict import tried_flow, working_flow
from pytest_pxbench.probes.context import (
    Measurement,
    ProbeContext,
    by_count,
    fails,
    holds,
    nothing_to_test,
    probe,
    reached,
)
from pytest_pxbench.records.cases import Finding
from pytest_pxbench.records.feature import Flow, Surface
from pytest_pxbench.records.runs import FlowName
from pytest_pxbench.records.steps import begins_with
from pytest_pxbench.records.trace import Trial, Visit
from pytest_pxbench.records.view import TARGET

NOTHING_LASTS = "Nothing outlasts a reload, which is counted there."


def visit_to(context: ProbeContext, where: Flow | Surface) -> Visit:
    """The state in which the search left a flow or a surface, with a picture if there is one."""
    visits = [
        visit for visit in context.trace.visits if (visit.steps, visit.populated) == (where.steps, where.populated)
    ]
    return max(visits, key=lambda visit: bool(visit.pictures))


def creation(context: ProbeContext) -> Trial:
    """The trial in which creating worked."""
    trial = trial_of(context.trace, working_flow(context.found, "create"))
    assert trial
    return trial


@probe()
def flow_works(context: ProbeContext, name: FlowName) -> Measurement:
    """The flow has its effect: create, rename, delete, switch or cancel."""
    flow = tried_flow(context.found, name)
    visit = visit_to(context, flow)
    if flow.status == "works":
        return holds(KINDS[name].outcome, context.screenshot(visit))
    return fails(context.finding(visit, f"To {name} has no effect: {flow.detail}."))


@probe()
def survives_reload(context: ProbeContext) -> Measurement:
    """What was created is still there when the app is opened again."""
    trial = creation(context)
    assert trial.afterwards
    if trial.home:
        return holds("It is still there after a reload.", context.screenshot(trial.afterwards))
    if trial.afterwards.is_cut_short:
        reached(trial.afterwards)
    steps = (*trial.result.steps, "Reload")
    return fails(context.finding(trial.afterwards, f"“{TARGET}” is gone after a reload.", steps=steps))


@probe(LOADING)
def reaches_second_browser(context: ProbeContext) -> Measurement:
    """What was created shows in another browser on the same account, where the host has a server."""
    if not context.host_map.writes:
        return nothing_to_test("The host was not seen to keep any data on a server.")
    if not (trial := creation(context)).home:
        return nothing_to_test(NOTHING_LASTS)
    trails = context.trails(LOADING)
    reached(*trails["created"])
    # The way there may exist only once there is something to show, so a failed step is the answer.
    (second,) = trails["second browser"]
    if second.view.showing(TARGET):
        return holds("A second browser on the same account shows it.", context.screenshot(second))
    steps = (*trial.result.steps, *second.steps[-len(trial.home) - 1 :])
    return fails(
        context.finding(second, f"“{TARGET}” does not show in a second browser. {second.failure}".strip(), steps=steps)
    )


@probe()
def failed_requests(context: ProbeContext) -> Measurement:
    """No request of the main path is answered with an error."""
    problems: dict[str, Flow | Surface] = {
        failure: flow for flow in reversed(context.found.flows.values()) for failure in flow.failed_requests
    }
    findings = [
        context.finding(visit_to(context, where), failure)
        for failure, where in (context.found.failed_requests | problems).items()
        if not context.host_map.had(failure)
    ]
    sent = any(visit.effect.writes for visit in context.trace.visits) or context.found.data_requests
    if not (findings or sent):
        return nothing_to_test("The feature sends no request.")
    return by_count(findings, "Every request of the main path succeeded.")


@probe(HOST_FORMS)
def host_regressions(context: ProbeContext) -> Measurement:
    """The host's own pages still load, and its own forms still create."""
    regressions = context.found.regressions
    findings = [context.finding(visit_to(context, Surface(steps=steps)), text) for text, steps in regressions.items()]
    for token, (sent, listed) in context.trails(HOST_FORMS).items():
        # A failed page is one defect, however many flows pass through it.
        if not any(begins_with(sent.steps, steps) for steps in regressions.values()):
            findings += _broken_form(context, token, sent, listed)
    visits = [move.visit for move in context.trace.moves if not move.depth and not move.visit.populated]
    missed = [visit.failure for visit in visits if visit.failure]
    tried = f"The host's own {len(visits) - len(missed)} states and {len(context.host_map.flows)} forms work as before."
    return by_count(findings, "\nNot checked: ".join([tried, *dict.fromkeys(missed)]))


def _broken_form(context: ProbeContext, token: str, sent: Visit, listed: Visit) -> list[Finding]:
    if sent.failure:
        return [context.finding(sent, f"A flow of the host breaks off. {sent.failure}")]
    asks_more = any(control.new and control.field and control.field.invalid for control in sent.view.controls)
    if asks_more or listed.view.showing(token):
        return []
    if listed.is_cut_short:
        reached(listed)
    return [context.finding(sent, "A form of the host no longer creates anything.")]
