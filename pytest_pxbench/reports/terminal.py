"""Results as the terminal shows them."""

import io
import textwrap
from collections.abc import Iterable, Iterator, Sequence

from rich import box
from rich.console import Console, RenderableType
from rich.padding import Padding
from rich.table import Table
from rich.text import Text

from pytest_pxbench.records.cases import Category
from pytest_pxbench.records.noise import Comparison
from pytest_pxbench.records.summary import Cell, Summary, Survey
from pytest_pxbench.reports import survey, wording
from pytest_pxbench.reports.highlights import highlights
from pytest_pxbench.text import printable

_COMPARISONS, _FINDINGS = 15, 25
_TINTS = {"blocker": "red", "major": "yellow", "minor": ""}


def as_text(parts: Iterable[RenderableType], *, width: int, colour: bool) -> str:
    out = io.StringIO()
    console = Console(file=out, width=width, force_terminal=colour, color_system="standard" if colour else None)
    for part in parts:
        console.print(plain(part) if isinstance(part, str) else part, soft_wrap=isinstance(part, str))
    return "".join(f"{line.rstrip()}\n" for line in out.getvalue().splitlines())


def plain(text: str, style: str = "") -> Text:
    return Text(printable(text), style=style)


def indented(text: str) -> Padding:
    return Padding(plain(text), (0, 0, 0, 2), expand=False)


def table(heads: Sequence[str], rows: Iterable[Sequence[str]]) -> Table:
    made = Table(box=box.SIMPLE_HEAD, pad_edge=False)
    for head in heads:
        made.add_column(plain(head), overflow="fold")
    for row in rows:
        made.add_row(*map(plain, row))
    return made


def closing(summary: Summary) -> Iterator[RenderableType]:
    if summary.survey:
        yield from _survey(summary.survey)
    for scenario, cells in wording.scenarios(summary):
        if not summary.findings_only:
            yield _scores(scenario, cells)
        for title, lines in highlights(cells, losses=not summary.findings_only).items():
            yield plain(title, "bold")
            # Lines to paste into a file must not be broken.
            yield from (textwrap.indent(line, "  ") if "\n    " in line else indented(line) for line in lines)
        yield from (plain(note, "dim") for note in wording.notes(cells) if not summary.findings_only)
    if summary.comparisons:
        yield plain("Comparisons", "bold")
        yield from (indented(wording.verdict(comparison)) for comparison in summary.comparisons[:_COMPARISONS])
        if len(summary.comparisons) > _COMPARISONS:
            yield indented("For the rest, give this run to `pxbench compare`.")
    if summary.gates:
        yield plain("Gates", "bold")
        for gate in summary.gates:
            yield indented(f"{'Holds' if gate.passed else 'Fails'}: {gate.id}. {gate.message}")
            yield from (indented(f"- {line}") for line in wording.new_findings(gate))
    if summary.gate_warning:
        yield Text(summary.gate_warning, style="bold yellow")
    yield from wording.costs(summary)


def _survey(found: Survey) -> Iterator[RenderableType]:
    for severity, entries in survey.by_severity(found).items():
        yield plain(f"{severity.capitalize()} ({len(entries)})", f"bold {_TINTS[severity]}")
        for entry in entries[:_FINDINGS]:
            yield indented(f"- {entry.title}")
            said = [*survey.details(entry), ("See", entry.first.screenshot)] if severity != "minor" else []
            yield from (Padding(plain(f"{k}: {v}", "dim"), (0, 0, 0, 4), expand=False) for k, v in said if v)
        if len(entries) > _FINDINGS:
            yield indented(f"and {len(entries) - _FINDINGS} more, in the report")
    if found.not_checked:
        yield plain("Not checked", "bold")
        yield from (indented(line) for line in survey.not_checked(found))
    yield plain(f"{survey.headline(found).capitalize()}. {survey.checked(found)}", "bold")


def comparisons(found: Sequence[Comparison]) -> Iterator[RenderableType]:
    for each in found:
        yield plain(wording.verdict(each), "bold")
        for title, changes in (("Category", each.categories), ("Item", each.items)):
            rows = ([c.name, wording.figure(c.first), wording.figure(c.second), "\n".join(c.evidence)] for c in changes)
            if changes:
                columns = 4 if changes[0].evidence else 3
                yield table([title, each.first, each.second, "Evidence"][:columns], (row[:columns] for row in rows))


def _scores(scenario: str, cells: tuple[Cell, ...]) -> Table:
    made = Table(box=box.SIMPLE_HEAD, pad_edge=False)
    made.add_column(Text(scenario), no_wrap=True)
    for cell in cells:
        made.add_column(Text(cell.label), justify="right", overflow="fold")
    for number, (name, values) in enumerate(wording.cell_rows(cells).items()):
        if number == len(Category):
            made.add_section()
        shown = map(_tinted if number < len(Category) or name == wording.COMPOSITE else plain, values)
        made.add_row(name, *shown, style="bold" if name == wording.COMPOSITE else None)
    return made


def _tinted(shown: str) -> Text:
    if not shown[:1].isdigit():
        return Text(shown, style="dim" if shown == "–" else "red")
    return Text(shown, style="green" if float(shown) >= 0.9 else "yellow" if float(shown) >= 0.5 else "red")
