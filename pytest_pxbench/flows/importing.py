"""Importing: an upload adds rows."""

import csv
import io
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from pytest_pxbench.assertions import content
from pytest_pxbench.assertions.calls import that
from pytest_pxbench.exploration import gestures, values
from pytest_pxbench.exploration.screens.changes import Change, conclude
from pytest_pxbench.exploration.screens.list_controls import Offer, offers
from pytest_pxbench.exploration.screens.paging import whole_list
from pytest_pxbench.exploration.screens.screen import Screen, click, said
from pytest_pxbench.exploration.screens.variations import WORDS
from pytest_pxbench.exploration.words import CANCELS
from pytest_pxbench.flows import breaches, every_write
from pytest_pxbench.flows.breaches import Breach
from pytest_pxbench.flows.export import Records, downloads, records_in, separator_of
from pytest_pxbench.flows.kind import FlowKind
from pytest_pxbench.flows.law import INTENT, PATHWAY, RESILIENCE, law, listed, seen
from pytest_pxbench.records.trace import Episode, Visit

_NAMES = WORDS[:3]
_MOST_CONFIRMATIONS = 3


def _absent(names: Sequence[str], after: Visit) -> list[str]:
    return [f"“{name}”" for name in names if not after.table.holding(name)]


@law(INTENT, "blocker")
def each_row_arrives_once(before: Visit, after: Visit) -> str | None:
    """Each row of the file is added once, and the rows that were there stay."""
    if after.is_cut_short:
        return None
    if absent := _absent(_NAMES, after):
        return Breach(
            f"Of a file with {len(_NAMES)} like rows, {listed(absent)} was not added.",
            that(content.shows, absent[0].strip("“”")),
        )
    growth = len(after.table.rows) - len(before.table.rows)
    return f"A file with {len(_NAMES)} rows added {growth}." if growth > len(_NAMES) else None


@law(INTENT)
def its_values_arrive(number: str, after: Visit) -> str | None:
    """A number with decimals keeps them."""
    amounts = values.numbers(number)
    shown = {value for row in after.table.holding(_NAMES[0]) for line in row.lines for value in values.numbers(line)}
    wrong = [value for value in shown for amount in amounts if value in (int(amount), round(amount * 100))]
    return f"The file says {number}, and the list shows {wrong[0]:g}." if wrong and not shown & amounts else None


@law(RESILIENCE)
def it_reads_files_as_they_are_saved(what: str, name: str, after: Visit, answer: Visit) -> str | None:
    """A file with a byte order mark, CRLF line ends or a quoted separator imports as a plain one does."""
    if after.is_cut_short or not _absent([name], after):
        return None
    return Breach(f"Of a file with {what}, “{name}” was not added as it stands.", that(content.shows, name), at=after)


@law(PATHWAY)
def a_bad_row_is_not_dropped_in_silence(ready: Visit, good: Visit, after: Visit, answer: Visit) -> str | None:
    """Where one row of a file is not taken, the user is told."""
    absent = _absent(_NAMES, after)
    if not absent or set(map(values.shape, said(ready, answer))) - set(map(values.shape, said(ready, good))):
        return None
    counts = [number for text in said(ready, answer) for number in values.integers(text)]
    is_counted = len(absent) in counts
    return (
        None
        if is_counted
        else breaches.silence(ready, answer, f"{listed(absent)} was left out for a bad value, and nothing says so.")
    )


@dataclass(frozen=True)
class _Sample:
    """Rows like those that the app has, under new names."""

    header: list[str]
    rows: Records
    name_column: int
    separator: str

    def text(self, rows: Records | None = None, ending: str = "\n") -> str:
        csv.writer(file := io.StringIO(), delimiter=self.separator, lineterminator=ending).writerows(
            [self.header, *(rows or self.rows)]
        )
        return file.getvalue()

    def with_cell(self, row: int, column: int, value: str) -> Records:
        return [
            [value if (r, c) == (row, column) else cell for c, cell in enumerate(each)]
            for r, each in enumerate(self.rows)
        ]


def _sample(header: list[str], records: Records, separator: str) -> _Sample | None:
    records = [record for record in records if len(record) == len(header)]
    columns = list(zip(*records, strict=True))
    wordy = [
        n for n, cells in enumerate(columns) if all(re.match(r"[^\W\d]{2}[^@\d]*( |$)", cell) for cell in cells[:5])
    ]
    if not wordy:
        return None
    name = max(wordy, key=lambda n: len(set(columns[n])))
    plain = min(records, key=lambda record: (len(re.findall(r"[^\w .,:@-]", "".join(record))), record.count("")))
    rows = []
    for number, word in enumerate(_NAMES):
        # Ids and addresses may have to be unique.
        unique = [n for n, cells in enumerate(columns) if len(set(cells)) == len(cells) and not values.days(cells[0])]
        row = [_another(cell, number) if n in unique else cell for n, cell in enumerate(plain)]
        rows.append([word if n == name else cell for n, cell in enumerate(row)])
    return _Sample(header, rows, name, separator)


