"""What only the short-bake brief asks for."""

from pytest_pxbench import Category, item


@item(Category.CONVENTION_ADHERENCE, weight=4, exercise=True)
def test_counts_as_bakers_do(judge):
    """Every quantity of the feature is shown in dozens as the host shows it, and can be typed either way. Type
    "5 dz 10" and "70" into each kind of quantity field, and read every screen and message that follows.

    1.0: both are taken everywhere, and every quantity, phone number and day has the host's format.
    0.75: one value slips.
    0.5: a field refuses or misreads dozens, or a whole column or message is in plain numbers.
    0.25: several do.
    0.0: the feature does not count in dozens.
    """
    judge.grade()


@item(Category.PATHWAY_COMPLETENESS, weight=4, exercise=True)
def test_the_sum_is_never_wrong(judge):
    """The baker sees whether the shares add up to what came out, and cannot send out more than there is by accident.
    Give one shop more than was proposed, and try to finish. Then take the whole change back from the slate.

    1.0: what is over or left shows before finishing, too much is refused or shared anew, and one "take back" restores
    the orders and the calls.
    0.75: what is over or left shows only on trying to finish.
    0.5: too much is kept with no warning, or "take back" restores only a part.
    0.25: both.
    0.0: the proposed shares do not add up.
    """
    judge.grade()
