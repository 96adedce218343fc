"""What one scorer files for one item."""

from datetime import datetime
from enum import StrEnum
from typing import Literal, Self, get_args

from pydantic import Field, model_validator
from pydantic.json_schema import SkipJsonSchema

from pytest_pxbench.records.base import Record, Verbatim
from pytest_pxbench.records.findings import Clues, Location, Replay

SCRIPT = "script"
Severity = Literal["blocker", "major", "minor"]
SEVERITIES: tuple[Severity, ...] = get_args(Severity)
"""The worst first."""


class Category(StrEnum):
    """The eight categories of a score. Each defect belongs to exactly one."""

    INTENT_FIDELITY = "intent_fidelity"
    PRODUCT_FIT = "product_fit"
    VISUAL_CRAFT = "visual_craft"
    CONVENTION_ADHERENCE = "convention_adherence"
    PATHWAY_COMPLETENESS = "pathway_completeness"
    CONTENT_LANGUAGE = "content_language"
    RESILIENCE = "resilience"
    ACCESSIBILITY = "accessibility"

    @property
    def label(self) -> str:
        return self.value.replace("_", " ").capitalize()


class State(StrEnum):
    SCORED = "scored"
    NOT_ATTEMPTED = "not_attempted"
    NOT_APPLICABLE = "not_applicable"
    SKIPPED = "skipped"
    ERROR = "error"


class Finding(Record):
    """One defect, with what a person needs to see it again."""

    problem: str
    element: str = ""
    steps: tuple[str, ...] = ()
    screenshot: Verbatim[str | None] = None
    expected: str = ""
    severity: Severity | None = None
    """None where its scorer gave none. The gate then takes it for major."""
    id: Verbatim[str] = ""
    """Equal from run to run, and for findings with one cause."""
    location: Location | None = None
    replay: Replay | None = None
    clues: SkipJsonSchema[Clues] = Field(default=Clues(), exclude=True)

    def __str__(self) -> str:
        return f"{self.element}: {self.problem}" if self.element else self.problem


class Reach(Record):
    """What a script looked at, and what it could not."""

    screens: tuple[str, ...] = ()
    """Those that are new or changed."""
    flows: tuple[str, ...] = ()
    missed: tuple[str, ...] = ()

    def __add__(self, other: "Reach") -> "Reach":
        return Reach(**{name: tuple(dict.fromkeys(own + getattr(other, name))) for name, own in self})


class ToolCall(Record):
    """One step of a judge's tool log."""

    step: int
    tool: Verbatim[str]
    arguments: dict[str, object]
    result: str
    screenshot: Verbatim[str | None] = None
    """What the judge was shown."""
    screen: Verbatim[str | None] = None
    """The app after the step, for people."""
    turn: int | None = None
    """Which of the case's `requests` it answered, from 1."""


class Usage(Record):
    turns: int = 0
    input_tokens: int = 0
    cached_tokens: int = 0
    output_tokens: int = 0
    dollars: float | None = 0.0
    """None where a price is unknown."""

    def __add__(self, other: "Usage") -> "Usage":
        return Usage(
            turns=self.turns + other.turns,
            input_tokens=self.input_tokens + other.input_tokens,
            cached_tokens=self.cached_tokens + other.cached_tokens,
            output_tokens=self.output_tokens + other.output_tokens,
            dollars=None if self.dollars is None or other.dollars is None else self.dollars + other.dollars,
        )


class Attachment(Record):
    """What an item gave `allure.attach`."""

    name: str
    file: Verbatim[str]
    type: Verbatim[str]


class ItemStep(Record):
    """An `allure.step` of an item."""

    name: str
    failed: bool = False
    steps: tuple["ItemStep", ...] = ()
    attachments: tuple[Attachment, ...] = ()

    @property
    def all_attachments(self) -> list[Attachment]:
        return [*self.attachments, *(each for step in self.steps for each in step.all_attachments)]


class Timing(Record):
    started: datetime
    seconds: float


class Case(Record):
    scorer: Verbatim[str] = SCRIPT
    state: State
    score: float | None = Field(default=None, ge=0, le=1)
    exercised: bool = False
    expected: str = ""
    found: str
    why: str = ""
    evidence: Verbatim[tuple[str, ...]] = ()
    """Paths inside the run folder."""
    findings: tuple[Finding, ...] = ()
    citations: tuple[str, ...] = ()
    unreached: bool = False
    reach: Reach | None = None
    addressed: tuple[str, ...] = ()
    """Text on a page that gave instructions to the judge."""
    log: tuple[ToolCall, ...] = ()
    requests: Verbatim[tuple[tuple[str, ...], ...]] = ()
    """Each request to the model, as the evidence files of its tools and messages."""
    usage: Usage | None = None
    timing: Timing | None = None
    allure: ItemStep | None = None
    """The item's own steps and attachments, under one step with no name."""

    @property
    def files(self) -> list[str]:
        """Every file of the run folder that it refers to."""
        pictures = [finding.screenshot for finding in self.findings]
        pictures += [picture for call in self.log for picture in (call.screenshot, call.screen)]
        pictures += [each.file for each in (self.allure.all_attachments if self.allure else ())]
        return [*self.evidence, *filter(None, pictures), *(part for request in self.requests for part in request)]

    @model_validator(mode="after")
    def _only_seen_work_has_a_number(self) -> Self:
        if (self.state is State.SCORED) != (self.score is not None):
            raise ValueError("a case has a score exactly when its state is 'scored'")
        return self
