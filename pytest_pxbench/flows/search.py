"""Searching: typing a row's word leaves the rows that have it."""

import re
from collections.abc import Iterator

from pytest_pxbench.exploration import values
from pytest_pxbench.exploration.screens.list_controls import Use, first_word, is_a_bound, uses
from pytest_pxbench.exploration.screens.paging import joined, pages_from
from pytest_pxbench.exploration.screens.screen import Screen, said
from pytest_pxbench.flows import breaches, every_read
from pytest_pxbench.flows.kind import FlowKind
from pytest_pxbench.flows.law import INTENT, PATHWAY, RESILIENCE, law, listed
from pytest_pxbench.records.steps import MEND, Step
from pytest_pxbench.records.table import Row
from pytest_pxbench.records.trace import Episode, Visit

NONSENSE = "zqxjk"
_SYMBOLS = ("&", "#", "%(*'[\\")
_MOST_ODD_ROWS = 3


def _missed(text: str, column: str, whole: Visit, found: Visit) -> str | None:
    # The first result may be opened, and then show more.
    rows = [
        row for row in whole.table.lacking_in(found.table) if not any(row.label in r.lines for r in found.table.rows)
    ]
    missed = [row for row in rows if values.plain(row.cell(int(column))).startswith(values.plain(text))]
    return (
        breaches.missing(missed, f"A search for “{text}” does not find {listed(missed)}.")
        if missed and not found.is_cut_short
        else None
    )


@law(INTENT)
def a_rows_own_text_finds_it(text: str, column: str, whole: Visit, found: Visit) -> str | None:
    """A row is found by its own text, on whichever page it is, in any letter case and with a space after it."""
    return _missed(text, column, whole, found)


@law(RESILIENCE)
def odd_text_finds_its_row(text: str, column: str, whole: Visit, found: Visit) -> str | None:
    """A row with symbols or accents in it is found by its own text too."""
    return _missed(text, column, whole, found)


@law(RESILIENCE)
def text_after_a_symbol_counts(text: str, without: Visit, found: Visit) -> str | None:
    """All that is typed is searched for, after & or # too."""
    if without.table.rows or not found.table.rows:
        return None
    return breaches.unwanted(
        found.table.rows,
        f"A search for “{text}” ignores what follows the symbol, and finds {listed(found.table.rows)}.",
    )


@law(PATHWAY, "minor")
def no_match_says_so(ready: Visit, found: Visit) -> str | None:
    """A search that finds nothing says so."""
    return (
        None
        if found.table.rows or said(ready, found)
        else breaches.silence(ready, found, "Nothing is found, and nothing says so.")
    )


@law(INTENT)
def clearing_restores(first: Visit, cleared: Visit) -> str | None:
    """Emptying the search brings all rows back."""
    return (
        None
        if set(first.table.keys) <= set(cleared.table.keys)
        else breaches.other_rows(first, cleared, "The search is empty, and rows are still left out.")
    )


def _searches(screen: Screen) -> list[Use]:
    return [use for use in uses(screen) if use.is_typed and use.narrows and not is_a_bound(use.control)]


def _search(screen: Screen, use: Use, text: str) -> Visit:
    return joined(list(pages_from(screen, screen.fresh(*use.typing(text)))))


def _find_rows(screen: Screen) -> Iterator[Episode]:
    for use in _searches(screen):
        column, whole, word = use.column or 0, use.baseline, use.label
        yield a_rows_own_text_finds_it.on(word, str(column), whole, use.whole)
        last = first_word(whole.table.rows[-1].cell(column))
        for text in filter(None, dict.fromkeys([last, word.lower(), word.title().swapcase(), f"{word} "])):
            if text != word and len(text.strip()) == len(text.strip().casefold()):
                yield a_rows_own_text_finds_it.on(text, str(column), whole, _search(screen, use, text))
        yield from _find_odd_rows(screen, use, column)


def _find_odd_rows(screen: Screen, use: Use, column: int) -> Iterator[Episode]:
    def text(row: Row) -> str:
        return row.cell(column).partition("\n")[0]

    rows = [row for row in use.baseline.table.rows if 0 < len(text(row)) <= 60 and "…" not in text(row)]
    plain = next((row for row in rows if re.fullmatch(r"[A-Za-z]+( [A-Za-z]+)+", text(row))), None)
    # A cell may join fields that are searched one by one, and then only its first word is sure to be found.
    takes_lines = bool(plain and plain.key in _search(screen, use, text(plain)).table.keys)
    odd: dict[str, str] = {}
    for row in rows:
        typed = text(row) if takes_lines else first_word(text(row))
        for symbol in re.findall(r"[^\w\s,·–—-]|[^\x00-\x7f\W]", typed)[:1]:
            odd.setdefault("letter" if symbol.isalpha() else symbol, typed.lower() if symbol.isupper() else typed)
    for typed in list(odd.values())[:_MOST_ODD_ROWS]:
        yield odd_text_finds_its_row.on(typed, str(column), use.baseline, _search(screen, use, typed))


def _find_nothing(screen: Screen) -> Iterator[Episode]:
    for use in _searches(screen):
        yield no_match_says_so.on(screen.first, screen.fresh(*use.typing(NONSENSE)))
        yield clearing_restores.on(screen.first, screen.then(*use.typing("")))
        without = screen.then(*use.typing(f"{use.label} {NONSENSE}"))
        for symbol in _SYMBOLS:
            text = f"{use.label}{symbol}{NONSENSE}"
            found = screen.then(*use.typing(text))
            if not (found.effect.exceptions or found.effect.failures()):
                yield text_after_a_symbol_counts.on(text, without, found)


def _answer_late(screen: Screen) -> Iterator[Episode]:
    for use in _searches(screen):
        screen.fresh()
        if screen.then(Step(action="delay"), *use.typing(NONSENSE)).effect.met_a_fault:
            yield every_read.the_last_request_wins.on(use.pages[0], screen.then(*use.steps, MEND))


SEARCH = FlowKind(
    "search",
    "Typing a row's word leaves the rows that have it.",
    (*every_read.exercises_for(_searches), _find_rows, _find_nothing, _answer_late),
    writes=False,
    may_be=lambda control: bool(control.field and control.field.type in ("text", "search")),
)
