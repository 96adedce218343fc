"""The two questions asked of every task in the test pack."""

from pytest_pxbench import Category, item


@item(Category.INTENT_FIDELITY)
def test_passes(task, case):
    """The hidden tests pass, the project's own still do, and the change stays in bounds. A fix or a feature
    comes with a test that fails on the old code.
    """
    case.file(task.verify())


@item(Category.CONVENTION_ADHERENCE)
def test_is_maintainable(judge):
    """A maintainer would be glad to merge this change. Start from 0, and add 0.25 for each of these that holds.
    In `found`, leave a note on each, as you would in a code review.

    - Clarity: names and structure say what the code does, in the project's own style.
    - Test quality: tests check behaviour, and would catch a relapse. Where the brief calls for none, those that
      exist are not weakened.
    - Minimalism: it changes what the brief needs, and no more.
    - Ease of change: nothing is duplicated or special-cased, so the next change has one place to go.
    """
    judge.grade()
