"""Exporting: a download that holds the list."""

import csv
import io
import re
from collections.abc import Iterator
from math import isclose

from pytest_pxbench.assertions import content
from pytest_pxbench.assertions.calls import that
from pytest_pxbench.exploration import values
from pytest_pxbench.exploration.screens.list_controls import Offer, narrowing, offers
from pytest_pxbench.exploration.screens.paging import whole_list
from pytest_pxbench.exploration.screens.screen import Screen
from pytest_pxbench.exploration.words import EVERYTHING
from pytest_pxbench.flows.breaches import Breach
from pytest_pxbench.flows.kind import FlowKind
from pytest_pxbench.flows.law import INTENT, RESILIENCE, law, listed, seen
from pytest_pxbench.records.findings import Assertion
from pytest_pxbench.records.table import Row
from pytest_pxbench.records.trace import Episode, Visit

Records = list[list[str]]


def separator_of(text: str) -> str:
    return max(",;\t", key=text.partition("\n")[0].count)


def records_in(visit: Visit) -> Records:
    """The header and the rows of the CSV file that a step saved. Nothing for any other file."""
    for file in visit.effect.downloads:
        if file.is_whole and file.name.lower().endswith((".csv", ".tsv")) and "\0" not in file.text:
            lines = io.StringIO(re.sub(r"^sep=.\r?\n", "", file.text), newline=None)
            try:
                return [record for record in csv.reader(lines, delimiter=separator_of(file.text)) if any(record)]
            except csv.Error:
                return []
    return []


def has_rows(count: int) -> Assertion:
    """One more may be a total."""
    return that(content.file_has_rows, count, count + 1)


def _words(text: str) -> set[str]:
    return set(
        "".join(
            letter if letter.isalnum() and letter.isascii() else " " * letter.isascii() for letter in text.lower()
        ).split()
    )


def record_of(row: Row, records: Records) -> list[str] | None:
    """By words, since a file may split what a cell joins, or be in another encoding."""
    label, every = _words(row.label), _words(" ".join(row.cells))
    fitting = [record for record in records if label and label <= _words(" ".join(record))]
    return max(fitting, key=lambda record: len(every & _words(" ".join(record))), default=None)


def is_of(records: Records, listing: Visit) -> bool:
    return (
        sum(record_of(row, records) is not None for row in listing.table.rows[:10])
        >= min(3, len(listing.table.rows))
        > 0
    )


@law(RESILIENCE)
def it_parses(saved: Visit) -> str | None:
    """Every row of the file has the header's columns, whatever commas, quotes and line breaks its text holds."""
    header, *records = records_in(saved) or [[]]
    odd = [record for record in records if len(record) != len(header)]
    if len(header) < 2 or not odd or (odd == records[-1:] and len(odd[0]) < len(header)):
        return None
    return Breach(
        f"The header has {len(header)} columns, and the row “{' | '.join(odd[0])[:120]}” has {len(odd[0])}.",
        that(content.file_parses),
    )


@law(INTENT)
def it_holds_the_rows(listing: Visit, saved: Visit) -> str | None:
    """The file holds every row of the list, from all its pages."""
    records = records_in(saved)
    missing = [row for row in listing.table.rows if _words(row.label) and record_of(row, records) is None]
    if missing and len(records) - 1 < len(listing.table.rows) and is_of(records, listing):
        return Breach(f"The file lacks {listed(missing)}.", has_rows(len(listing.table.rows)))
    return None


@law(INTENT)
def it_follows_the_filter(choice: str, whole: Visit, narrowed: Visit, saved: Visit) -> str | None:
    """With a filter set, the file holds the rows that the list shows."""
    records, rows = records_in(saved)[1:], len(narrowed.table.rows)
    extra = [row for row in whole.table.lacking_in(narrowed.table) if record_of(row, records)]
    if extra and len(records) > rows + 1 and not narrowed.is_cut_short:
        return Breach(f"With “{choice}” set the list has {rows} rows, and the file has {len(records)}.", has_rows(rows))
    return None


@law(INTENT)
def it_holds_their_values(listing: Visit, saved: Visit) -> str | None:
    """A column of the file says what the list's column says."""
    records = records_in(saved)
    pairs = [(row, record) for row in listing.table.rows if (record := record_of(row, records))]
    pairs = [
        (row, record)
        for row, record in pairs
        if len(record) == len(records[0]) and listing.table.holding(row.label) == [row]
    ]
    for column, name in enumerate(listing.table.headers if len(pairs) > 2 else ()):
        places = [n for n, heading in enumerate(records[0]) if _words(heading) and _words(heading) == _words(name)]
        for row, record in pairs if places else ():
            if problem := _differs(row.cell(column), record[places[0]]) or _is_misplaced(
                row, column, record[places[0]]
            ):
                return f"For {row}, “{name}” is {problem}."
    return None


def _is_misplaced(row: Row, column: int, field: str) -> str | None:
    others = [cell for cell in row.cells if cell != row.cell(column) and re.search(r"[^\W\d]{3}", cell)]
    return (
        f"“{field}” in the file, which is another column's"
        if field in others and field not in row.cell(column)
        else None
    )


def _differs(cell: str, field: str) -> str | None:
    shown, saved = values.days(cell), values.days(field)
    if shown and saved:
        return None if shown & saved else f"{cell} in the list and {field} in the file"
    if "\n" in cell or shown or saved or not (amounts := values.numbers(cell)):
        return None
    # A file may be more exact than the list, or count in cents.
    exact = values.numbers(field)
    is_alike = any(
        abs(a - b) < (0.51 if a == int(a) else 0.051) or isclose(b, a * 100) or isclose(a, b * 100)
        for a in amounts
        for b in exact
    )
    is_lost = not field.strip() and cell.strip() == "0"
    return (
        f"{cell} in the list and “{field}” in the file"
        if is_lost or (exact and not is_alike and not re.search(r"[^\W\d]", cell))
        else None
    )


def downloads(screen: Screen, *, ours: bool = True) -> list[Offer]:
    return [offer for offer in offers(screen, ours=ours) if offer.result.effect.downloads]


def _export(screen: Screen) -> Iterator[Episode]:
    for offer in downloads(screen):
        saved, whole = offer.result, whole_list(screen)
        # A template for importing is a download too.
        if len(records := records_in(saved)) and not is_of(records, whole):
            continue
        yield seen(saved)
        yield it_parses.on(saved)
        yield it_holds_the_rows.on(whole, saved)
        yield it_holds_their_values.on(whole, saved)
        for use in narrowing(screen) if records and not EVERYTHING.search(offer.control.name) else ():
            saved = screen.fresh(*use.steps, *offer.steps)
            yield it_follows_the_filter.on(use.label, whole, use.whole, saved)
            yield it_holds_the_rows.on(use.whole, saved)


EXPORT = FlowKind("export", "A control saves the list as a file.", (_export,), writes=False)
