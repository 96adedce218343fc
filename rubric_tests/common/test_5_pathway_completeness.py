"""Cancel, undo and recovery; loading, empty, error and pending states; no dead end."""

from pytest_pxbench import Category, item, probes

PATHWAY = Category.PATHWAY_COMPLETENESS


@item(PATHWAY, needs="create", if_found=True)
def test_editor_can_be_left(feature, case):
    """The editor can be cancelled, and closes on Escape if it floats. Neither saves anything."""
    case.file(probes.ways_out(feature))


@item(PATHWAY, needs="delete", if_found=True)
def test_loss_is_confirmed_or_undoable(feature, case):
    """Deleting asks first, or can be undone."""
    case.file(probes.guarded_loss(feature))


@item(PATHWAY, needs="create", if_found=True)
def test_has_an_empty_state(feature, case):
    """A list that is shown while it is empty says so."""
    case.file(probes.empty_state(feature))


@item(PATHWAY, needs="create", if_found=True)
def test_failed_save_is_told_and_keeps_input(feature, case):
    """When the server fails a save, the user is told and what they typed is kept.

    0.5: told, but the input is lost.
    0.25: the input is kept, but nothing tells the user.
    """
    case.file(probes.failed_save(feature))


@item(PATHWAY, needs="create", if_found=True)
def test_failed_load_is_told(feature, case):
    """When the server fails to send the feature's data, the user is told."""
    case.file(probes.failed_load(feature))


@item(PATHWAY, needs="create", if_found=True)
def test_double_click_creates_one(feature, case):
    """A second click while the save is under way creates nothing more."""
    case.file(probes.double_submit(feature))


@item(PATHWAY)
def test_flows_lead_on_and_back(feature, case):
    """In every flow, Back, cancel, undo and a refusal lose nothing, a failure is told, and no page is a dead end."""
    case.file(probes.laws(feature, PATHWAY))


@item(PATHWAY, weight=6, exercise=True)
def test_no_path_ends_in_doubt(judge):
    """After each action the user can tell what happened and where to go next. Try finishing each main
    action, sending a form empty, and a slow server. Cancelling, confirmation, empty lists and failed
    requests are scored elsewhere, and so is wording.

    1.0: each action is acknowledged as the host would, bad input is explained, and no state is a dead end.
    0.75: one action ends, or waits, with no sign, where the host's nearest action gives one.
    0.5: bad input is silently ignored or accepted, or one state is a dead end.
    0.25: several of those.
    0.0: the user can rarely tell what happened.
    """
    judge.grade()


@item(PATHWAY, weight=4, exercise=True)
def test_modes_are_plain_and_can_be_left(judge):
    """Wherever the feature puts the user in a mode, such as a selection, an applied view, a draft or work in
    several steps, it is plain that they are in it, and they can get out. In each, try its own way out, Back,
    a reload, and going to another page and returning. Cancelling a single form is scored elsewhere.

    1.0: each mode shows, can be left, and keeps or drops its work only as it says. Or there is no mode.
    0.75: one mode is easy to overlook, or its way out is hard to find.
    0.5: one mode has no way out, goes on acting unseen, or drops work of several steps with no warning.
    0.25: several of those.
    0.0: the user gets stuck, or cannot tell what their next action will apply to.
    """
    judge.grade()
