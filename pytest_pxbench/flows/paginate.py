"""Paging: other rows of one collection."""

from collections.abc import Iterator
from itertools import pairwise

from pytest_pxbench.assertions import content
from pytest_pxbench.assertions.calls import that
from pytest_pxbench.exploration import values
from pytest_pxbench.exploration.screens.list_controls import all_uses, one_of_each
from pytest_pxbench.exploration.screens.paging import could_turn_pages, joined, ways_onward
from pytest_pxbench.exploration.screens.screen import Screen, click
from pytest_pxbench.flows import breaches
from pytest_pxbench.flows.breaches import Breach
from pytest_pxbench.flows.kind import FlowKind
from pytest_pxbench.flows.law import INTENT, PATHWAY, law, listed, seen
from pytest_pxbench.records.trace import Episode, Visit


@law(INTENT)
def no_row_shows_twice(*pages: Visit) -> str | None:
    """Each row is on one page."""
    whole = joined(list(pages)).table
    if len(set(pages[0].table.keys)) < len(pages[0].table.rows):
        return None  # The data has equal rows of its own.
    twice = [row for number, row in enumerate(whole.rows) if row.key in whole.keys[:number]]
    if not twice:
        return None
    once = that(content.shows_at_most, twice[0].label, 1)
    return Breach(f"{listed(twice)} shows on two pages.", once, at=joined(list(pages)))


@law(INTENT, "blocker")
def no_row_is_skipped(page: Visit, whole: Visit, *others: Visit) -> str | None:
    """Every row is on some page."""
    if whole.is_cut_short:
        return None
    rows, labels = len(whole.table.rows), {row.label for row in whole.table.rows}
    for text in whole.view.texts:
        said = values.integers(text.text)
        if (
            not text.in_row
            and len(said) == 3
            and sorted(said)[:2] == [1, len(page.table.rows)]
            and rows < max(said)
            and not values.days(text.text)
        ):
            return f"The list says “{text.text}”, and its pages hold {rows} rows."
    unlisted = [row for other in others for row in other.table.lacking_in(whole.table) if row.label not in labels]
    return (
        breaches.missing(
            unlisted,
            f"{listed(dict.fromkeys(map(str, unlisted)))} is on no page, and shows once the list is sorted.",
            whole,
        )
        if unlisted
        else None
    )


@law(PATHWAY)
def no_page_is_empty(*pages: Visit) -> str | None:
    """No control leads to a page with no rows."""
    return f"Page {len(pages)} is offered, and has no rows." if len(pages) > 1 and not pages[-1].table.rows else None


@law(INTENT)
def next_moves_one_page(second: Visit, *onward: Visit) -> str | None:
    """Next leads to the page with the next number."""
    if any(each.table.keys == second.table.keys for each in onward):
        return None
    return "Of the controls that lead on from page 1, none leads to page 2."


@law(INTENT)
def previous_returns(before: Visit, *back: Visit) -> str | None:
    """Previous leads to the page before."""
    if not back or any(each.table.keys == before.table.keys for each in back):
        return None
    return "Of the controls that lead back, none leads to the page before."


def _is_ours(screen: Screen) -> bool:
    has_candidates = any(map(screen.is_ours, could_turn_pages(screen, screen.first)))
    return has_candidates and any(pager.control and screen.is_ours(pager.control) for pager, _ in ways_onward(screen))


def _turn(screen: Screen) -> Iterator[Episode]:
    if not _is_ours(screen):
        return
    ways = ways_onward(screen)
    pages = ways[0][1]
    yield seen(pages[1])
    yield no_row_shows_twice.on(*pages)
    yield no_page_is_empty.on(*pages)
    numbered = [way[1] for pager, way in ways if pager.is_numbered]
    # With only "Last" beside the numbers, there is no Next to hold to this.
    named = [way[1] for pager, way in ways if not pager.is_numbered and len(way) > 2]
    if numbered and named:
        yield next_moves_one_page.on(numbered[0], *named)
    yield no_row_is_skipped.on(pages[0], joined(pages), *(use.whole for use in all_uses(screen) if use.reorders))
    for use in one_of_each([use for use in all_uses(screen) if use.narrows]):
        yield no_page_is_empty.on(*use.pages)


def _turn_back(screen: Screen) -> Iterator[Episode]:
    if not _is_ours(screen):
        return
    pages = ways_onward(screen)[0][1]
    before, page = list(pairwise(pages))[:2][-1]
    had = {control.name for control in screen.controls(screen.first)}
    rows_grow = page.table.keys[: len(before.table.rows)] == before.table.keys
    buttons = [
        c for c in screen.controls(page) if c.name not in had and not (c.field or values.integers(c.name) or rows_grow)
    ]
    way = screen.steps_to(page)
    visits = [screen.fresh(*way, click(page, button)) for button in buttons if button.column is None][:3]
    turned = [visit for visit in visits if visit.table.keys != page.table.keys]
    # With numbers or "First" alone, there is no Previous.
    has_next = not ways_onward(screen)[0][0].is_numbered
    only_first = [visit.table.keys for visit in turned] == [screen.first.table.keys]
    yield previous_returns.on(before, *(turned if has_next and not only_first else ()))


PAGINATE = FlowKind("paginate", "A control brings the next rows of the list.", (_turn, _turn_back), writes=False)
