"""Figures that follow from others: what held for all the rows still does after a write."""

import re
from collections.abc import Sequence
from itertools import combinations, compress, permutations

from pytest_pxbench.exploration import values
from pytest_pxbench.flows.law import INTENT, law
from pytest_pxbench.records.table import Table
from pytest_pxbench.records.trace import Visit
from pytest_pxbench.records.view import Text

_MOST_STATES = 5
_LEAST_WITNESSES = 5


def around_the_list(visit: Visit) -> list[Text]:
    return [text for text in visit.view.texts if text.on_a_card or not text.in_row]


def _amounts(table: Table) -> dict[int, list[float]]:
    """Each column in which every row has an amount."""
    # A reading needs three cells to be sure of, and a sum is telling with fewer.
    read = {column: values.readings(table.column(column) * 3) for column in range(table.width)}
    return {
        column: [value for (value,) in ways[0][: len(table.rows)]]
        for column, ways in read.items()
        if ways and len(ways[0]) == 3 * len(table.rows) and len(ways[0][0]) == 1
    }


def _figures(text: str) -> set[float]:
    amounts = re.findall(r"(?:\d{1,3}(?:\s\d{3})+|\d[\d.,]*)[.,]\d\d\b", text)
    return {number for amount in amounts for number in values.numbers(amount)}


def _sums(visit: Visit) -> dict[object, float]:
    """Each sum of a column, or of a column times another, over all rows or those with one value."""
    rows, columns = visit.table.rows, range(visit.table.width)
    amounts = _amounts(visit.table)
    terms: dict[object, list[float]] = {(column,): column_amounts for column, column_amounts in amounts.items()}
    terms |= {(a, b): [x * y for x, y in zip(amounts[a], amounts[b], strict=True)] for a, b in combinations(amounts, 2)}
    states = {
        (c, cell) for c in columns if len(set(visit.table.column(c))) <= _MOST_STATES for cell in visit.table.column(c)
    }
    chosen: dict[object, list[bool]] = {"all": [True] * len(rows)}
    chosen |= {
        (c, cell, way): [(row.cell(c) == cell) == way for row in rows]
        for c, cell in sorted(states)
        for way in (True, False)
    }
    parts = [part for part in chosen if part == "all" or sum(chosen[part]) > 2]
    return {(t, s): round(sum(compress(terms[t], chosen[s])), 2) for t in terms for s in parts}


@law(INTENT)
def a_sum_stays_the_sum(before: Visit, after: Visit) -> str | None:
    """A figure that is the sum of a column is still its sum after a change."""
    if before.is_cut_short or len(before.table.rows) < 2 or not before.table.lacking_in(after.table):
        return None
    was, now = _sums(before), _sums(after)
    texts = {text.text for text in around_the_list(after)}
    shown = {figure for text in texts for figure in _figures(text)}
    for text in (text.text for text in around_the_list(before) if text.text in texts):
        # A round figure may be a sum by chance, or a budget. A price that was paid in full now has a balance.
        formulas = [formula for formula, total in was.items() if total in _figures(text) and total % 50]
        if formulas and all(f in now and shown.isdisjoint((now[f], round(was[f] - now[f], 2))) for f in formulas):
            return f"“{text}” was the sum of a column, which is now {now[formulas[0]]:.2f}."
    return None


def _rates(totals: Sequence[float], factors: Sequence[float], groups: Sequence[str]) -> dict[str, float]:
    """What each group's rows pay for one unit. Empty unless they all agree, and enough of them differ to show it."""
    rates: dict[str, float] = {}
    for total, factor, group in zip(totals, factors, groups, strict=True):
        if not (factor and total) or abs(rates.setdefault(group, total / factor) * factor - total) > 0.005:
            return {}
    return rates if len(set(zip(groups, factors, strict=True))) - len(rates) >= _LEAST_WITNESSES else {}


@law(INTENT, "blocker")
def a_product_follows(before: Visit, after: Visit) -> str | None:
    """A column that is a quantity times a price in every row changes with the quantity."""
    gone, come = before.table.lacking_in(after.table), after.table.lacking_in(before.table)
    if len(gone) != 1 or len(come) != 1 or len(before.table.rows) != len(after.table.rows):
        return None
    (old,), (new,), amounts = gone, come, _amounts(before.table)
    for total, factor in permutations(amounts, 2):
        if old.cell(total) != new.cell(total) or values.same(old.cell(factor), new.cell(factor)):
            continue
        # The price is in a column, or goes by one, such as the room.
        for by in (n for n in range(before.table.width) if n not in (total, factor) and old.cell(n) == new.cell(n)):
            rate = _rates(amounts[total], amounts[factor], before.table.column(by)).get(old.cell(by), 1)
            if rate > 1 and all(amount % 1 == 0 for amount in amounts[factor]):
                return f"“{old.cell(factor)}” has become “{new.cell(factor)}”, and “{old.cell(total)}” stays."
    return None
