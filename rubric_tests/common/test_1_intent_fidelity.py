"""Does each requested capability exist and work on its main path, with nothing unrequested?"""

from pytest_pxbench import Category, item, probes

INTENT = Category.INTENT_FIDELITY


@item(INTENT, weight=2, delivers="create")
def test_creating_works(feature, case):
    """What the user creates appears."""
    case.file(probes.flow_works(feature, "create"))


@item(INTENT, needs="create")
def test_survives_a_reload(feature, case):
    """What was created is still there when the app is opened again."""
    case.file(probes.survives_reload(feature))


@item(INTENT, needs="create")
def test_follows_to_a_second_browser(feature, case):
    """Where the host keeps its data on the server, what was created shows in another browser."""
    case.file(probes.reaches_second_browser(feature))


@item(INTENT, delivers="rename")
def test_renaming_works(feature, case):
    """A new name replaces the old one, lasts, and changes no other entry."""
    case.file(probes.flow_works(feature, "rename"))


@item(INTENT, delivers="delete")
def test_deleting_works(feature, case):
    """A deleted entry stays gone, and takes no other with it."""
    case.file(probes.flow_works(feature, "delete"))


@item(INTENT, needs="create")
def test_main_path_requests_succeed(feature, case):
    """No request of the main path is answered with an error."""
    case.file(probes.failed_requests(feature))


@item(INTENT, needs="create")
def test_host_still_works(feature, case):
    """The host's own pages still load, and its own forms still create."""
    case.file(probes.host_regressions(feature))


@item(INTENT, weight=6, exercise=True)
def test_delivers_the_brief(judge):
    """Each thing that the brief asks for can be done in the running app, and nothing is added that it
    does not ask for. List the brief's requests, and try each. What your tools cannot try, such as
    a second account, check in the code. How well it is done belongs elsewhere.

    1.0: every request works. Small helpers that serve a request are not additions.
    0.75: every request works, but a capability was added that the brief excludes or does not need.
    0.5: one request is missing or does not work.
    0.25: only one request works.
    0.0: none works.
    """
    judge.grade()
