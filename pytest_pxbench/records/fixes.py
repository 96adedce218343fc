"""`findings.json`: what there is to fix in a run, with all that a person or a coding agent needs for it."""

from pytest_pxbench.records.base import FORMAT, Record, Verbatim
from pytest_pxbench.records.cases import Category, Severity
from pytest_pxbench.records.findings import Location, Replay


class Fix(Record):
    id: Verbatim[str]
    """Unique in its run. `pxbench replay` takes it."""
    build: Verbatim[str]
    severity: Severity
    category: Category
    items: Verbatim[tuple[str, ...]]
    """Those that it lowers or blocks. The first one reported it."""
    problem: str
    also: tuple[str, ...] = ()
    """What else was seen of the same cause."""
    expected: str
    steps: tuple[str, ...] = ()
    screenshot: Verbatim[str | None] = None
    """In the run folder."""
    location: Location | None = None
    """Here its file is given from the repository's root."""
    worth: float | None = None
    """What the composite would gain."""
    fails_the_gate: bool | None = None
    replay: Replay | None = None
    command: Verbatim[str | None] = None
    """It exits with 1 while the finding is there, and with 0 once it is fixed."""


class Fixes(Record):
    format: int = FORMAT
    run: Verbatim[str]
    complete: bool
    """False if something was not measured, so that there may be more."""
    findings: tuple[Fix, ...]
