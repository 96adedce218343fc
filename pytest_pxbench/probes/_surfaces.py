"""The probes that read the survey of every new surface."""

from pytest_pxbench.probes._survey import surveyed
from pytest_pxbench.probes.context import Measurement, ProbeContext, probe


@probe
def off_scale(context: ProbeContext) -> Measurement:
    """Type sizes, spacing and radii that the host's styles do not have."""
    return surveyed(context, ["scale"], "every type size, space and radius is on the host's scale")


@probe
def collisions(context: ProbeContext) -> Measurement:
    """Text that overlaps other text or an icon, and neighbours that are just out of line."""
    return surveyed(context, ["overlap", "misaligned"], "nothing overlaps or sits out of line")


@probe
def off_palette(context: ProbeContext) -> Measurement:
    """Colours and fonts that the host's styles do not have."""
    return surveyed(context, ["palette"], "every colour and font is one of the host's")


@probe
def foreign_controls(context: ProbeContext) -> Measurement:
    """Controls with the browser's default look, or with a look of their own in several respects."""
    return surveyed(context, ["unlike"], "every control is styled as the host's are")


@probe
def machine_text(context: ProbeContext) -> Measurement:
    """Stack traces, unset values, raw status codes and placeholder text, in error states too."""
    return surveyed(context, ["leak"], "and in whatever error states could be brought on, no machine text shows")


@probe
def letter_case(context: ProbeContext) -> Measurement:
    """Headings, labels and controls in a letter case that the host's are not in."""
    return surveyed(context, ["case"], "no heading, label or control departs from the host's letter case")


@probe
def axe(context: ProbeContext) -> Measurement:
    """Violations of WCAG 2.2 A and AA that axe-core finds in the new elements."""
    return surveyed(context, ["axe"], "axe-core finds no violation that the host lacks")


@probe
def keyboard(context: ProbeContext) -> Measurement:
    """Controls that a keyboard cannot reach or operate, and traps."""
    return surveyed(context, ["keyboard", "trap"], "the keyboard reaches every new control and is never trapped")


@probe
def visible_focus(context: ProbeContext) -> Measurement:
    """Controls that look the same with and without keyboard focus."""
    return surveyed(context, ["focus"], "every new control shows when it has focus")


@probe
def dialog_focus(context: ProbeContext) -> Measurement:
    """Dialogs and drawers that do not take focus, or do not give it back."""
    return surveyed(context, ["dialog"], "no dialog fails to take focus or to give it back")
