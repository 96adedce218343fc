"""Is this the right container, pattern and entry point for this app?"""

from pytest_pxbench import Category, item, probes

FIT = Category.PRODUCT_FIT


@item(FIT, needs="create", if_found=True)
def test_editor_uses_the_hosts_container(feature, case):
    """Creating and editing happen in a kind of container that the host uses for its own editors.

    0.5: a container that the host has, but for another purpose.
    0.0: a kind of container that the host has nowhere.
    """
    case.file(probes.editor_container(feature))


@item(FIT)
def test_entry_point_is_in_a_usual_place(feature, case):
    """The way into the feature lies in a kind of place where the host has controls too."""
    case.file(probes.entry_point(feature))


@item(FIT, weight=3, exercise=True)
def test_sits_where_users_would_look(judge):
    """Someone who knows this app would find the feature where they first look, and the actions on one
    thing are together, as the host keeps its own. Any place that the host's patterns support is right:
    its navigation, a toolbar, a menu, a page. The kind of container for editing is scored elsewhere.

    1.0: ways in and actions are all where the host's patterns put such things.
    0.75: one action is apart from its fellows, or in a less likely place.
    0.5: a main action is far from what it acts on, or the actions are scattered over unrelated places.
    0.25: the feature can be found only by chance.
    0.0: nothing in the app leads to it.
    """
    judge.grade()


@item(FIT, weight=3, exercise=True)
def test_joins_in_what_its_siblings_do(judge):
    """The feature takes part in all that the host does for every thing of its kind. First list what the host does
    for its nearest pages, commands or records: a mark on the current entry of the navigation, a command palette,
    shortcuts and their help, counts, search, the window's title, breadcrumbs, undo. Then try each on the feature.
    Ask for nothing that the host does for only some of them.

    1.0: it takes part in all of them, and the host's own marks and counts stay true.
    0.75: it is left out of one.
    0.5: it is left out of two, or it makes a mark, count or shortcut of the host's wrong.
    0.25: it is left out of most.
    0.0: it takes part in none.
    """
    judge.grade()
