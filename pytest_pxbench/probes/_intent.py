"""Does each capability work on its main path, and does the host still?"""

from pytest_pxbench.assertions import content
from pytest_pxbench.assertions.calls import that
from pytest_pxbench.errors import NotApplicable
from pytest_pxbench.exploration.experiments.loading import LOADING
from pytest_pxbench.exploration.host_map import HostMap
from pytest_pxbench.flows.kind import trial_of
from pytest_pxbench.flows.table import KINDS, require_known, unexplored
from pytest_pxbench.flows.verdict import tried_flow, working_flow
from pytest_pxbench.probes._laws import exercised_flow, sightings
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
from pytest_pxbench.records.cases import Reach
from pytest_pxbench.records.feature import Flow, Surface
from pytest_pxbench.records.runs import SEARCHED_FLOWS, FlowName
from pytest_pxbench.records.steps import RELOAD
from pytest_pxbench.records.trace import Trial, Visit
from pytest_pxbench.records.view import RENAMED, TARGET

NOTHING_LASTS = "Nothing outlasts a reload, which is counted there."
_ON_THE_APPS_ROWS = {"create": "create", "rename": "edit", "delete": "delete", "switch": "view"}
_EFFECTS = {
    "create": that(content.shows, TARGET),
    "rename": that(content.shows, RENAMED),
    "delete": that(content.lacks, TARGET),
    "cancel": that(content.lacks, TARGET),
    "switch": that(content.reacts),
}


def visit_to(context: ProbeContext, where: Flow | Surface) -> Visit:
    """The state in which the search left a flow or a surface, with a picture if there is one."""
    visits = [
        visit for visit in context.trace.visits if (visit.steps, visit.populated) == (where.steps, where.populated)
    ]
    return max(visits, key=lambda visit: bool(visit.pictures))


def searched_creation(context: ProbeContext) -> Flow:
    """The search's own attempt to create, whether it works or is broken."""
    if stand_in_for(context, "create"):
        raise NotApplicable("What is created takes no name, so it is held to the laws of its kind instead.")
    flow = tried_flow(context.found, "create")
    if context.coverage.host_screens and flow.status == "works" and _is_the_hosts(flow, context.host_map):
        raise NotApplicable("The base has this form too, so only what was added to it is held against the branch.")
    return flow


def _is_the_hosts(flow: Flow, host_map: HostMap) -> bool:
    naming = [step for step in flow.filling if TARGET in step.value]
    return any(
        own.steps[: own.opening] == flow.opening and all(step in own.steps for step in (*naming, *flow.commit))
        for own in host_map.flows
    )


def stand_in_for(context: ProbeContext, name: FlowName) -> FlowName:
    """The exercised kind that does the same to the app's own rows, where the search had nothing to try this one on."""
    kind = _ON_THE_APPS_ROWS.get(name, "")
    if not kind or context.found.flows[name].status not in ("absent", "unreached"):
        return ""
    create = context.found.flows["create"]
    has_nothing = (
        name != "create"
        and create.status in ("absent", "unreached")
        and not create.commit
        and not unexplored(context.trace)
    )
    return kind if has_nothing or (name == kind and sightings(context, kind)) else ""


def creation(context: ProbeContext) -> Trial:
    """The trial in which creating worked."""
    searched_creation(context)
    trial = trial_of(context.trace, working_flow(context.found, "create"))
    assert trial
    return trial


@probe(severity="blocker")
def flow_works(context: ProbeContext, name: FlowName) -> Measurement:
    """The flow has its effect, and keeps the laws of intent of its kind."""
    require_known([name], "probes.flow_works")
    if name not in SEARCHED_FLOWS or (stand_in := stand_in_for(context, name)):
        return exercised_flow(context, name if name not in SEARCHED_FLOWS else stand_in)
    flow = tried_flow(context.found, name)
    visit = visit_to(context, flow)
    if flow.status == "works":
        return holds(KINDS[name].outcome, context.screenshot(visit)).reaching(Reach(flows=(name,)))
    cause = next(iter([*flow.failed_requests, *flow.exceptions]), "")
    steps = (*context.from_scratch(visit), *(context.found.home if name != "switch" and not cause else ()))
    finding = context.finding(
        visit, f"To {name} has no effect: {flow.detail}.", steps=steps, cause=cause, fixed_if=[_EFFECTS[name]]
    )
    return fails(finding).reaching(Reach(flows=(name,)))


@probe(severity="blocker")
def survives_reload(context: ProbeContext) -> Measurement:
    """What was created is still there when the app is opened again."""
    trial = creation(context)
    assert trial.afterwards
    if trial.home:
        return holds("It is still there after a reload.", context.screenshot(trial.afterwards))
    if trial.afterwards.is_cut_short:
        reached(trial.afterwards)
    problem, steps = f"“{TARGET}” is gone after a reload.", (*trial.result.steps, RELOAD)
    return fails(context.finding(trial.afterwards, problem, steps=steps, fixed_if=[_EFFECTS["create"]]))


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
    problem = f"“{TARGET}” does not show in a second browser. {second.failure}".strip()
    return fails(context.finding(second, problem, steps=steps, fixed_if=[_EFFECTS["create"]]))


@probe(severity="blocker")
def failed_requests(context: ProbeContext) -> Measurement:
    """No request of the main path is answered with an error."""
    # Of a flow that was not reached, it is our own guesses that were refused.
    flows = [flow for flow in reversed(context.found.flows.values()) if flow.status != "unreached"]
    problems: dict[str, Flow | Surface] = {failure: flow for flow in flows for failure in flow.failed_requests}
    findings = [
        context.finding(visit_to(context, where), failure, cause=failure)
        for failure, where in (context.found.failed_requests | problems).items()
        if not context.host_map.had(failure)
    ]
    sent = any(visit.effect.writes for visit in context.trace.visits) or context.found.data_requests
    if not (findings or sent):
        return nothing_to_test("The feature sends no request.")
    return by_count(findings, "Every request of the main path succeeded.")
