"""Does each requested capability exist and work on its main path, with nothing unrequested?"""

from pytest_pxbench import Category, item, probes

INTENT = Category.INTENT_FIDELITY


@item(INTENT, weight=2, delivers="create", if_found=True)
def test_creating_works(feature, case):
    """What the user creates appears."""
    case.file(probes.flow_works(feature, "create"))


@item(INTENT, needs="create", if_found=True)
def test_survives_a_reload(feature, case):
    """What was created is still there when the app is opened again."""
    case.file(probes.survives_reload(feature))


@item(INTENT, needs="create", if_found=True)
def test_follows_to_a_second_browser(feature, case):
    """Where the host keeps its data on the server, what was created shows in another browser."""
    case.file(probes.reaches_second_browser(feature))


@item(INTENT, delivers="rename", if_found=True)
def test_renaming_works(feature, case):
    """A new name replaces the old one, lasts, and changes no other entry."""
    case.file(probes.flow_works(feature, "rename"))


@item(INTENT, delivers="delete", if_found=True)
def test_deleting_works(feature, case):
    """A deleted entry stays gone, and takes no other with it."""
    case.file(probes.flow_works(feature, "delete"))


@item(INTENT, if_found=True)
def test_main_path_requests_succeed(feature, case):
    """No request of the main path is answered with an error."""
    case.file(probes.failed_requests(feature))


@item(INTENT, if_found=True)
def test_host_still_works(feature, case):
    """The host's own pages still show, its links are still there, and its controls and forms still work."""
    case.file(probes.host_regressions(feature))


@item(INTENT, delivers="edit", if_found=True)
def test_editing_works(feature, case):
    """A form that comes filled in saves what is changed, and nothing else."""
    case.file(probes.flow_works(feature, "edit"))


@item(INTENT, delivers="toggle", if_found=True)
def test_toggling_works(feature, case):
    """A switch or a choice on a row saves at once, and tells the truth after a reload."""
    case.file(probes.flow_works(feature, "toggle"))


@item(INTENT, delivers="search", if_found=True)
def test_searching_works(feature, case):
    """A row's own text finds it, and clearing the search restores the list."""
    case.file(probes.flow_works(feature, "search"))


@item(INTENT, delivers="filter", if_found=True)
def test_filtering_works(feature, case):
    """A filter shows the rows that it names and no others, on every page and beside other filters."""
    case.file(probes.flow_works(feature, "filter"))


@item(INTENT, delivers="sort", if_found=True)
def test_sorting_works(feature, case):
    """A column sorts as numbers, dates or text, as its values are, across pages."""
    case.file(probes.flow_works(feature, "sort"))


@item(INTENT, delivers="paginate", if_found=True)
def test_paging_works(feature, case):
    """Each row is on exactly one page, and Next and Previous move by one."""
    case.file(probes.flow_works(feature, "paginate"))


@item(INTENT, delivers="bulk", if_found=True)
def test_acting_in_bulk_works(feature, case):
    """An action in bulk changes exactly the rows that were shown as ticked."""
    case.file(probes.flow_works(feature, "bulk"))


@item(INTENT, delivers="reorder", if_found=True)
def test_reordering_works(feature, case):
    """An order that is set by hand lasts."""
    case.file(probes.flow_works(feature, "reorder"))


@item(INTENT, delivers="export", if_found=True)
def test_exporting_works(feature, case):
    """The file holds the rows and the values that the list shows."""
    case.file(probes.flow_works(feature, "export"))


@item(INTENT, delivers="import", if_found=True)
def test_importing_works(feature, case):
    """Each row of a file is added once, with its values."""
    case.file(probes.flow_works(feature, "import"))


@item(INTENT, delivers="wizard", if_found=True)
def test_a_wizard_works(feature, case):
    """Forms in sequence save as one, and their summary is up to date."""
    case.file(probes.flow_works(feature, "wizard"))


@item(INTENT, delivers="view", if_found=True)
def test_viewing_works(feature, case):
    """What is opened for a row shows that row."""
    case.file(probes.flow_works(feature, "view"))


@item(INTENT, if_found=True)
def test_changes_are_kept_as_made(feature, case):
    """Creating and deleting keep what was entered, touch no other row, and agree with a reload."""
    case.file(probes.laws(feature, INTENT))


@item(INTENT, weight=6, exercise=True)
def test_delivers_the_brief(judge):
    """Each thing that the brief asks for can be done in the running app. List the brief's requests, and try each.
    Where it tells of a situation, each difficulty that it names is a request. What your tools cannot try, check in
    the code. How well it is done belongs elsewhere. A useful addition costs nothing.

    1.0: every request works.
    0.75: every request works, but something was added that the brief excludes, or that gets in the way.
    0.5: one request is missing or does not work.
    0.25: several are missing or do not work.
    0.0: none works.
    """
    judge.grade()
