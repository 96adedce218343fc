"""The laws of every menu, dialog and panel that a row opens."""

from collections.abc import Iterator

from pytest_pxbench.assertions import looks
from pytest_pxbench.assertions.calls import that
from pytest_pxbench.exploration import gestures, values
from pytest_pxbench.exploration.inspection import blames, noting
from pytest_pxbench.exploration.screens.changes import row_actions
from pytest_pxbench.exploration.screens.screen import Screen
from pytest_pxbench.flows.breaches import Breach
from pytest_pxbench.flows.law import INTENT, law, listed
from pytest_pxbench.records.cases import Category
from pytest_pxbench.records.trace import Episode, Visit


def names(visit: Visit, label: str) -> bool:
    """Whether anything but the list itself shows that label."""
    texts = [t.text for t in visit.view.texts if t.overlay is not None or not (t.in_row and visit.table.rows)]
    fields = [c.field.shown or c.field.value for c in visit.view.controls if c.field]
    return any(values.plain(label.rstrip(".… ")) in values.plain(text) for text in (*texts, *fields))


@law(INTENT, "blocker")
def it_shows_that_row(label: str, opened: Visit) -> str | None:
    """What is opened for a row shows that row, wherever in the list it stands."""
    first_words = " ".join(label.split()[:2])  # A badge may follow the name on its line.
    if names(opened, first_words) or not label[:1].isalpha():
        return None
    return f"Opened for “{label}”, it shows something else."


@law(Category.VISUAL_CRAFT)
def all_of_it_can_be_seen(opened: Visit) -> str | None:
    """A row's menu shows whole, from the last row as from the first."""
    hidden = opened.inspection.defects
    seen = (that(looks.can_be_seen, each.markup.tag, each.markup.words) for each in hidden)
    return (
        Breach(f"{listed(each.element for each in hidden)} is cut off by the edge of its box.", *seen)
        if hidden
        else None
    )


def open_menus(screen: Screen) -> Iterator[Episode]:
    for action in row_actions(screen):
        opens = action.result.view.page == screen.first.view.page and gestures.revealed(
            action.origin.view, action.result.view
        )
        if len(action.steps) == 1 and opens and not action.change:
            opened = screen.fresh(*action.on(screen.first.table.rows[-1]))
            shown = [control.id for control in gestures.revealed(screen.first.view, opened.view)]
            opened = noting(opened, defects=tuple(blames(screen.walker.tab, "cutOff", shown)))
            yield all_of_it_can_be_seen.on(opened)
