"""Second opinions on published scores: auditors', and people's."""

from datetime import datetime
from typing import Literal

from pydantic import Field

from pytest_pxbench.records.base import FORMAT, Record, Verbatim
from pytest_pxbench.records.noise import Interval

Verdict = Literal["1.0", "0.75", "0.5", "0.25", "0.0", "never_attempted", "never_wired", "cannot_tell"]
Cause = Literal["rubric", "scorer_instructions", "scorer_tools", "host_drift", "model", "auditor", "ambiguous"]
Missing = Literal["never_attempted", "never_wired", "scorer_missed_it"]
PLACES: dict[Cause, str] = {
    "rubric": "the item's expected outcome",
    "scorer_instructions": "what the judge is told, or the item's code",
    "scorer_tools": "the probe, the search or the judge's tools",
    "host_drift": "the host, or its measurement map",
    "model": "the choice of judges",
    "auditor": "nowhere: the auditor was wrong",
    "ambiguous": "a person's review",
}


class Opinion(Record):
    """One auditor's blind grade of one item, and what it made of a disagreement afterwards."""

    auditor: Verbatim[str]
    verdict: Verdict
    reason: str
    cause: Cause | None = None
    explanation: str = ""

    @property
    def points(self) -> float | None:
        if self.verdict == "cannot_tell":
            return None
        return 0.0 if self.verdict.startswith("never") else float(self.verdict)

    @property
    def missing(self) -> Missing | None:
        """The kind of missing score, if the verdict is not a score."""
        match self.verdict:
            case "never_attempted" | "never_wired":
                return self.verdict
        return None if self.points is None else "scorer_missed_it"


class Audit(Record):
    opinions: dict[str, Opinion]
    compared: bool = False
    """False while only the blind grade is in."""


class Review(Record):
    """A person's decision on one item of one build. The latest counts, and none is ever removed."""

    format: int = FORMAT
    build: Verbatim[str]
    item: Verbatim[str]
    score: float | None = Field(ge=0, le=1)
    """None for `not_attempted`."""
    cause: Cause | None = None
    author: str = Field(min_length=1, max_length=200)
    reason: str = Field(min_length=1, max_length=10_000)
    time: datetime


class AuditedBuild(Record):
    """All that is known of one frozen build, under one fingerprint."""

    composites: dict[str, float] = {}
    """Keyed by run."""
    published: dict[str, float] = {}
    graded: dict[str, dict[str, float]] = {}
    """Keyed by auditor, then by item."""


class AuditHistory(Record):
    format: int = FORMAT
    builds: dict[str, AuditedBuild] = {}
    """Keyed by git tree id, so that a build counts once however often it is audited."""


class Criterion(Record):
    name: Verbatim[str]
    agreeing: int
    count: int
    needed: float
    interval: Interval | None
    alpha: float | None = None
    holds: bool


class Calibration(Record):
    criteria: tuple[Criterion, ...]

    @property
    def holds(self) -> bool:
        return all(criterion.holds for criterion in self.criteria)