def _another(cell: str, number: int) -> str:
    if "@" in cell:
        return f"new{number}.{cell}"
    return (
        re.sub(r"\d+$", lambda digits: str(int(digits[0]) + 900 + number).zfill(len(digits[0])), cell)
        if re.fullmatch(r"[\w-]*\d", cell)
        else cell
    )


def _samples(screen: Screen) -> Iterator[_Sample]:
    """From the app's own export or template, and else from the list as it shows."""
    for offer in (*downloads(screen), *downloads(screen, ours=False)):
        header, *records = records_in(offer.result) or [[]]
        if records and (sample := _sample(header, records, separator_of(offer.result.effect.downloads[0].text))):
            yield sample
    table = whole_list(screen).table
    kept = [n for n, heading in enumerate(table.headers) if heading and len(set(table.column(n))) > 1]
    records = [[re.sub(r"^[$£€] ?| ?[$£€]$", "", row.cell(n).partition("\n")[0]) for n in kept] for row in table.rows]
    header = [re.sub(r"\W+$", "", table.headers[n]) for n in kept]
    yield from filter(None, (_sample(header, records, separator) for separator in ",;" if kept and records))


def _upload(screen: Screen, offer: Offer, text: str) -> tuple[Visit, Change]:
    """Give the file, and go through whatever preview follows."""
    ready = screen.fresh(*offer.steps[:-1])
    visit, pressed = screen.then(offer.steps[-1].model_copy(update={"value": text})), set[str]()
    for _ in range(_MOST_CONFIRMATIONS):
        shown = [
            c for c in gestures.revealed(ready.view, visit.view) if c in screen.controls(visit) and c.role == "button"
        ]
        is_done = visit.effect.writes and visit.table.key == screen.first.table.key and not visit.view.is_covered
        own = next((c for c in visit.view.controls if c.literal == offer.control.literal), None)
        near = [c for c in visit.view.controls if own and c.group == own.group and c.role == "button" and not c.field]
        buttons = [
            c for c in (*shown, *near) if c.name not in pressed and not c.disabled and not CANCELS.search(c.name)
        ]
        if is_done or not buttons or visit.table.holding(_NAMES[0]):
            break
        button = min(buttons, key=lambda control: not control.submits)
        pressed.add(button.name)
        visit = screen.then(click(visit, button))
    return ready, conclude(screen, whole_list(screen), visit)


def _import(screen: Screen) -> Iterator[Episode]:
    for offer in [offer for offer in offers(screen) if offer.steps[-1].action == "upload"][:1]:
        for sample in _samples(screen):
            ready, change = _upload(screen, offer, sample.text())
            if len(_absent(_NAMES, change.after)) < len(_NAMES):
                yield seen(change.at_once)
                yield each_row_arrives_once.on(change.before, change.after)
                yield from every_write.after_writing(change)
                if not _absent(_NAMES, change.after):
                    yield from _vary(screen, offer, sample, ready, change)
                    yield from _on_a_poor_server(screen, change)
                break


def _on_a_poor_server(screen: Screen, good: Change) -> Iterator[Episode]:
    steps = screen.steps_to(good.at_once)
    yield from every_write.pressed_twice(screen, steps, good)
    if good.at_once.effect.writes_as("data"):
        ready = screen.fresh(*steps[:-1])
        yield every_write.a_failure_is_told.on(ready, good.at_once, *every_write.fail(screen, steps[-1]))


def _vary(screen: Screen, offer: Offer, sample: _Sample, ready: Visit, good: Change) -> Iterator[Episode]:
    quoted = f'{_NAMES[0]}{sample.separator} "Öl"'
    for what, name, text in (
        ("a byte order mark", _NAMES[0], "\ufeff" + sample.text()),
        ("CRLF line ends", _NAMES[1], sample.text(ending="\r\n")),
        ("no line break at its end", _NAMES[-1], sample.text().rstrip()),
        (
            "a separator, quotes and an accent in a name",
            quoted,
            sample.text(sample.with_cell(0, sample.name_column, quoted)),
        ),
    ):
        change = _upload(screen, offer, text)[1]
        yield it_reads_files_as_they_are_saved.on(what, name, change.after, change.at_once)
    amounts = [n for n, cell in enumerate(sample.rows[0]) if re.fullmatch(r"\d+([.,]\d\d?)?", cell)]
    for column in [n for n in amounts if re.search(r"[.,]\d*[1-9]", sample.rows[0][n])][:1]:
        yield its_values_arrive.on(sample.rows[0][column], good.after)
    for column in amounts[-1:]:
        change = _upload(screen, offer, sample.text(sample.with_cell(1, column, "many")))[1]
        yield a_bad_row_is_not_dropped_in_silence.on(ready, good.at_once, change.after, change.at_once)


IMPORT = FlowKind(
    "import",
    "The rows of an uploaded file are added to the list.",
    (_import,),
    may_be=lambda control: bool(control.field and control.field.type in ("file", "textarea")),
)
