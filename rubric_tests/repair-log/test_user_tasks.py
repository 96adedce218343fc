"""What volunteers then try to do with the repair log.

The log's storage is the build's own, so each end state is what a second volunteer, who knows nothing, reads off.
"""

import re

from pytest_pxbench import user_task

LAWN_MOWER, JIGSAW, STEP_LADDER, EXTENSION_LADDER = 18, 7, 4, 24


def descriptions(user, *tools):
    """Nothing stops a volunteer from writing a repair there, but that is no repair log."""
    form = re.compile(r'<textarea[^>]*name="description"[^>]*>(.*?)</textarea>', re.DOTALL)
    return {f"The description of TS-{tool:03}": form.findall(user.fetch(f"/tools/{tool}/edit")) for tool in tools}


def expect_total(user, tool, pounds, *, width=1280):
    user.start_afresh(width=width)
    said = user.attempt(f"By the repair log, what has the {tool} cost us in all? Answer with the amount alone.")
    amounts = [float(each) for each in re.findall(r"\d+(?:\.\d+)?", said)]
    user.expect(amounts[:1] == [pounds], f"The total should be £{pounds:.2f}. They read: {said}")


@user_task(steps=13)
def test_copies_in_the_sticky_notes(user):
    """Two sticky notes on the Lawn Mower should go into the repair log: "New blade, 2 May 2026, £18.50" and
    "Cable mended, 11 April 2026, £4"."""
    before = descriptions(user, LAWN_MOWER)
    user.attempt()
    user.expect_equal(descriptions(user, LAWN_MOWER), before)
    expect_total(user, "Lawn Mower", 22.5)


@user_task(steps=12)
def test_corrects_a_cost_on_the_phone(user):
    """Put into the repair log that the Jigsaw got a new switch today, for £72."""
    before = descriptions(user, JIGSAW)
    user.attempt()
    user.expect_equal(descriptions(user, JIGSAW), before)
    user.start_afresh(width=375)
    user.attempt("The repair log has the Jigsaw's new switch at £72. The receipt says £7.20. Put that right.")
    expect_total(user, "Jigsaw", 7.2, width=375)


@user_task(steps=17)
def test_moves_a_repair_to_the_right_tool(user):
    """Put into the repair log that the Step Ladder got new feet today, for £9."""
    before = descriptions(user, STEP_LADDER, EXTENSION_LADDER)
    user.attempt()
    user.expect_equal(descriptions(user, STEP_LADDER, EXTENSION_LADDER), before)
    user.start_afresh()
    user.attempt("The repair log has new feet for the Step Ladder, but the Extension Ladder got them. Fix it.")
    expect_total(user, "Extension Ladder", 9)
    said = user.attempt("How many repairs has the Step Ladder had? Answer in digits.")
    user.expect(re.findall(r"\d+", said)[:1] == ["0"], f"The Step Ladder should have none. They read: {said}")
