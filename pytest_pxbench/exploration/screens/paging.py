"""Turning the pages of a screen's list."""

from collections.abc import Iterator
from dataclasses import dataclass

from pytest_pxbench.exploration import values
from pytest_pxbench.exploration.screens.screen import Screen, click, once_a_screen
from pytest_pxbench.records.steps import SCROLL, Step
from pytest_pxbench.records.table import Row
from pytest_pxbench.records.trace import Visit
from pytest_pxbench.records.view import Control, without_digits

MOST_PAGES = 15
_MOST_CANDIDATES = 6
_SCROLLS_FROM = 10


@dataclass(frozen=True)
class Pager:
    control: Control | None
    """What leads from the first page to the second. None where scrolling does."""

    @property
    def is_numbered(self) -> bool:
        return bool(self.control and self.control.name.split()[-1:] == ["2"])

    def step(self, page: Visit, number: int) -> Step | None:
        """From the page with that number to the next."""
        if self.control is None:
            return SCROLL
        name = self.control.name
        rows = {row.id for row in page.table.rows}
        alike = [c for c in page.view.controls if without_digits(c.name) == without_digits(name) and c.row not in rows]
        alike = [c for c in alike if not c.disabled and (not self.is_numbered or c.name == f"{name[:-1]}{number + 1}")]
        return click(page, alike[-1]) if alike else None


def could_turn_pages(screen: Screen, visit: Visit) -> list[Control]:
    """Pagers follow their list, or have numbers, or stand beside a Previous that is disabled."""
    controls = visit.view.controls
    below = controls[visit.table.controls_before_end :]
    stuck = {control.siblings for control in controls if control.disabled}
    forms = {control.group for control in controls if control.field and control.field.type in ("text", "textarea")}
    return [
        c
        for c in screen.controls(visit)
        if not (c.field or c.chosen or c.column is not None or (c.submits and c.group in forms))
        and (
            Pager(c).is_numbered
            or ((without_digits(c.name) != "" or not c.name) and (c in below or c.siblings in stuck))
        )
    ]


def is_another_page(before: Visit, after: Visit) -> bool:
    old, rows = before.table.keys, after.table.keys
    if after.effect.writes or after.view.is_covered or not after.table.lacking_in(before.table):
        return False
    # "Archive" and "Last month" bring other rows too, but under another heading, or more than a page of them.
    headings = [
        [values.shape(t.text) for t in each.view.texts if t.kind == "heading" and not t.in_row]
        for each in (before, after)
    ]
    is_turned = len(rows) <= len(old) + 1 and len(set(old) & set(rows)) <= max(1, len(old) // 4)
    return headings[0] == headings[1] and (rows[: len(old)] == old or is_turned)


@once_a_screen
def ways_onward(screen: Screen) -> list[tuple[Pager, list[Visit]]]:
    """Each control that brings another page, with the pages that it leads through. The pager itself comes first."""
    first, found = screen.first, list[tuple[Pager, list[Visit]]]()
    if len(first.table.rows) < 2:
        return []
    candidates = {control.name: Pager(control) for control in could_turn_pages(screen, first)}
    for pager in [*list(candidates.values())[:_MOST_CANDIDATES], Pager(None)]:
        if pager.control or (not found and len(first.table.rows) >= _SCROLLS_FROM):
            pages = list(_walk(screen, pager, screen.fresh()))
            if len(pages) > 1 and is_another_page(first, pages[1]):
                found.append((pager, pages))
    # "Last" leads through two pages only.
    return sorted(found, key=lambda way: (-len(way[1]), way[0].is_numbered))


def pages_from(screen: Screen, visit: Visit) -> Iterator[Visit]:
    """This page, at which the screen stands, and each one after it. Ask `ways_onward` before coming here."""
    ways = ways_onward(screen)
    return _walk(screen, ways[0][0], visit) if ways else iter([visit])


def _walk(screen: Screen, pager: Pager, page: Visit) -> Iterator[Visit]:
    seen = []
    while page.table.keys not in seen:
        seen.append(page.table.keys)
        step = pager.step(page, len(seen)) if page.table.rows else None
        yield page.model_copy(update={"is_cut_short": bool(step) and len(seen) == MOST_PAGES})
        if step is None or len(seen) == MOST_PAGES:
            return
        page = screen.then(step)


def joined(pages: list[Visit]) -> Visit:
    """The first page, with the rows of all. Of a list that grows, each row counts once."""
    rows: tuple[Row, ...] = ()
    for page in pages:
        has_grown = page.table.keys[: len(rows)] == [row.key for row in rows]
        rows = page.table.rows if has_grown else rows + page.table.rows
    table = pages[0].table.model_copy(update={"rows": rows})
    turns = pages[-1].steps[len(pages[0].steps) :]
    return pages[0].model_copy(update={"table": table, "is_cut_short": pages[-1].is_cut_short, "turns": turns})


@once_a_screen
def first_pages(screen: Screen) -> list[Visit]:
    ways = ways_onward(screen)
    return ways[0][1] if ways else [screen.first]


def whole_list(screen: Screen) -> Visit:
    """All the rows that the screen opens with."""
    return joined(first_pages(screen))


def whole_list_now(screen: Screen) -> Visit:
    """All its rows after a reload, on the data as it now is."""
    return joined(list(pages_from(screen, screen.reopen())))
