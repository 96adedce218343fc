"""What only the saturday-desk brief asks for."""

from pytest_pxbench import Category, item


@item(Category.VISUAL_CRAFT, weight=3, exercise=True)
def test_the_money_can_be_read_out(judge):
    """A volunteer can tell a member at a glance what changes hands, and why. Serve someone who returns a late tool,
    a damaged one and a sound one, and borrows another. Look at screenshots before and after finishing.

    1.0: one amount leads, with who pays whom in words, and each tool's part in it is listed, before and after.
    0.75: it shows only after finishing or only before, or the amount does not stand out.
    0.5: the direction is only a sign or a colour, the parts are not listed, or the amount shown can be out of date.
    0.25: the volunteer must still add up.
    0.0: no money is shown.
    """
    judge.grade()


@item(Category.PATHWAY_COMPLETENESS, weight=4, exercise=True)
def test_a_wrong_tag_costs_nothing(judge):
    """A slip in the middle of a visit is explained on the spot. With returns already chosen, try to lend a tag that
    does not exist, one that is out with someone else and one that is damaged. Try the host's own Lend Tool on the
    damaged one too.

    1.0: each is refused with its reason, or cannot be chosen, and the rest of the visit is kept.
    0.75: one refusal does not say why, or which tool.
    0.5: a refusal loses the rest of the visit or half saves it, or the damaged tool can be lent by one way.
    0.25: several of those.
    0.0: a slip ends on an error page, or is saved.
    """
    judge.grade()
