"""The closing table, and what a person should look at."""

import io
from collections.abc import Iterator
from itertools import groupby

from rich import box
from rich.console import Console
from rich.padding import Padding
from rich.table import Table
from rich.text import Text

from pytest_pxbench.records.cases import Category, State
from pytest_pxbench.records.summary import Cell, Summary
from pytest_pxbench.reports import words
from pytest_pxbench.text import clip, printable, redact

_LISTED = 5
"""Lines of each kind for one build. The report has them all."""


def closing_text(summary: Summary, *, width: int, colour: bool) -> str:
    out = io.StringIO()
    console = Console(file=out, width=width, force_terminal=colour, color_system="standard" if colour else None)
    for scenario, grouped in groupby(summary.cells, key=lambda cell: cell.scenario):
        cells = tuple(grouped)
        console.print(_table(scenario, cells))
        sections = {"Not measured": _errors(cells), "Flags": _flags(cells), "Lost points": _losses(cells)}
        for title, lines in sections.items():
            for number, line in enumerate(lines):
                if not number:
                    console.print(Text(title, style="bold"))
                console.print(Padding(Text(printable(redact(line))), (0, 0, 0, 2), expand=False))
        for note in cells[0].notes:
            console.print(Text(note, style="dim"))
    for who, usage in (("Agents", summary.agent_usage), ("Judges", summary.judge_usage)):
        if usage.turns:
            console.print(Text(f"{who} cost {words.spending(usage)}."))
    return "".join(f"{line.rstrip()}\n" for line in out.getvalue().splitlines())


def _table(scenario: str, cells: tuple[Cell, ...]) -> Table:
    table = Table(box=box.SIMPLE_HEAD, pad_edge=False)
    table.add_column(Text(scenario), no_wrap=True)
    for cell in cells:
        table.add_column(Text(cell.label), justify="right", overflow="fold")
    for category in Category:
        table.add_row(category.label, *(_tinted(words.category(cell.builds, category)) for cell in cells))
    table.add_section()
    table.add_row("Composite", *(_tinted(words.composite(cell.mean, cell.bounds)) for cell in cells), style="bold")
    if any(len(cell.builds) > 1 for cell in cells):
        table.add_row("By epoch", *(" ".join(words.figure(b.composite) for b in cell.builds) for cell in cells))
    attempted = [words.figure(cell.attempted_mean) if cell.mean is not None else "" for cell in cells]
    if any(cell.attempted_mean not in (None, cell.mean) for cell in cells):
        table.add_row("Of what was attempted", *attempted)
    table.add_row("Scope", *(cell.scope for cell in cells))
    attempts = [words.attempt_rows(cell.builds, public_host=cell.public_host) for cell in cells]
    for name in max(attempts, key=len):
        table.add_row(name, *(rows.get(name, "") for rows in attempts))
    return table


def _tinted(shown: str) -> Text:
    if not shown[:1].isdigit():
        return Text(shown, style="dim" if shown == "–" else "red")
    return Text(shown, style="green" if float(shown) >= 0.9 else "yellow" if float(shown) >= 0.5 else "red")


def _errors(cells: tuple[Cell, ...]) -> Iterator[str]:
    for name, build in words.named_builds(cells):
        by_cause: dict[str, list[str]] = {}
        for item in build.items:
            if item.state is State.ERROR:
                by_cause.setdefault(words.reason(item), []).append(item.id)
        for cause, ids in list(by_cause.items())[:_LISTED]:
            yield f"{name}, {ids[0] if len(ids) == 1 else f'{len(ids)} items'}: {clip(cause, 700)}"


def _flags(cells: tuple[Cell, ...]) -> Iterator[str]:
    for name, build in words.named_builds(cells):
        yield from (f"⚑ {name}: {clip(flag.message, 300)}" for flag in build.flags)
        for item in build.items:
            for flag in item.flags:
                yield f"⚑ {name}, {item.id}, published as {item.shown}. {flag.kind}: {clip(flag.message, 300)}"


def _losses(cells: tuple[Cell, ...]) -> Iterator[str]:
    for name, build in words.named_builds(cells):
        by_cause: dict[tuple[str, str], list[str]] = {}
        for item in sorted(build.items, key=lambda item: item.points or 0):
            if item.points is not None and item.points < 1:
                cause = words.reason(item).partition("\n")[0]
                by_cause.setdefault((item.shown, cause), []).append(item.id)
        for (shown, cause), ids in list(by_cause.items())[:_LISTED]:
            yield f"{name}, {ids[0] if len(ids) == 1 else f'{len(ids)} items'} ({shown}): {clip(cause, 200)}"
        if len(by_cause) > _LISTED:
            yield f"{name}: and {len(by_cause) - _LISTED} more, in the report"
