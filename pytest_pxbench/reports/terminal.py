"""Results as the terminal shows them."""

import io
import shlex
import textwrap
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from pathlib import Path

from rich import box
from rich.console import Console, RenderableType
from rich.padding import Padding
from rich.table import Table
from rich.text import Text

from pytest_pxbench.records.cases import Category
from pytest_pxbench.records.fixes import Fix, Fixes
from pytest_pxbench.records.noise import Comparison
from pytest_pxbench.records.summary import Cell, Summary
from pytest_pxbench.reports import fixes as words
from pytest_pxbench.reports import survey, wording
from pytest_pxbench.reports.highlights import highlights
from pytest_pxbench.text import printable

_COMPARISONS, _FINDINGS = 15, 25
_TINTS = {"blocker": "red", "major": "yellow", "minor": "dim"}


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


def closing(summary: Summary, fixes: Fixes, folder: Path) -> Iterator[RenderableType]:
    """The verdict and what to fix first, and then the figures."""
    if summary.survey:
        yield plain(f"{survey.headline(summary.survey).capitalize()}. {survey.checked(summary.survey)}", "bold")
    for gate in summary.gates:
        yield plain(f"{'Holds' if gate.passed else 'Fails'}: {gate.id}. {gate.message}", "bold")
        yield from (indented(f"- {line}") for line in wording.beside_findings(gate))
    if summary.findings_only:
        yield from _findings(fixes.findings, folder)
    if summary.survey and summary.survey.not_checked:
        yield plain("Not checked", "bold")
        yield from (indented(line) for line in survey.not_checked(summary.survey))
    for scenario, cells in wording.scenarios(summary):
        if not summary.findings_only:
            yield from _verdicts(cells, fixes, folder)
            yield _scores(scenario, cells)
        for title, lines in highlights(cells).items():
            yield plain(title, "bold")
            # Lines to paste into a file must not be broken.
            yield from (textwrap.indent(line, "  ") if "\n    " in line else indented(line) for line in lines)
        yield from (plain(note, "dim") for note in wording.notes(cells) if not summary.findings_only)
    if summary.comparisons:
        yield plain("Comparisons", "bold")
        yield from (indented(wording.verdict(comparison)) for comparison in summary.comparisons[:_COMPARISONS])
        if len(summary.comparisons) > _COMPARISONS:
            yield indented("For the rest, give this run to `pxbench compare`.")
    if summary.gate_warning:
        yield Text(summary.gate_warning, style="bold yellow")
    yield from wording.costs(summary)


def all_findings(fixes: Fixes, folder: Path) -> Iterator[RenderableType]:
    for build, own in groupby(fixes.findings, key=lambda fix: fix.build.rpartition("/")[0]):
        yield plain(build, "bold")
        yield from (part for number, fix in enumerate(own, 1) for part in _finding(number, fix, folder, whole=True))
    if not fixes.complete:
        yield "Some items were not measured, so there may be more."
    elif not fixes.findings:
        yield f"{folder} has no finding."


def _verdicts(cells: Sequence[Cell], fixes: Fixes, folder: Path) -> Iterator[RenderableType]:
    for cell in cells:
        yield plain(wording.result(cell), "bold")
        if own := words.of_cell(fixes, cell.scenario, cell.label):
            yield indented("Fix first:")
        for number, fix in enumerate(own[: words.FIRST], 1):
            yield from _finding(number, fix, folder, whole=False)
        yield from _more(len(own) - words.FIRST, folder)


def _findings(fixes: Sequence[Fix], folder: Path) -> Iterator[RenderableType]:
    for number, fix in enumerate(fixes[:_FINDINGS], 1):
        yield from _finding(number, fix, folder, whole=fix.severity != "minor" or fix.fails_the_gate is not None)
    yield from _more(len(fixes) - _FINDINGS, folder)


def _more(count: int, folder: Path) -> Iterator[RenderableType]:
    if count > 0:
        yield f"  And {count} more: {shlex.join(['pxbench', 'findings', str(folder)])}"


def _finding(number: int, fix: Fix, folder: Path, *, whole: bool) -> Iterator[RenderableType]:
    stake = plain(f" ({words.stake(fix)}; {fix.items[0]})", _TINTS[fix.severity])
    yield Padding(plain(f"{number}. {words.title(fix)}") + stake, (0, 0, 0, 2), expand=False)
    said = {
        "Also": "; ".join(fix.also[:3]),
        "Expected": fix.expected.partition("\n")[0],
        "Steps": survey.way(fix.steps),
    }
    for label, text in said.items() if whole else ():
        if text:
            yield Padding(plain(f"{label}: {text}", "dim"), (0, 0, 0, 5), expand=False)
    # These are to be pasted or clicked, so they are not wrapped.
    if fix.location:
        yield f"     Where: {words.place(fix)}"
    if whole and fix.screenshot:
        yield f"     See: {folder / fix.screenshot}"
    if fix.command:
        yield f"     Again: {fix.command}" + (
            "" if folder.parent == Path("reports") else f" --run={shlex.quote(str(folder))}"
        )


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
