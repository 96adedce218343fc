"""Does the feature hold up under a narrow screen, odd text and a failing network?"""

from pytest_pxbench.assertions import content
from pytest_pxbench.assertions.calls import that
from pytest_pxbench.browser.window import PHONE_WIDTH
from pytest_pxbench.exploration.experiments.changed_screens import CHANGED_SCREENS
from pytest_pxbench.exploration.experiments.loading import LOADING
from pytest_pxbench.exploration.experiments.odd_names import FOREIGN, ODD_NAMES
from pytest_pxbench.exploration.experiments.saving import SAVING, replaced_the_page
from pytest_pxbench.exploration.experiments.surfaces import at_width
from pytest_pxbench.exploration.problems import pattern
from pytest_pxbench.exploration.values import is_joined
from pytest_pxbench.probes._changed_screens import ChangedScreens
from pytest_pxbench.probes._intent import creation, visit_to
from pytest_pxbench.probes._laws import EXERCISING
from pytest_pxbench.probes._pathways import NO_REQUEST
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
from pytest_pxbench.records.cases import Finding, Reach
from pytest_pxbench.records.feature import Flow, Surface
from pytest_pxbench.records.findings import Assertion
from pytest_pxbench.records.steps import FAULTS, FaultKind, fault
from pytest_pxbench.records.trace import Visit
from pytest_pxbench.records.view import BYSTANDER, TARGET, View
from pytest_pxbench.text import counted


@probe(CHANGED_SCREENS)
def overflow(context: ProbeContext, width: int = 375) -> Measurement:
    """At that width, no new surface scrolls sideways, cuts a control off or hides one for good."""
    trails = context.trails(*at_width(width))
    narrow = trails.get("narrow", ())
    reached(*trails.get("wide", ()), *narrow)
    hosts = {visit.steps: visit.inspection.sideways + 1 for visit in trails.get("host narrow", ())}
    findings: dict[tuple[str, str], Finding] = {}
    for visit in narrow:
        as_the_host = 0 < visit.inspection.sideways <= hosts.get(visit.steps, 0)
        for defect in visit.inspection.defects:
            if defect.key not in findings and not (as_the_host and defect.rule == "overflow"):
                findings[defect.key] = context.blamed(visit, defect)
    screens = ChangedScreens(context)
    if width == PHONE_WIDTH and not findings:
        findings = {key: context.blamed(*seen) for key, seen in screens.new.items() if key[0] == "overflow"}
    if not (narrow or screens.count):
        return nothing_to_test("No screen is new or changed.")
    fits = f"At {width} px, {counted(len(narrow), 'new surface')} fit and keep their controls."
    return by_count(list(findings.values()), fits, map(context.screenshot, narrow[:3]))


def _named(context: ProbeContext, what: str) -> tuple[Visit, Visit] | None:
    """Right after sending the name, and where it then shows. None if the app refused it."""
    sent, *shown = context.trails(ODD_NAMES)[what]
    reached(sent, *(visit for visit in shown if visit.is_cut_short))
    return (sent, shown[0]) if shown else None


@probe(ODD_NAMES)
def long_text(context: ProbeContext) -> Measurement:
    """The longest unbroken name that the app takes stays in its box, and other scripts come back intact."""
    creation(context)
    long, foreign, findings = _named(context, "long"), _named(context, "foreign"), []
    if long and long[1].inspection.defects and not _happens_anyway(context, long[1]):
        findings.append(context.blamed(long[1], long[1].inspection.defects[0]))
    texts = [text for text in foreign[1].view.texts if BYSTANDER in text.text and not text.live] if foreign else []
    # A field with a limit on its length takes only the beginning.
    is_cut = any(f"{BYSTANDER} {FOREIGN}".startswith(text.text) and not text.text.isascii() for text in texts)
    if foreign and texts and not is_cut and not any(FOREIGN in t.text or is_joined(FOREIGN, t.text) for t in texts):
        problem, intact = f"was typed as “{BYSTANDER} {FOREIGN}”", that(content.shows, FOREIGN)
        findings.append(context.finding(foreign[1], problem, texts[0].id, fixed_if=[intact]))
    if not (long or foreign):
        return nothing_to_test("The form refuses long names and other scripts.")
    pictures = [context.screenshot(long[1])] if long else []
    said = ["A long unbroken name stays in its box." if long else "Long names are refused."]
    said += ["Non-Latin text is kept." if foreign else "Non-Latin text is refused."]
    return by_count(findings, " ".join(said), pictures)


def _happens_anyway(context: ProbeContext, long: Visit) -> bool:
    """Whether a short name does the same, or the same component lets a long one out in the host's own lists."""
    trails, defect = context.trails(ODD_NAMES), long.inspection.defects[0]
    short = trails["short"][-1]
    spills = any(each.rule != "sideways" for each in short.inspection.defects)
    if spills or 1 < long.inspection.sideways <= short.inspection.sideways:
        return True
    return any(
        visit.inspection.defects
        and any(text.component == defect.component and TARGET in text.text for text in visit.view.texts)
        for visit in trails.get("host", ())
    )


