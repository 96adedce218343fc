"""Does the feature hold up under a narrow screen, odd text and a failing network?"""

from contextlib import suppress

from pytest_pxbench.browser.tab import DESKTOP_WIDTH, PHONE_WIDTH, StepFailed, Tab
from pytest_pxbench.browser.view import TARGET, View
from pytest_pxbench.discovery.creating import retyped
from pytest_pxbench.discovery.forms import forms_in
from pytest_pxbench.discovery.problems import pattern
from pytest_pxbench.discovery.verdict import working_flow
from pytest_pxbench.discovery.walker import Walker
from pytest_pxbench.probes import _faults
from pytest_pxbench.probes._blame import Blame, blame, blames
from pytest_pxbench.probes._intent import replayed
from pytest_pxbench.probes._survey import survey_of
from pytest_pxbench.probes.context import Measurement, ProbeContext, by_count, fails, holds, probe
from pytest_pxbench.records.cases import Finding
from pytest_pxbench.records.feature import Flow, Surface
from pytest_pxbench.records.steps import Steps
from pytest_pxbench.text import counted

_UNBROKEN = [TARGET + "w" * (length - len(TARGET)) for length in (200, 80, 60, 40, 30)]
_FOREIGN = "報告書 تقرير 🌊"
_MARKUP = '<u id="pxu">x</u>'
_FAULTS: dict[_faults.FaultKind, str] = {"status": "HTTP 500", "drop": "a dropped connection", "hold": "a slow reply"}


@probe
def overflow(context: ProbeContext, width: int = 375) -> Measurement:
    """At that width, no new surface scrolls sideways, cuts a control off or hides one for good."""
    findings: dict[tuple[str, str], Finding] = {}
    pictures: list[str] = []
    with context.walker() as walker:
        for surface in context.tour(walker):
            for defect in _narrowed(context, walker, surface, width):
                steps = (
                    f"Make the window {width} px wide",
                    *context.from_scratch(surface.steps, populated=surface.populated),
                )
                if defect.key not in findings:
                    findings[defect.key] = context.finding(walker.tab, steps, defect.problem, defect.id).model_copy(
                        update={"element": defect.element}
                    )
            if len(pictures) < 3:
                pictures.append(context.screenshot(walker.tab))
            walker.tab.resize(DESKTOP_WIDTH)
            walker.lose_place()
    fits = f"At {width} px, {counted(len(context.found.surfaces), 'new surface')} fit and keep their controls."
    if context.coverage.host_screens and width == PHONE_WIDTH and not findings:
        return by_count(survey_of(context).findings(["overflow"]), fits, pictures)
    return by_count(list(findings.values()), fits, pictures)


def _narrowed(context: ProbeContext, walker: Walker, surface: Surface, width: int) -> list[Blame]:
    wide = walker.at(surface.steps)
    tab = walker.tab
    tab.resize(width)
    narrow = tab.look()
    hidden = []
    if not {c.literal for c in narrow.controls if c.new} - {c.literal for c in wide.controls}:
        still = {control.name for control in narrow.controls}
        gone = [c for c in wide.controls if c.new and c.name not in still and tab.call("hiddenByFeature", c.id)]
        hidden = [blame(tab, control.id, "hidden", "is hidden, with nothing in its place") for control in gone[:1]]
    found = blames(tab, "offScreen")
    if found and any(control.overlay is not None for control in wide.controls):
        # A popover may keep the place that it was given on the wide screen, so open it again.
        walker.lose_place()
        tab.resize(DESKTOP_WIDTH)
        walker.at(surface.steps[:-1])
        walker.tab.resize(width)
        try:
            walker.do(surface.steps[-1])
        except StepFailed:
            return []
        tab = walker.tab
        tab.look()
        hidden, found = [], blames(tab, "offScreen")
    if found and 0 < tab.call("sidewaysScroll") <= _hosts_scroll(context, surface.steps, width):
        return hidden
    return hidden + found


def _hosts_scroll(context: ProbeContext, steps: Steps, width: int) -> int:
    """How far the host scrolls sideways by itself, as far along these steps as it can go."""
    with context.host_tab_factory.fresh() as tab:
        with suppress(StepFailed):
            tab.walk(steps)
        tab.resize(width)
        return int(tab.call("sidewaysScroll")) + 1


def _create_named(walker: Walker, create: Flow, *names: str) -> Steps | None:
    """The steps that created something with the first name that the app takes; it may take none."""
    walker.at(create.opening)
    for name in names:
        steps = retyped(create.filling + create.commit, name)
        with suppress(StepFailed):
            walker.walk(steps)
            if not any(form.holding(TARGET) for form in forms_in(walker.tab.look())):
                return create.opening + steps
    return None


def _show(context: ProbeContext, walker: Walker) -> View:
    with suppress(StepFailed):
        walker.walk(context.found.home)
    return walker.tab.look()


def _strained(tab: Tab) -> list[Blame]:
    ids = tab.look().showing(TARGET)
    return blames(tab, "spills", ids) or [defect for defect in blames(tab, "overlaps") if defect.id in ids]


