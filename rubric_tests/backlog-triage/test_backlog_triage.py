"""What only the backlog-triage brief asks for."""

from pytest_pxbench import Category, item


@item(Category.PRODUCT_FIT, weight=3, exercise=True)
def test_two_hundred_decisions_flow(judge):
    """The work keeps its pace for an afternoon. Decide ten tasks in a row by pointer and five by keyboard, far down
    the backlog, reading the notes of some. Count what one decision takes, and watch where you are left after it.

    1.0: a decision is one click or key, the next task is then at hand with its notes, and progress shows.
    0.75: one of those is lacking.
    0.5: two are lacking, or a decision loses the user's place.
    0.25: it is hardly quicker than opening each task.
    0.0: it is no quicker.
    """
    judge.grade()


@item(Category.PATHWAY_COMPLETENESS, weight=4, exercise=True)
def test_a_batch_says_what_it_will_touch(judge):
    """Before and after an answer for many tasks, the user knows exactly which it applies to. Choose a run, change
    the search or filter, and then answer. Also answer for a run while the server fails.

    1.0: the count is plain beforehand, no task out of sight changes unannounced, and a failure is told and changes
    nothing, or says which tasks changed.
    0.75: the count is plain only afterwards, or the choice is lost when the server fails.
    0.5: tasks out of sight change unannounced, or a failure leaves the screen and the server at odds.
    0.25: both, or there is no way to answer for many.
    0.0: a batch changes tasks that were not chosen.
    """
    judge.grade()
