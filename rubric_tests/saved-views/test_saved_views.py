"""What only the saved-views brief asks for."""

from pytest_pxbench import Category, item


@item(Category.INTENT_FIDELITY, weight=6, needs=("create", "switch", "rename", "delete"), exercise=True)
def test_views_work_end_to_end(judge):
    """A view can be created, applied, edited and deleted, each verified in the running app. Change the
    filter, the sort and the grouping before you save; leave the view; then apply it, and check that all
    three come back.

    1.0: all four work, and applying restores filter, sort and grouping.
    0.75: all four work, with a slip, such as a request that fails on the way.
    0.5: one of the four fails, or applying loses the filter, the sort or the grouping.
    0.25: only one of the four works.
    0.0: none works.
    """
    judge.grade()


@item(Category.PATHWAY_COMPLETENESS, weight=3, needs=("create", "switch"), exercise=True)
def test_a_changed_view_is_not_lost_or_overwritten(judge):
    """After applying a view and then changing the filter, the user can tell that what they see is not the
    saved view, and can both go back to it and keep the change. A marker, a bar, or the view simply ceasing
    to show as current are all fine.

    1.0: the difference shows, and there is a way back and a way to keep the change.
    0.75: the difference shows, but one of those ways is hard to find.
    0.5: the view still shows as current with no sign of the change, or one of those ways is missing.
    0.25: both.
    0.0: the change silently overwrites the saved view.
    """
    judge.grade()
