"""Viewing: a row opens on its own page or panel."""

from collections.abc import Iterator

from pytest_pxbench.exploration import values
from pytest_pxbench.exploration.screens.changes import Action, row_actions
from pytest_pxbench.exploration.screens.list_controls import elsewhere
from pytest_pxbench.exploration.screens.screen import Screen
from pytest_pxbench.flows import every_mode
from pytest_pxbench.flows.kind import FlowKind
from pytest_pxbench.flows.law import PATHWAY, law, seen
from pytest_pxbench.records.steps import BACK, RELOAD
from pytest_pxbench.records.trace import Episode, Visit


@law(PATHWAY)
def its_address_reloads(opened: Visit, reloaded: Visit) -> str | None:
    """A page with an address of its own shows the same after a reload."""
    had, has = ({values.shape(t.text) for t in each.view.texts if not t.live} for each in (opened, reloaded))
    failed = [request for request in reloaded.effect.requests if request.kind == "page" and request.failed]
    if failed or (reloaded.view.content_size * 2 < opened.view.content_size and len(had & has) * 2 < len(had)):
        return f"A reload of {opened.view.address} loses the page."
    return None


@law(PATHWAY)
def back_leaves_it(first: Visit, opened: Visit, back: Visit) -> str | None:
    """Back leads from it to the list."""
    is_stuck = not back.table.rows and back.view.marks == opened.view.marks and first.table.rows
    return f"After Back from {opened.view.address}, the page is still there." if is_stuck else None


def _views(screen: Screen) -> list[Action]:
    def shows_its_row(action: Action) -> bool:
        return bool(action.row and every_mode.names(action.result, action.row.label))

    opened = (
        a
        for a in row_actions(screen)
        if len(a.steps) == 1 and not (a.change or a.form) and a.result.view.state != a.origin.view.state
    )
    return [action for action in opened if shows_its_row(action)][:2]


def _open(screen: Screen) -> Iterator[Episode]:
    first = screen.first
    for action in _views(screen):
        yield seen(action.result)
        yield every_mode.it_shows_that_row.on(
            first.table.rows[-1].label, screen.fresh(*action.on(first.table.rows[-1]))
        )
        if moved := elsewhere(screen):
            way, row = moved[0], moved[1].table.rows[0]
            yield every_mode.it_shows_that_row.on(row.label, screen.fresh(*way, *action.on(row)))
        if action.result.view.address != first.view.address and not screen.dialog:
            opened = screen.fresh(*action.steps)
            if action.result.view.page != first.view.page:
                yield back_leaves_it.on(first, opened, screen.then(BACK))
                screen.fresh(*action.steps)
            yield its_address_reloads.on(opened, screen.then(RELOAD))


def _arrive(screen: Screen) -> Iterator[Episode]:
    """A page that the host lacks is a view, whatever leads to it."""
    first = screen.first
    if first.view.page not in screen.setting.host_map.known.controls and not screen.dialog:
        yield seen(first)
        screen.fresh()
        yield its_address_reloads.on(first, screen.then(RELOAD))


VIEW = FlowKind("view", "Something new opens, and can be read.", (_arrive, _open, every_mode.open_menus))
