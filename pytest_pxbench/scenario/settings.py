"""The schema of `scenario.toml`."""

import tomllib
from pathlib import Path
from typing import Annotated, Literal, Self, TypeVar

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError, model_validator
from pydantic_core import ErrorDetails

from pytest_pxbench.errors import Refusal, suggest
from pytest_pxbench.records.cases import Category
from pytest_pxbench.records.runs import FlowName
from pytest_pxbench.records.steps import Step, Steps, Target, goto, press
from pytest_pxbench.text import read_text


def _listed(value: object) -> object:
    return [value] if isinstance(value, str) else value


def _lowered(value: object) -> object:
    return value.strip().lower() if isinstance(value, str) else value


Text = Annotated[str, Field(min_length=1)]
Texts = Annotated[tuple[Text, ...], BeforeValidator(_listed)]
Address = Annotated[str, Field(pattern=r"^/([^/\\].*)?$")]
Flows = Annotated[tuple[Annotated[FlowName, BeforeValidator(_lowered)], ...], BeforeValidator(_listed)]


class Table(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", coerce_numbers_to_str=True)

    @model_validator(mode="before")
    @classmethod
    def _any_letter_case(cls, given: object) -> object:
        if not isinstance(given, dict):
            return given
        table = {key.lower().replace("-", "_"): value for key, value in given.items()}
        if len(table) < len(given):
            raise ValueError("a setting is given twice, in two spellings. Remove one")
        for key in table:
            if key not in cls.model_fields:
                raise ValueError(f"unknown setting {key!r}. {suggest(key, cls.model_fields)}")
        return table


class WrittenStep(Table):
    goto: Address | None = None
    click: Text | None = None
    hover: Text | None = None
    press: Text | None = None
    fill: Text | None = None
    select: Text | None = None
    value: str | None = None

    @model_validator(mode="after")
    def _one_action(self) -> Self:
        if len(self.model_fields_set - {"value"}) != 1:
            raise ValueError("a step has exactly one of goto, click, hover, press, fill and select")
        if (self.value is None) == bool(self.fill or self.select):
            raise ValueError("fill and select need a value, and other steps take none")
        return self

    def step(self) -> Step:
        if self.goto:
            return goto(self.goto)
        if self.press:
            return press(self.press)
        (action,) = self.model_fields_set - {"value"}
        fields = {"action": action, "target": Target(name=getattr(self, action)), "value": self.value or ""}
        return Step.model_validate(fields)


def recorded(written: tuple[WrittenStep, ...]) -> Steps:
    return tuple(step.step() for step in written)


class HostSettings(Table):
    path: Text
    start: Text
    pages: Annotated[tuple[Address, ...], BeforeValidator(_listed), Field(min_length=1)] = ("/",)
    setup: Texts = ()
    build: Texts = ()
    checks: Texts = ()
    ready: Address = "/"
    env: dict[str, str] = {}
    sign_in: tuple[WrittenStep, ...] = ()
    stand_ins: dict[Annotated[str, Field(pattern=r"^https?://")], Text] = {}
    guides: Annotated[Literal["strip", "keep"], BeforeValidator(_lowered)] = "strip"


class Reach(Table):
    steps: tuple[WrittenStep, ...] = Field(min_length=1)


class DiscoverySettings(Table):
    max_steps: int = Field(default=400, ge=1, le=10_000)
    reach: tuple[Reach, ...] = ()
    values: dict[str, str] = {}
    """What to type, by field label, where a plausible value would be refused."""


class Settings(Table):
    format: Literal[1]
    title: Text
    brief: Text
    rubric: Annotated[Texts, Field(min_length=1)] = ("common",)
    flows: Flows = ()
    weights: dict[
        Annotated[Category, BeforeValidator(_lowered)], Annotated[float, Field(gt=0, allow_inf_nan=False)]
    ] = {}
    host: HostSettings
    discovery: DiscoverySettings = DiscoverySettings()

    @model_validator(mode="after")
    def _flows_begin_with_create(self) -> Self:
        if self.flows and "create" not in self.flows:
            raise ValueError(
                f"{self.flows[0]!r} is tried on something that the feature creates. "
                'Add "create" to flows, or leave flows out.'
            )
        return self


T = TypeVar("T", bound=Table)


def read_toml(kind: type[T], path: Path, what: str) -> T:
    try:
        return kind.model_validate(tomllib.loads(read_text(path, what)))
    except tomllib.TOMLDecodeError as error:
        raise Refusal(f"{path}: this is not valid TOML: {error}. Correct that line.") from None
    except RecursionError:
        raise Refusal(f"{path}: values are nested too deeply. No setting needs more than four levels.") from None
    except ValidationError as error:
        raise Refusal("\n".join(f"{path}: {_explain(problem)}" for problem in error.errors())) from None


def _explain(problem: ErrorDetails) -> str:
    where = ".".join(str(part) for part in problem["loc"] if part != "[key]")
    if problem["type"] == "missing":
        return f"the setting {where!r} is missing. Add it."
    if problem["type"] == "value_error":
        return (f"in {where}: " if where else "") + problem["msg"].removeprefix("Value error, ")
    if problem["type"] == "string_pattern_mismatch":
        example = "https://cdn.example/site.css" if "stand_ins" in where else "/board"
        return f"{where} is {problem['input']!r}. Write it like {example!r}."
    return f"{where} is {problem['input']!r}. {problem['msg']}."
