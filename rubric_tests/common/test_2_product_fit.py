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
