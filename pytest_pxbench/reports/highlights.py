"""What a person should look at first, in lines of plain text."""

from collections.abc import Iterator

from pytest_pxbench.records.cases import State
from pytest_pxbench.records.runs import ScenarioPlan
from pytest_pxbench.records.summary import Cell
from pytest_pxbench.reports import wording
from pytest_pxbench.scoring.fixes import best_fixes
from pytest_pxbench.text import clip

_LISTED = 5
"""Lines of each kind for one build. The report has them all."""
_MOST = 40


def highlights(cells: tuple[Cell, ...], *, losses: bool = True) -> dict[str, list[str]]:
    lost = [*_losses(cells)] if losses else []
    sections = {"Not measured": [*_errors(cells)], "Flags": [*_flags(cells)], "Lost points": lost}
    more = ["and more, in the report"]
    return {title: lines[:_MOST] + (more if len(lines) > _MOST else []) for title, lines in sections.items() if lines}


def fixes(cells: tuple[Cell, ...], scenario: ScenarioPlan) -> list[str]:
    lines = []
    for cell in cells:
        for gain, item in best_fixes(cell, scenario) if cell.attempted_mean is not None else ():
            cause = clip(wording.reason(item).partition("\n")[0], 240)
            lines.append(f"+{gain:.3f} for {cell.label}, {item.id}: {cause}")
    return lines[:_MOST]


def _errors(cells: tuple[Cell, ...]) -> Iterator[str]:
    for name, build in wording.named_builds(cells):
        by_cause: dict[str, list[str]] = {}
        for item in build.items:
            if item.state is State.ERROR:
                by_cause.setdefault(wording.reason(item), []).append(item.id)
        for cause, ids in list(by_cause.items())[:_LISTED]:
            yield f"{name}, {ids[0] if len(ids) == 1 else f'{len(ids)} items'}: {clip(cause, 700)}"


def _flags(cells: tuple[Cell, ...]) -> Iterator[str]:
    for name, build in wording.named_builds(cells):
        yield from (f"⚑ {name}: {clip(flag.message, 600)}" for flag in build.flags)
        for item in build.items:
            for flag in item.flags:
                yield f"⚑ {name}, {item.id}, published as {item.shown}. {flag.kind}: {clip(flag.message, 300)}"


def _losses(cells: tuple[Cell, ...]) -> Iterator[str]:
    for name, build in wording.named_builds(cells):
        by_cause: dict[tuple[str, str], list[str]] = {}
        for item in sorted(build.items, key=lambda item: item.points or 0):
            if item.points is not None and item.points < 1:
                cause = wording.reason(item).partition("\n")[0]
                by_cause.setdefault((item.shown, cause), []).append(item.id)
        for (shown, cause), ids in list(by_cause.items())[:_LISTED]:
            yield f"{name}, {ids[0] if len(ids) == 1 else f'{len(ids)} items'} ({shown}): {clip(cause, 200)}"
        if len(by_cause) > _LISTED:
            yield f"{name}: and {len(by_cause) - _LISTED} more, in the report"
