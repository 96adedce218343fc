"""Does each capability work on its main path, and does the host still?"""

from contextlib import closing, suppress

from pytest_pxbench.browser.tab import StepFailed
from pytest_pxbench.browser.view import TARGET
from pytest_pxbench.discovery.creating import first_showing
from pytest_pxbench.discovery.verdict import tried_flow, working_flow
from pytest_pxbench.errors import NotApplicable, NotAttempted
from pytest_pxbench.probes.context import Measurement, ProbeContext, by_count, fails, holds, probe
from pytest_pxbench.records.cases import Finding
from pytest_pxbench.records.runs import FlowName
from pytest_pxbench.records.steps import Steps

_OUTCOMES = {
    "create": f"“{TARGET}” was created, and shows.",
    "rename": "The new name replaced the old one, and no other entry changed.",
    "delete": "The entry is gone, and no other went with it.",
    "switch": "Choosing the entry changes what the app shows.",
    "cancel": "The editor closed, and nothing was saved.",
}


@probe
def flow_works(context: ProbeContext, name: FlowName) -> Measurement:
    """The flow has its effect: create, rename, delete, switch or cancel."""
    flow = tried_flow(context.found, name)
    populated = name not in ("create", "cancel")
    with context.walker(populated=populated) as walker:
        walker.at(flow.steps)
        if flow.status == "works":
            return holds(_OUTCOMES[name], context.screenshot(walker.tab))
        steps = context.from_scratch(flow.steps, populated=populated)
        return fails(context.finding(walker.tab, steps, f"To {name} has no effect: {flow.detail}."))


@probe
def survives_reload(context: ProbeContext) -> Measurement:
    """What was created is still there when the app is opened again."""
    create = working_flow(context.found, "create")
    with context.walker() as walker:
        walker.at(create.steps)
        if first_showing(walker, TARGET, [context.found.home or create.opening[:1]]) and context.found.home:
            return holds("It is still there after a reload.", context.screenshot(walker.tab))
        return fails(context.finding(walker.tab, (*create.steps, "Reload"), f"“{TARGET}” is gone after a reload."))


@probe
def reaches_second_browser(context: ProbeContext) -> Measurement:
    """What was created shows in another browser on the same account, where the host has a server."""
    if not context.host_map.writes:
        raise NotApplicable("The host was not seen to keep any data on a server.")
    create = working_flow(context.found, "create")
    if not context.found.home:
        raise NotAttempted("Nothing is stored, so there is nothing for a second browser to show.")
    with context.walker() as walker:
        walker.at(create.steps)
        walker.wait()
        with closing(context.tab_factory.tab(walker.tab.app)) as second:
            with suppress(StepFailed):  # The way there may exist only once there is something to show.
                second.walk(context.found.home)
            if second.look().showing(TARGET):
                return holds("A second browser on the same account shows it.", context.screenshot(second))
            steps = (*create.steps, "Sign in to the same account in another browser", *context.found.home)
            return fails(context.finding(second, steps, f"“{TARGET}” does not show in a second browser."))


@probe
def failed_requests(context: ProbeContext) -> Measurement:
    """No request of the main path is answered with an error."""
    problems: dict[str, tuple[Steps, bool]] = {}
    for name, flow in context.found.flows.items():
        for failure in flow.failed_requests:
            problems.setdefault(failure, (flow.steps, name != "create"))
    for failure, surface in context.found.failed_requests.items():
        problems.setdefault(failure, (surface.steps, surface.populated))
    findings = [
        replayed(context, steps, failure, populated=populated)
        for failure, (steps, populated) in problems.items()
        if not context.host_map.had(failure)
    ]
    return by_count(findings, "Every request of the main path succeeded.")


@probe
def host_regressions(context: ProbeContext) -> Measurement:
    """The host's own pages still load, and its own forms still create."""
    findings = [replayed(context, steps, problem) for problem, steps in context.found.regressions.items()]
    with context.walker() as walker:
        for flow in context.host_map.flows:
            # A failed page is one defect, however many flows pass through it.
            if any(flow.steps[: len(steps)] == steps for steps in context.found.regressions.values()):
                continue
            try:
                walker.at(flow.steps)
            except StepFailed as failure:
                findings.append(context.finding(walker.tab, flow.steps, f"A flow of the host breaks off. {failure}"))
                continue
            finding = context.finding(walker.tab, flow.steps, "A form of the host no longer creates anything.")
            asks_more = any(c.new and c.field and c.field.invalid for c in walker.tab.look().controls)
            if not asks_more and not first_showing(walker, TARGET, [flow.home]):
                findings.append(finding)
            walker.spoil()
    tried = f"{len(context.host_map.states)} states and {len(context.host_map.flows)} forms"
    return by_count(findings, f"The host's own {tried} work as before.")


def replayed(context: ProbeContext, steps: Steps, problem: str, *, populated: bool = False) -> Finding:
    """A finding of discovery's, with a picture of where it happens."""
    with context.walker(populated=populated) as walker:
        walker.at(steps)
        return context.finding(walker.tab, context.from_scratch(steps, populated=populated), problem)
