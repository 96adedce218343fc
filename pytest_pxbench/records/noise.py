"""A noise study, and what follows from it for a cell and for a comparison."""

from typing import Literal

from pytest_pxbench.records.base import FORMAT, Record, Verbatim

Interval = tuple[float, float]
FULL_STUDY = 10


class Spread(Record):
    """A sample standard deviation, with two 95% intervals."""

    sd: float
    count: int
    bootstrap: Interval
    chi_square: Interval


class Study(Record):
    format: int = FORMAT
    scenario: Verbatim[str]
    agent: Verbatim[str]
    scope: Verbatim[str]
    judges: Verbatim[tuple[str, ...]]
    fingerprint: Verbatim[str]
    """The fingerprint's digest."""
    runs: Verbatim[tuple[str, ...]]
    total: Spread | None
    """The spread over whole runs. Finished work has none."""
    scorer: Spread | None
    """The spread over re-scorings of one frozen build."""
    rescorings: tuple[float, ...] = ()
    """The composites of those re-scorings."""


class Floor(Record):
    value: float
    sd: float
    source: Literal["study", "epochs", "exact"]
    provisional: str = ""
    """Why the floor is provisional. Empty if it is not."""


class Change(Record):
    """A category or an item whose mean differs between two sides."""

    name: Verbatim[str]
    first: float | None
    second: float | None
    evidence: Verbatim[tuple[str, ...]] = ()
    """For an item, the folder of each side's cases, in the epoch furthest from the other side."""


class Comparison(Record):
    """How the second side differs from the first."""

    scenarios: Verbatim[tuple[str, ...]]
    first: Verbatim[str]
    second: Verbatim[str]
    gap: float | None
    interval: Interval | None = None
    floor: Floor | None = None
    verdict: Literal["better", "worse", "same", "cannot tell"] = "cannot tell"
    """`same` is only for sides that compare exactly."""
    more_epochs: int | None = None
    note: str = ""
    dollars: tuple[float | None, float | None] = (None, None)
    seconds: tuple[float | None, float | None] = (None, None)
    """Like `dollars`, the mean of one attempt on each side."""
    categories: tuple[Change, ...] = ()
    items: tuple[Change, ...] = ()
