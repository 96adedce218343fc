"""What was not measured and what was flagged, in lines of plain text."""

from collections.abc import Iterator

from pytest_pxbench.records.cases import State
from pytest_pxbench.records.summary import Cell
from pytest_pxbench.reports import wording
from pytest_pxbench.text import clip

_LISTED = 5
"""Lines of each kind for one build. The report has them all."""
_MOST = 40


def highlights(cells: tuple[Cell, ...]) -> dict[str, list[str]]:
    sections = {"Not measured": [*_errors(cells)], "Flags": [*_flags(cells)]}
    more = ["and more, in the report"]
    return {title: lines[:_MOST] + (more if len(lines) > _MOST else []) for title, lines in sections.items() if lines}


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
