"""The probes that read the inspections of every new surface."""

from pytest_pxbench.exploration.experiments.changed_screens import CHANGED_SCREENS
from pytest_pxbench.probes._inspections import UNHAPPY, Inspections
from pytest_pxbench.probes._laws import EXERCISING, episodes
from pytest_pxbench.probes._styles import has_scale
from pytest_pxbench.probes.context import Measurement, ProbeContext, nothing_to_test, probe, reached

_NO_CONTROL = "The feature has no control of its own."


def _looks(context: ProbeContext, rules: list[str], otherwise: str) -> Measurement:
    return Inspections(context, unhappy=True).measure(rules, otherwise)


def _keys(context: ProbeContext, rules: list[str], otherwise: str) -> Measurement:
    inspections = Inspections(context, unhappy=False)
    reached(*inspections.lost_to_the_keyboard)
    if not any(visit.inspection.tabbed for visit in (*inspections.surfaces, *inspections.screens.visits)):
        return nothing_to_test(_NO_CONTROL)
    return inspections.measure(rules, otherwise)


@probe(*UNHAPPY, CHANGED_SCREENS, severity="minor")
def off_scale(context: ProbeContext) -> Measurement:
    """Type sizes, spacing and radii that the host's styles do not have."""
    if not any(has_scale(context.host_map.style, kind) for kind in ("font-size", "spacing", "radius")):
        return nothing_to_test("The host has too few sizes to call a scale.")
    return _looks(context, ["scale"], "every type size, space and radius is on the host's scale")


@probe(*UNHAPPY, CHANGED_SCREENS, severity="minor")
def collisions(context: ProbeContext) -> Measurement:
    """Text that overlaps other text or an icon, and neighbours that are just out of line."""
    return _looks(context, ["overlap", "misaligned"], "nothing overlaps or sits out of line")


@probe(*UNHAPPY, CHANGED_SCREENS, severity="minor")
def off_palette(context: ProbeContext) -> Measurement:
    """Colours and fonts that the host's styles do not have."""
    return _looks(context, ["palette"], "every colour and font is one of the host's")


@probe(*UNHAPPY, CHANGED_SCREENS, severity="minor")
def foreign_controls(context: ProbeContext) -> Measurement:
    """Controls with the browser's default look, or with a look of their own in several respects."""
    if not any(control.new for visit in context.trace.visits for control in visit.view.controls):
        return nothing_to_test(_NO_CONTROL)
    return _looks(context, ["unlike"], "every control is styled as the host's are")


@probe(*UNHAPPY, CHANGED_SCREENS, *EXERCISING)
def machine_text(context: ProbeContext) -> Measurement:
    """Stack traces, unset values, raw status codes and placeholder text, in error states too."""
    inspections = Inspections(context, unhappy=True)
    inspections.visits += [visit for episode in episodes(context) for visit in episode.visits]
    return inspections.measure(
        ["leak", "code"], "and in whatever error states could be brought on, no machine text shows"
    )


@probe(*UNHAPPY, CHANGED_SCREENS, severity="minor")
def letter_case(context: ProbeContext) -> Measurement:
    """Headings, labels and controls in a letter case that the host's are not in."""
    inspections = Inspections(context, unhappy=True)
    if not inspections.house_case.is_consistent:
        return nothing_to_test("The host's headings, labels and controls keep to no one letter case.")
    return inspections.measure(["case"], "no heading, label or control departs from the host's letter case")


@probe(*UNHAPPY, CHANGED_SCREENS)
def axe(context: ProbeContext) -> Measurement:
    """Violations of WCAG 2.2 A and AA that axe-core finds in the new elements."""
    return _looks(context, ["axe"], "axe-core finds no violation that the host lacks")


@probe(CHANGED_SCREENS)
def keyboard(context: ProbeContext) -> Measurement:
    """Controls that a keyboard cannot reach or operate, and traps."""
    return _keys(context, ["keyboard", "trap"], "the keyboard reaches every new control and is never trapped")


@probe(CHANGED_SCREENS)
def visible_focus(context: ProbeContext) -> Measurement:
    """Controls that look the same with and without keyboard focus."""
    return _keys(context, ["focus"], "every new control shows when it has focus")


@probe(CHANGED_SCREENS)
def dialog_focus(context: ProbeContext) -> Measurement:
    """Dialogs and drawers that do not take focus, or do not give it back."""
    inspections = Inspections(context, unhappy=False)
    reached(*inspections.lost_to_the_keyboard)
    if not any(visit.inspection.dialogs for visit in inspections.surfaces):
        return nothing_to_test("The feature opens no dialog or drawer.")
    return inspections.measure(["dialog"], "no dialog fails to take focus or to give it back")
