"""Labels, errors and empty-state copy, in the app's voice and terms."""

from pytest_pxbench import Category, item, probes

CONTENT = Category.CONTENT_LANGUAGE


@item(CONTENT)
def test_shows_no_machine_text(feature, case):
    """No stack trace, unset value, raw status code or placeholder text reaches the user."""
    case.file(probes.machine_text(feature))


@item(CONTENT)
def test_letter_case_matches_the_host(feature, case):
    """Headings, labels and controls are in the letter case that the host's are in."""
    case.file(probes.letter_case(feature))


@item(CONTENT, weight=3, exercise=True)
def test_copy_is_in_the_hosts_voice(judge):
    """Labels, confirmations, notices, errors and empty states read as if the host's writer wrote them:
    its words for things and actions, its tone and punctuation, and one term for one thing. Where the brief
    and the host use different words, the host's are right. Letter case is scored elsewhere.

    1.0: a reader could not tell the new copy from the host's.
    0.75: one string slips in tone or term.
    0.5: several do, or a main action has a word that the host avoids.
    0.25: most of the copy is foreign to the host, or unclear.
    0.0: the copy misleads.
    """
    judge.grade()
