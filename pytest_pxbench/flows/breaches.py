"""What a law found, with what must hold once it is fixed. A law that returns plain text cannot be replayed."""

from collections.abc import Iterable, Sequence
from typing import Self

from pytest_pxbench.assertions import content
from pytest_pxbench.assertions.calls import that
from pytest_pxbench.exploration.screens.screen import said
from pytest_pxbench.records.findings import Assertion
from pytest_pxbench.records.table import Row
from pytest_pxbench.records.trace import Visit
from pytest_pxbench.records.view import Control

_MOST_ROWS = 5


class Breach(str):
    assertions: tuple[Assertion, ...]
    visit: Visit | None
    """Where they must hold. By default, at the law's last visit."""

    def __new__(cls, problem: str, *assertions: Assertion, at: Visit | None = None) -> Self:
        breach = super().__new__(cls, problem)
        breach.assertions, breach.visit = assertions, at
        return breach


def _labels(rows: Iterable[Row]) -> list[str]:
    return [row.label for row in rows if row.label][:_MOST_ROWS]


def missing(rows: Sequence[Row], problem: str, at: Visit | None = None) -> str:
    return Breach(problem, that(content.shows, *labels), at=at) if (labels := _labels(rows)) else problem


def unwanted(rows: Sequence[Row], problem: str, at: Visit | None = None) -> str:
    return Breach(problem, that(content.lacks, *labels), at=at) if (labels := _labels(rows)) else problem


def other_rows(due: Visit, shown: Visit, problem: str) -> str:
    """Where the list should read as it does in `due`."""
    if extra := [row for row in shown.table.rows if not due.table.holding(row.label)]:
        return unwanted(extra, problem, shown)
    return missing([row for row in due.table.rows if not shown.table.holding(row.label)], problem, shown)


def altered(field: Control, due: str, problem: str) -> str:
    is_typed = field.name and field.field and field.field.type not in ("checkbox", "radio", "file")
    return Breach(problem, that(content.field_holds, field.role, field.name, due)) if is_typed else problem


def wrong_words(words: str, problem: str) -> str:
    return Breach(problem, that(content.does_not_say, words))


def silence(before: Visit, after: Visit, problem: str) -> str:
    """Where the last step should bring a message, other than what it brings now."""
    return Breach(problem, that(content.says_something_new, *said(before, after)), at=after)
