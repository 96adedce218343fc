"""CSV in which no cell can become a formula."""

import csv
import io
from collections.abc import Iterable, Iterator, Sequence

from pytest_pxbench.records.summary import Summary
from pytest_pxbench.text import clip, printable

_FORMULA_STARTS = tuple("=+-@＝＋－＠")
_LONGEST_CELL = 32_000
_HEADS = (
    "scenario agent epoch item category published_state published_score scorer state score exercised found why evidence"
)


def as_csv(rows: Iterable[Sequence[object]]) -> bytes:
    out = io.StringIO()
    # Quoted throughout, so that a spreadsheet that splits at semicolons finds no cell inside a cell.
    csv.writer(out, quoting=csv.QUOTE_NONNUMERIC).writerows([_inert(cell) for cell in row] for row in rows)
    return out.getvalue().encode("utf-8-sig", errors="replace")


def cases_csv(summary: Summary) -> bytes:
    return as_csv([_HEADS.split(), *_cases(summary)])


def _cases(summary: Summary) -> Iterator[Sequence[object]]:
    for cell in summary.cells:
        for build in cell.builds:
            for item in build.items:
                published = cell.scenario, cell.label, build.epoch, item.id, item.category, item.state, item.score
                for case in item.cases:
                    filed = case.scorer, case.state, case.score, str(case.exercised).lower(), case.found, case.why
                    yield *published, *filed, " ".join(case.evidence)


def _inert(cell: object) -> object:
    if not isinstance(cell, str):
        return cell
    text = clip(printable(cell), _LONGEST_CELL)
    return f"'{text}" if text.lstrip().startswith(_FORMULA_STARTS) else text
