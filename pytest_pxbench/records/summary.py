"""`summary.json`: the published results of a run."""

from typing import Literal

from pytest_pxbench.records.attempts import Effort, Leak
from pytest_pxbench.records.audits import Calibration, Opinion, Review
from pytest_pxbench.records.base import FORMAT, Record, Verbatim
from pytest_pxbench.records.cases import Case, Category, Finding, State, Usage
from pytest_pxbench.records.noise import Comparison, Floor, Interval
from pytest_pxbench.records.runs import Run

Scope = Literal["full", "scripts", "subset"]


class Flag(Record):
    """Something for a person to look at. It never changes a score."""

    kind: Literal["dissent", "split", "addresses_judge", "leak", "limit", "damaged", "missing", "provider", "cut_short"]
    message: str


class ItemResult(Record):
    id: Verbatim[str]
    category: Category
    weight: float
    state: State
    score: float | None
    flags: tuple[Flag, ...] = ()
    note: str = ""
    cases: tuple[Case, ...] = ()
    opinions: tuple[Opinion, ...] = ()
    reviews: tuple[Review, ...] = ()

    @property
    def points(self) -> float | None:
        """What the item adds to its category; None if it is left out or unknown."""
        return 0.0 if self.state is State.NOT_ATTEMPTED else self.score

    @property
    def shown(self) -> str:
        if self.score is not None:
            return f"{self.score:.2f}"
        return "–" if self.state is State.NOT_ATTEMPTED else self.state.replace("_", " ")


class AttemptSummary(Record):
    """How an agent's build came about."""

    seconds: float
    stopped_by: Literal["timeout", "budget"] | None
    effort: Effort | None
    leaks: tuple[Leak, ...] | None
    """None where no check was made."""


class BuildResult(Record):
    epoch: int
    complete: bool
    composite: float | None
    quality: float | None = None
    delivered: float | None = None
    """The composite is `quality` times this. Before scorer version 3 there was neither."""
    intent_checked: bool = True
    """False where nothing checked that the build is what the brief asked for."""
    bounds: tuple[float, float] | None
    """For an incomplete build, the lowest and highest composite that it could have."""
    attempted_mean: float | None
    categories: dict[Category, float | None]
    flags: tuple[Flag, ...] = ()
    attempt: AttemptSummary | None = None
    tree: Verbatim[str | None] = None
    """The git tree id of the frozen build."""
    reviewed_composite: float | None = None
    """With people's decisions in place of the scorers'. None where there are none."""
    items: tuple[ItemResult, ...]


class Cell(Record):
    scenario: Verbatim[str]
    agent: Verbatim[str]
    label: Verbatim[str]
    scope: Scope
    notes: tuple[str, ...]
    public_host: bool = False
    mean: float | None
    quality: float | None = None
    delivered: float | None = None
    intent_checked: bool = True
    interval: Interval | None = None
    floor: Floor | None = None
    bounds: tuple[float, float] | None
    attempted_mean: float | None
    reviewed_mean: float | None = None
    calibration: Calibration | None = None
    builds: tuple[BuildResult, ...]


class NewFinding(Record):
    item: Verbatim[str]
    finding: Finding
    waived: str = ""
    """The waiver's reason, if the finding is waived."""
    tolerated: bool = False
    """Whether it is milder than what fails the gate."""


class Gate(Record):
    id: Verbatim[str]
    passed: bool
    message: str
    findings: tuple[NewFinding, ...] = ()
    checked: str = ""
    """What scripts looked at, and what they could not."""


class SurveyFinding(Record):
    item: Verbatim[str]
    finding: Finding
    screens: tuple[str, ...] = ()
    """The sections in which it showed."""


class Survey(Record):
    findings: tuple[SurveyFinding, ...]
    """One for each cause, the worst first."""
    sections: tuple[str, ...]
    states: int
    flows: tuple[str, ...]
    not_checked: tuple[str, ...]


class Summary(Record):
    format: int = FORMAT
    run: Verbatim[str]
    judge_usage: Usage
    agent_usage: Usage = Usage()
    audit_usage: Usage = Usage()
    cells: tuple[Cell, ...]
    comparisons: tuple[Comparison, ...] = ()
    gates: tuple[Gate, ...] = ()
    strict_failures: int = 0
    """Under `--pxbench-strict`, how many results are under their pass mark."""
    gate_warning: str = ""
    """What the gates did not see, for lack of a key."""
    findings_only: bool = False
    """A survey, or a run under the pull-request gate, has no composites."""
    survey: Survey | None = None

    @property
    def complete(self) -> bool:
        return all(build.complete for cell in self.cells for build in cell.builds)

    @property
    def all_gates_hold(self) -> bool:
        return not self.strict_failures and all(gate.passed for gate in self.gates)


class Baseline(Record):
    """A copy of the earlier run that a gate holds this one against."""

    folder: Verbatim[str]
    run: Run
    summary: Summary