@probe(ODD_NAMES)
def markup(context: ProbeContext) -> Measurement:
    """Markup in a name is shown as text, and never becomes part of the page."""
    creation(context)
    visits = context.trails(ODD_NAMES)["markup"]
    for visit in visits:
        for defect in visit.inspection.defects:
            return fails(context.blamed(visit, defect))
    if not _named(context, "markup"):
        return holds("A name with markup in it is refused.", context.screenshot(visits[0]))
    return holds("Markup in a name stays text.", context.screenshot(visits[1]))


@probe(SAVING, LOADING)
def network_faults(context: ProbeContext) -> Measurement:
    """The page stays up when a save or load meets a 500, a dropped connection or a slow reply."""
    trial, saves, loads = creation(context), context.trails(SAVING), context.trails(LOADING)
    findings: dict[str, Finding] = {}
    met: set[str] = set()
    failed_loads: dict[FaultKind, str] = {"status": "status 0", "drop": "drop"}
    for kind, name in failed_loads.items():
        if name in loads:
            usual, failed = loads["usual 0"][0], loads[name][0]
            reached(*loads["created"], usual)
            met |= {"load"} if failed.effect.met_a_fault else set()
            if _is_gone(usual.view, failed.view) and "load" not in findings:
                steps = (fault(kind, context.found.data_requests), *trial.home[:1])
                problem = f"The page is lost when a load meets {FAULTS[kind]}."
                findings["load"] = context.finding(failed, problem, steps=steps, fixed_if=_stays(usual, failed))
    for kind, words in FAULTS.items():
        if kind in saves:
            filled, failed, *_ = saves[kind]
            reached(filled, failed)
            if failed.effect.met_a_fault and not (
                replaced_the_page(failed.effect) and "data" not in context.host_map.writes
            ):
                met.add("save")
                if _is_gone(filled.view, failed.view):
                    problem = f"The page is lost when a save meets {words}."
                    findings.setdefault("save", context.finding(failed, problem, fixed_if=_stays(filled, failed)))
    if not met:
        is_plain = saves["status"][1].effect.met_a_fault
        return nothing_to_test("The feature's requests are whole pages, as the host's are." if is_plain else NO_REQUEST)
    return by_count(list(findings.values()), "The page stays up through a 500, a dropped connection and a slow reply.")


def _stays(before: Visit, after: Visit) -> list[Assertion]:
    left = {text.text for text in after.view.texts}
    return [that(content.shows, *[t.text for t in before.view.texts if not t.new and t.text not in left][:3])]


def _is_gone(before: View, after: View) -> bool:
    hosts = {text.text for text in before.texts if not text.new}
    return len(hosts) > 2 and len(hosts & {text.text for text in after.texts}) <= 1


@probe(*EXERCISING)
def exceptions(context: ProbeContext) -> Measurement:
    """No uncaught exception, beyond the host's own, on any path that scripts took, and no input crashes the server."""
    found = context.found
    thrown: dict[str, Flow | Surface] = dict(found.exceptions)
    for flow in found.flows.values():
        if flow.status == "works":  # An exception that breaks a flow has its home in intent.
            thrown |= {message: flow for message in flow.exceptions if message not in thrown}
    visits = (*context.trace.visits, *context.trails(*EXERCISING).get("troubles", ()))
    offline = {
        pattern(each) for v in visits if context.unreachable and v.effect.unreachable for each in v.effect.exceptions
    }
    thrown = {message: where for message, where in thrown.items() if pattern(message) not in offline}
    # One exception, whatever ids its message holds.
    new = {pattern(message): message for message in reversed(thrown) if not context.host_map.had(message)}
    findings = [
        context.finding(visit_to(context, where), f"Uncaught exception: {message}", cause=message)
        for message, where in thrown.items()
        if message in new.values()
    ]
    if context.coverage.host_screens:  # So that a rubric with no item on requests still stops at these.
        failed = {text: Surface(steps=steps) for text, steps in found.regressions.items()} | found.failed_requests
        findings += [context.finding(visit_to(context, where), text, cause=text) for text, where in failed.items()]
    reported = {
        *new,
        *offline,
        *map(
            pattern,
            (
                *found.failed_requests,
                *(f for flow in found.flows.values() for f in (*flow.failed_requests, *flow.exceptions)),
            ),
        ),
    }
    for visit in context.trails(*EXERCISING).get("troubles", ()):
        crashes = [failure for failure in visit.effect.failures() if " answered 5" in failure]
        for message in (*visit.effect.exceptions, *crashes):
            if pattern(message) not in reported and not context.host_map.had(message):
                reported.add(pattern(message))
                problem = message if message in crashes else f"Uncaught exception: {message}"
                findings.append(context.finding(visit, problem, cause=message))
    hosts = ", ".join(sorted(set(context.unreachable.values())))
    reach = Reach(missed=(f"What depends on {hosts}, which the sandbox does not reach.",) if hosts else ())
    quiet = f"Nothing was thrown in {counted(len(context.trace.moves), 'step')} of exploring."
    return by_count(findings, quiet).reaching(reach)