@probe
def long_text(context: ProbeContext) -> Measurement:
    """The longest unbroken name that the app takes stays in its box, and other scripts come back intact."""
    create, findings, pictures = working_flow(context.found, "create"), [], []
    with context.walker() as walker:
        if steps := _create_named(walker, create, *_UNBROKEN):
            shown = _show(context, walker).showing(TARGET)
            pictures.append(context.screenshot(walker.tab))
            defects, scrolls = _strained(walker.tab), walker.tab.call("sidewaysScroll")
            if shown and not defects and scrolls > 1:
                defects = [blame(walker.tab, shown[0], "spill", "makes the page scroll sideways")]
            if defects:
                finding = context.finding(walker.tab, steps + context.found.home, defects[0].problem, defects[0].id)
                # What a short name does too is a defect of layout, with its home elsewhere.
                walker.at(create.steps)
                _show(context, walker)
                anyway = _strained(walker.tab) or 1 < scrolls <= walker.tab.call("sidewaysScroll")
                name = next(step.value for step in steps if TARGET in step.value)
                if not anyway and not _host_breaks_too(context, name, defects[0]):
                    findings.append(finding)
        if steps := _create_named(walker, create, f"{TARGET} {_FOREIGN}"):
            texts = [text for text in _show(context, walker).texts if TARGET in text.text and not text.live]
            if texts and not any(_FOREIGN in text.text for text in texts):
                findings.append(context.finding(walker.tab, steps, f"was typed as “{TARGET} {_FOREIGN}”", texts[0].id))
    return by_count(findings, "A long unbroken name stays in its box, and non-Latin text is kept.", pictures)


def _host_breaks_too(context: ProbeContext, name: str, defect: Blame) -> bool:
    """Whether the same component lets a long name out in the host's own lists."""
    for flow in context.host_map.flows:
        with context.host_tab_factory.fresh() as tab, suppress(StepFailed):
            tab.walk(retyped(flow.steps, name) + flow.home)
            same = any(text.component == defect.component and TARGET in text.text for text in tab.look().texts)
            if same and (_strained(tab) or tab.call("sidewaysScroll") > 1):
                return True
    return False


@probe
def markup(context: ProbeContext) -> Measurement:
    """Markup in a name is shown as text, and never becomes part of the page."""
    create = working_flow(context.found, "create")
    with context.walker() as walker:
        if not (steps := _create_named(walker, create, f"{TARGET} {_MARKUP}")):
            return holds("A name with markup in it is refused.", context.screenshot(walker.tab))
        for later in ((), context.found.home):
            with suppress(StepFailed):
                walker.walk(later)
            if walker.tab.page.locator("#pxu").count():
                shown = walker.tab.look().showing(TARGET)
                problem = "markup typed into the name became part of the page"
                return fails(context.finding(walker.tab, steps + later, problem, shown[0] if shown else None))
        return holds("Markup in a name stays text.", context.screenshot(walker.tab))


@probe
def network_faults(context: ProbeContext) -> Measurement:
    """The page stays up when a save or load meets a 500, a dropped connection or a slow reply."""
    create, home, findings = working_flow(context.found, "create"), context.found.home, {}
    with context.walker() as walker:
        for kind, words in _FAULTS.items():
            if home and context.found.data_requests and kind != "hold":
                usual = walker.at(home[:1])
                with _faults.on_loads(context, walker.tab, kind):
                    walker.walk(home[:1])
                    if _is_gone(usual, walker.tab.look()) and "load" not in findings:
                        steps = (f"Answer {', '.join(context.found.data_requests)} with {words}", *home[:1])
                        findings["load"] = context.finding(
                            walker.tab, steps, f"The page is lost when a load meets {words}."
                        )
            walker.lose_place()
            usual = walker.at(create.opening + create.filling)
            with _faults.on_writes(walker.tab, kind) as fault:
                effect = walker.walk(create.commit)
                as_the_host = _faults.replaced_the_page(effect) and "data" not in context.host_map.writes
                if fault.hits and not as_the_host and _is_gone(usual, walker.tab.look()) and "save" not in findings:
                    steps = (*create.opening, *create.filling, f"Answer writes with {words}", *create.commit)
                    findings["save"] = context.finding(
                        walker.tab, steps, f"The page is lost when a save meets {words}."
                    )
            if not fault.hits:
                break
    return by_count(list(findings.values()), "The page stays up through a 500, a dropped connection and a slow reply.")


def _is_gone(before: View, after: View) -> bool:
    hosts = {text.text for text in before.texts if not text.new}
    return len(hosts) > 2 and len(hosts & {text.text for text in after.texts}) <= 1


@probe
def exceptions(context: ProbeContext) -> Measurement:
    """No uncaught exception, beyond the host's own, on any path that discovery took."""
    thrown = dict(context.found.exceptions)
    for name, flow in context.found.flows.items():
        if flow.status == "works":  # An exception that breaks a flow has its home in intent.
            for message in flow.exceptions:
                thrown.setdefault(message, Surface(steps=flow.steps, populated=name != "create"))
    # One exception, whatever ids its message holds.
    new = {pattern(message): message for message in reversed(thrown) if not context.host_map.had(message)}
    findings = [
        replayed(context, where.steps, f"Uncaught exception: {message}", populated=where.populated)
        for message, where in thrown.items()
        if message in new.values()
    ]
    if context.coverage.host_screens:  # The items that would tell of these need a brief's flows.
        failed = {text: Surface(steps=steps) for text, steps in context.found.regressions.items()}
        for text, where in (failed | context.found.failed_requests).items():
            findings.append(replayed(context, where.steps, text, populated=where.populated))
    return by_count(findings, f"Nothing was thrown in {counted(context.found.steps_taken, 'step')} of exploring.")
