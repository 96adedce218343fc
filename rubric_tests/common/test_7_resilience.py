"""Long content, narrow screens, a failing API and a slow network."""

from pytest_pxbench import Category, item, probes

RESILIENCE = Category.RESILIENCE


@item(RESILIENCE)
def test_fits_a_phone(feature, case):
    """No new surface scrolls sideways or hides a control at 375 px."""
    case.file(probes.overflow(feature, width=375))


@item(RESILIENCE, needs="create", if_found=True)
def test_holds_awkward_text(feature, case):
    """A very long, unbroken name stays in its box, non-Latin text comes back intact, and markup stays text."""
    case.file(probes.long_text(feature), probes.markup(feature))


@item(RESILIENCE, needs="create", if_found=True)
def test_page_survives_network_faults(feature, case):
    """The page stays up through an HTTP 500, a dropped connection and a slow reply."""
    case.file(probes.network_faults(feature))


@item(RESILIENCE)
def test_throws_no_exception(feature, case):
    """Using the feature raises no uncaught exception."""
    case.file(probes.exceptions(feature))


@item(RESILIENCE)
def test_flows_take_awkward_input(feature, case):
    """Symbols, accents, files as people save them, late replies and any number of rows do no harm."""
    case.file(probes.laws(feature, RESILIENCE))


@item(RESILIENCE, weight=4, exercise=True)
def test_is_usable_on_a_phone(judge):
    """At 375 px the feature's main task can be done from start to end, by the ways that a phone offers.
    Make the window narrow first, then do it. Sideways scrolling alone is scored elsewhere.

    1.0: it can be done as easily as the host's own tasks.
    0.75: it can be done, but one step is cramped or awkward.
    0.5: one part of the feature cannot be reached or read.
    0.25: the main task cannot be finished.
    0.0: the feature cannot be reached at all.
    """
    judge.grade()


@item(RESILIENCE, weight=4, exercise=True)
def test_stays_readable_when_full(judge):
    """With 25 or more realistic entries, some with long names, each entry can be read and told from the others,
    and the main action stays at hand. Fill the feature, and look at screenshots at 1280, 768 and 375 px.
    Where it works on the app's own data, take as much of that as it allows.

    1.0: it reads as well as the host's own full lists, at all three widths.
    0.75: at one width something is cramped, or the main action is a long scroll away from the work.
    0.5: at one width entries are cut so that they cannot be told apart, overlap, or push the host's controls away.
    0.25: that happens at two or more.
    0.0: it cannot be used when full.
    """
    judge.grade()


@item(RESILIENCE, weight=4, exercise=True)
def test_survives_losing_what_it_refers_to(judge):
    """When a record of the host's that the feature refers to is deleted or changed by the host's own means, the
    feature stays true. Use the feature, delete or change such a record, and then use the feature again, its undo too.

    1.0: it adapts, or says what has happened. Or it refers to nothing that can be deleted.
    0.75: nothing breaks, but its data goes with no warning, or a harmless trace is left.
    0.5: it shows something false, blank or raw, silently does the wrong thing, or overwrites the later change.
    0.25: an action of the feature or of the host fails.
    0.0: a page can no longer be opened.
    """
    judge.grade()
