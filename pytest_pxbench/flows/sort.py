"""Sorting: the same rows in another order."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Any

from pytest_pxbench.assertions import content
from pytest_pxbench.assertions.calls import that
from pytest_pxbench.exploration import values
from pytest_pxbench.exploration.screens.list_controls import Use, uses
from pytest_pxbench.exploration.screens.paging import joined
from pytest_pxbench.exploration.screens.screen import Screen, click
from pytest_pxbench.flows import breaches, every_read
from pytest_pxbench.flows.breaches import Breach
from pytest_pxbench.flows.kind import FlowKind
from pytest_pxbench.flows.law import INTENT, law, listed
from pytest_pxbench.records.table import Table
from pytest_pxbench.records.trace import Episode, Visit

_VARIED = 5
"""A column with fewer values may be in order by chance, or by a rank of its own."""


def _lines(table: Table, column: int) -> list[str]:
    return [line for cell in table.column(column) if re.search(r"\w", line := cell.partition("\n")[0])]


def _alphabetical(cells: Sequence[str]) -> list[str]:
    return [re.sub(r"[\u0300-\u036f]", "", unicodedata.normalize("NFKD", cell.casefold())) for cell in cells]


def _is_in_order(cells: Sequence[str]) -> bool:
    if read := values.readings(cells):
        return any(map(values.is_monotone, read))
    folded = _alphabetical(cells)
    return values.is_monotone(folded) or values.is_monotone([re.sub(r"\W", "", cell) for cell in folded])


def _is_in_code_order(cells: Sequence[str]) -> bool:
    """As text is ordered by a program that was told nothing about it."""
    bare = [re.sub(r"^\W+|(?<=\d)[,.](?=\d{3})", "", cell) for cell in cells]
    return any(
        map(
            values.is_monotone,
            (cells, bare, [re.sub(r"[^\d,.].*", "", cell) for cell in bare if cell[:1].isdigit()] or cells),
        )
    )


def _ranks(table: Table, column: int) -> dict[str, int]:
    """Each row's place in the right order, by its label."""
    rows = [row for row in table.rows if re.search(r"\w", row.cell(column).partition("\n")[0])]
    cells = _lines(table, column)
    keys: Sequence[Any] = read[0] if (read := values.readings(cells)) else _alphabetical(cells)
    order = sorted(set(keys))
    names = [max(row.lines, key=lambda line: (len(table.holding(line)) == 1, line == row.label)) for row in rows]
    return {name: order.index(key) for name, key in zip(names, keys, strict=False) if names.count(name) == 1}


def _disorder(column: int, pages: Sequence[Visit], *, is_named: bool) -> str | None:
    whole, problem = joined(list(pages)), _wrong_order(column, pages, is_named=is_named)
    return problem and Breach(problem, that(content.rows_are_in_order, _ranks(whole.table, column)), at=whole)


def _wrong_order(column: int, pages: Sequence[Visit], *, is_named: bool) -> str | None:
    """Unless the column `is_named` by the control, only a known wrong order counts."""
    cells = _lines(joined(list(pages)).table, column)
    if len(set(cells)) < (2 if is_named else _VARIED) or _is_in_order(cells):
        return None
    start = f"The column runs {listed(dict.fromkeys(cells), 6)}"
    each = [_lines(page.table, column) for page in pages]
    if (
        len(pages) > 1
        and len(set(each[0])) >= _VARIED
        and _is_in_order(each[0])
        and (is_named or all(map(_is_in_order, each)))
    ):
        return (
            f"Each page is in order only by itself: “{each[0][-1]}” is followed by “{each[1][0]}”." if each[1] else None
        )
    if values.readings(cells):
        as_text = _is_in_code_order(cells)
        return (
            f"{start}{', in the order of text' if as_text else ', which is no order'}." if as_text or is_named else None
        )
    if values.is_monotone(cells) and not values.is_monotone([cell.casefold() for cell in cells]):
        return f"Capitals and small letters are sorted apart: it runs from “{cells[0]}” to “{cells[-1]}”."
    if values.is_monotone([cell.casefold() for cell in cells]) and any(cell[0] in "ÁÉÍÓÚÀÈáéíóúàè" for cell in cells):
        return f"Letters with accents are sorted after Z: it runs from “{cells[0]}” to “{cells[-1]}”."
    is_scattered = len(list(groupby(cells))) > len(set(cells)) * 1.5
    return f"{start}, and equal values are apart." if is_named and is_scattered else None


@law(INTENT)
def the_column_is_in_order(column: str, *pages: Visit) -> str | None:
    """The column is in order as numbers, dates or text, as its values are, across pages."""
    table = joined(list(pages[::-1])).table
    if table.groups > 1:
        return None
    if column:
        return _disorder(int(column), pages[::-1], is_named=True)
    columns = [_lines(table, number) for number in range(table.width)]
    if any(len(set(cells)) >= _VARIED and _is_in_order(cells) for cells in columns):
        return None
    return next(filter(None, (_disorder(n, pages[::-1], is_named=False) for n in range(table.width))), None)


@law(INTENT, "blocker")
def no_row_is_lost(whole: Visit, sorted_: Visit) -> str | None:
    """Sorting shows the same rows."""
    lost = whole.table.lacking_in(sorted_.table)
    is_known = not (whole.is_cut_short or sorted_.is_cut_short) and len(sorted_.table.rows) < len(whole.table.rows)
    return breaches.missing(lost, f"Once sorted, the list lacks {listed(lost)}.") if lost and is_known else None


@law(INTENT)
def the_mark_tells_the_direction(once: Visit, twice: Visit) -> str | None:
    """The rows run in the direction that their heading shows."""
    marks = [(each.table.marked_order, each.table.headers) for each in (once, twice)]
    if (
        marks[0] != marks[1]
        and once.table.keys == twice.table.keys
        and once.table.marked_order != twice.table.marked_order
    ):
        return "A second press turns the heading's mark, and leaves the rows as they were."
    for visit in (once, twice):
        if mark := visit.table.marked_order:
            cells = _lines(visit.table, mark[0])
            orders = [reading for reading in values.readings(cells) if values.is_monotone(reading)]
            # "3 days ago" falls as its date rises.
            if (
                not any(re.search(r"[^\W\d]{3}", cell) and not values.days(cell) for cell in cells)
                and len(set(cells)) > 2
                and orders
                and all(values.rises(r) != (mark[1] == "ascending") for r in orders)
            ):
                return f"The heading says {mark[1]}, and the column runs {listed(cells)}."
    return None


def _sorts(screen: Screen) -> list[Use]:
    return [use for use in uses(screen) if use.reorders]


def _sort(screen: Screen) -> Iterator[Episode]:
    for use in _sorts(screen):
        # The first page comes last, since it is the one to show.
        yield the_column_is_in_order.on("" if use.column is None else str(use.column), *use.pages[::-1])
        yield no_row_is_lost.on(use.baseline, use.whole)


def _turn_round(screen: Screen) -> Iterator[Episode]:
    for use in [use for use in _sorts(screen) if use.column is not None][-2:]:
        once = screen.fresh(*use.steps)
        if heading := next((c for c in once.view.controls if c.column == use.column and not c.field), None):
            yield the_mark_tells_the_direction.on(once, screen.then(click(once, heading)))


SORT = FlowKind(
    "sort",
    "The same rows show in another order.",
    (*every_read.exercises_for(_sorts), _sort, _turn_round),
    writes=False,
)
