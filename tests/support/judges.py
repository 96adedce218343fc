"""Scripted stand-ins for a judge's model. Their votes are fixed, and are nobody's judgment."""

from tests.support.protocols import Says

READS_CODE = [{"path": "feature.js", "line": 1, "quote": "const list"}]


def files(verdict, **citations):
    words = {"expected": "It works.", "found": f"Scripted vote of {verdict}.", "why": "Scripted."}
    return Says([("file_case", words | {"verdict": verdict} | (citations or {"code": READS_CODE}))])


def calls(*pairs):
    return Says(list(pairs))


def creates(name="Urgent"):
    return calls(
        ("click", {"target": "Create label"}),
        ("type", {"target": "Name", "text": name}),
        ("click", {"target": "Save changes"}),
    )


def in_turn(*replies):
    """Each reply in turn, and the last one for ever."""
    return lambda asked: replies[min(asked.turn, len(replies) - 1)]


def by_item(scripts):
    """A script for each item, chosen by its title."""

    def script(asked):
        title = "".join(asked.texts).rpartition("# The item: ")[2].partition("\n")[0]
        return scripts[title.lower().replace(" ", "_").replace("’", "")](asked)

    return script


def judged(name, declaration=""):
    return f'''
@item(Category.INTENT_FIDELITY, {declaration})
def test_{name}(judge):
    """It works."""
    judge.grade()
'''
