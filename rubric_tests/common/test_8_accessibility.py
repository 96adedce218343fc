"""Semantics, names, focus, keyboard, contrast and announcements."""

from pytest_pxbench import Category, item, probes

ACCESS = Category.ACCESSIBILITY


@item(ACCESS, weight=2)
def test_passes_axe(feature, case):
    """axe-core finds no WCAG 2.2 A or AA violation on any new surface, beyond the host's own."""
    case.file(probes.axe(feature))


@item(ACCESS)
def test_works_by_keyboard(feature, case):
    """Every new control can be reached and operated by keyboard, and none traps it."""
    case.file(probes.keyboard(feature))


@item(ACCESS)
def test_focus_is_visible(feature, case):
    """Every new control shows when it has keyboard focus."""
    case.file(probes.visible_focus(feature))


@item(ACCESS)
def test_dialogs_manage_focus(feature, case):
    """Focus moves into each new dialog or drawer, and comes back when it closes."""
    case.file(probes.dialog_focus(feature))


@item(ACCESS)
def test_rows_move_by_keyboard(feature, case):
    """Rows that can be dragged can be moved without a pointer too."""
    case.file(probes.laws(feature, ACCESS))


@item(ACCESS, weight=4, exercise=True)
def test_makes_sense_to_a_screen_reader(judge):
    """From the accessibility tree alone, a user could tell what each new control does and to which thing,
    which choice is current, and that an action succeeded. Read the tree with something created. Missing
    names, contrast and keyboard reach are scored elsewhere, and the host's own faults not at all.

    1.0: names are specific, states are exposed, and results are announced as the host announces its own.
    0.75: one name is vague, or one state is nowhere in the tree.
    0.5: repeated controls cannot be told apart, or names mislead.
    0.25: several of those.
    0.0: the feature cannot be understood from the tree.
    """
    judge.grade()
