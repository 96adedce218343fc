"""What only the tool-import brief asks for."""

from pytest_pxbench import Category, item


@item(Category.INTENT_FIDELITY, weight=6, exercise=True)
def test_every_row_is_accounted_for(judge):
    """Each row of a file ends as a tool, or where the user can see it and why. Upload the text of the sample that
    the brief names, take it to the end, and count.

    1.0: the figures on screen add up to the file's rows, and nothing is merged, dropped or guessed unseen.
    0.75: they add up, but one harmless guess is not shown.
    0.5: a row is dropped or given a wrong value unseen, such as the second of two tools with one tag.
    0.25: several are, or one mistake keeps all of the file out with no way to mend it at the desk.
    0.0: one of the library's own tools is changed, or nothing can be brought in.
    """
    judge.grade()


@item(Category.CONTENT_LANGUAGE, weight=3, exercise=True)
def test_a_problem_can_be_read_out_on_the_phone(judge):
    """For each row that needs a decision, a volunteer can tell the sender which tool it is, what her sheet says and
    what is needed. Upload the sample's text, and then a file that is no list of tools.

    1.0: each problem names the tool and her row, shows what she wrote and says what to do, in plain words.
    0.75: one of those is lacking for one kind of problem.
    0.5: one is lacking throughout, or the other file gets a message that does not say what is wrong with it.
    0.25: several are lacking throughout.
    0.0: problems are only counted.
    """
    judge.grade()
