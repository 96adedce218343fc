"""The probes that read the survey of every new surface."""

from pytest_pxbench.probes._scene import Measurement, Scene, probe
from pytest_pxbench.probes._survey import surveyed


@probe
def off_scale(scene: Scene) -> Measurement:
    """Type sizes, spacing and radii that the host's styles do not have."""
    return surveyed(scene, ["scale"], "every type size, space and radius is on the host's scale")


@probe
def collisions(scene: Scene) -> Measurement:
    """Text that overlaps other text or an icon, and neighbours that are just out of line."""
    return surveyed(scene, ["overlap", "misaligned"], "nothing overlaps or sits out of line")


@probe
def off_palette(scene: Scene) -> Measurement:
    """Colours and fonts that the host's styles do not have."""
    return surveyed(scene, ["palette"], "every colour and font is one of the host's")


@probe
def foreign_controls(scene: Scene) -> Measurement:
    """Controls with the browser's default look, or with a look of their own in several respects."""
    return surveyed(scene, ["unlike"], "every control is styled as the host's are")


@probe
def machine_text(scene: Scene) -> Measurement:
    """Stack traces, unset values, raw status codes and placeholder text, in error states too."""
    return surveyed(scene, ["leak"], "and in whatever error states could be brought on, no machine text shows")


@probe
def letter_case(scene: Scene) -> Measurement:
    """Headings, labels and controls in a letter case that the host's are not in."""
    return surveyed(scene, ["case"], "no heading, label or control departs from the host's letter case")


@probe
def axe(scene: Scene) -> Measurement:
    """Violations of WCAG 2.2 A and AA that axe-core finds in the new elements."""
    return surveyed(scene, ["axe"], "axe-core finds no violation that the host lacks")


@probe
def keyboard(scene: Scene) -> Measurement:
    """Controls that a keyboard cannot reach or operate, and traps."""
    return surveyed(scene, ["keyboard", "trap"], "the keyboard reaches every new control and is never trapped")


@probe
def visible_focus(scene: Scene) -> Measurement:
    """Controls that look the same with and without keyboard focus."""
    return surveyed(scene, ["focus"], "every new control shows when it has focus")


@probe
def dialog_focus(scene: Scene) -> Measurement:
    """Dialogs and drawers that do not take focus, or do not give it back."""
    return surveyed(scene, ["dialog"], "no dialog fails to take focus or to give it back")
