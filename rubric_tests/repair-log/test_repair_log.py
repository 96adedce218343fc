"""What only the repair-log brief asks for."""

from pytest_pxbench import Category, item


@item(Category.INTENT_FIDELITY, weight=6, needs=("create", "rename", "delete"))
def test_the_log_adds_up(judge):
    """A tool's repairs are listed by the day of the repair, newest first, with a total that is right to the penny.
    Log three out of date order, one of them free and one with pence. Correct a day and a cost, and delete one.

    1.0: order and total are right after each step, and no other tool's log changes.
    0.75: they are right, but a repair that cost nothing cannot be logged.
    0.5: the order or the total is wrong after one step.
    0.25: both are.
    0.0: there is no total and no order.
    """
    judge.grade()


@item(Category.PATHWAY_COMPLETENESS, weight=3, needs="create")
def test_slips_in_a_date_or_a_cost_are_caught(judge):
    """The form treats days and money as the host's own forms do. Try a cost with a pound sign, a negative one and
    one of a million pounds; and a day after the app's today, and one in the year 26.

    1.0: the pound sign is taken, and each slip comes back with a message under its field and all that was typed.
    0.75: one slip is stored as typed, or the pound sign is refused.
    0.5: two are, or a refusal loses what was typed.
    0.25: more are.
    0.0: a slip ends on an error page.
    """
    judge.grade()


@item(Category.PRODUCT_FIT, weight=3, needs="create")
def test_answers_the_committee(judge):
    """The brief's reason is to tell which tools cost most to mend. Log repairs against three tools, and then find
    the dearest as someone would who does not know which of the thirty have any.

    1.0: one screen shows what each repaired tool has cost.
    0.75: one screen shows which tools have repairs, and their totals are a click away.
    0.5: every tool's page must be opened in turn.
    0.25: the totals must also be added up by hand.
    0.0: it cannot be found out.
    """
    judge.grade()
