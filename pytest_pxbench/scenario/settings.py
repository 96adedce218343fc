"""The schema of `scenario.toml`."""

import re
import tomllib
from collections.abc import Sequence
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Annotated, Literal, Self, TypeVar

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, ValidationError, model_validator
from pydantic_core import ErrorDetails
from semantic_version import NpmSpec

from pytest_pxbench.errors import Refusal, suggest
from pytest_pxbench.records.cases import Category
from pytest_pxbench.records.runs import FlowName, TaskKind, known_flow
from pytest_pxbench.records.steps import Step, Steps, Target, goto, press
from pytest_pxbench.text import read_text

PROGRAMS = ("python", "node", "postgres", "mariadb", "redis")


def _listed(value: object) -> object:
    return [value] if isinstance(value, str) else value


def _lowered(value: object) -> object:
    return value.strip().lower() if isinstance(value, str) else value


def _known_program(name: str) -> str:
    if name not in PROGRAMS:
        raise ValueError(f"unknown program {name!r}. {suggest(name, PROGRAMS)}")
    return name


def _version_range(value: str) -> str:
    try:
        NpmSpec(value)
    except ValueError:
        raise ValueError(f"{value!r} is no range of versions. Write it like '22', '>=3.12 <3.14' or '*'") from None
    return value


ProgramName = Annotated[str, BeforeValidator(_lowered), AfterValidator(_known_program)]
Text = Annotated[str, Field(min_length=1)]
Texts = Annotated[tuple[Text, ...], BeforeValidator(_listed)]
Address = Annotated[str, Field(pattern=r"^/([^/\\].*)?$")]
Port = Annotated[int, Field(ge=1024, le=65535)]
Weight = Annotated[float, Field(gt=0, allow_inf_nan=False)]
HostName = Annotated[str, BeforeValidator(_lowered), Field(pattern=r"^[a-z0-9.-]+(:\d+)?$")]
Flows = Annotated[
    tuple[Annotated[FlowName, BeforeValidator(_lowered), AfterValidator(known_flow)], ...], BeforeValidator(_listed)
]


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


class ProcessSettings(Table):
    """A server that runs beside the app, in its sandbox."""

    start: Text
    port: Port | None = None
    ready: Text | None = None
    """A command that succeeds once the server is ready, if listening is not enough."""


class HostSettings(Table):
    path: Text = "."
    patch: Text | None = None
    start: str = ""
    pages: Annotated[tuple[Address, ...], BeforeValidator(_listed), Field(min_length=1)] = ("/",)
    programs: dict[ProgramName, Annotated[Text, AfterValidator(_version_range)]] = {}
    setup: Texts = ()
    setup_reads: Texts = ()
    build: Texts = ()
    checks: Texts = ()
    ready: Address = "/"
    stateless: bool = False
    port: Port | None = None
    processes: Annotated[tuple[ProcessSettings, ...], Field(max_length=20)] = ()
    seed: Texts = ()
    env: dict[str, str] = {}
    sign_up: tuple[WrittenStep, ...] = ()
    sign_in: tuple[WrittenStep, ...] = ()
    second_sign_in: tuple[WrittenStep, ...] = ()
    stand_ins: dict[Annotated[str, Field(pattern=r"^https?://")], Text] = {}
    guides: Annotated[Literal["strip", "keep"], BeforeValidator(_lowered)] = "strip"
    image: Text | None = None
    git: Text | None = None
    tag: Text | None = None
    commit: Annotated[str, BeforeValidator(_lowered), Field(pattern=r"^[0-9a-f]{40}$")] | None = None
    token_env: Annotated[str, Field(pattern=r"^[A-Za-z_]\w*$")] | None = None

    @model_validator(mode="after")
    def _one_source(self) -> Self:
        given = self.model_fields_set
        if given & {"git", "tag", "commit", "token_env"} and not {"git", "tag", "commit"} <= given:
            raise ValueError("a host from a repository needs git, tag and commit. Give all three")
        if not given & {"git", "path"}:
            raise ValueError("the setting 'path' is missing. Add it, or git, tag and commit")
        if self.git and re.match(r"https?://[^/]*@", self.git):
            raise ValueError("git holds a user or a token. Take it out, and name the token's variable in token_env")
        if len(self.fixed_ports) > len(set(self.fixed_ports)):
            raise ValueError("two processes have the same port. Give each its own")
        return self

    @property
    def fixed_ports(self) -> list[int]:
        return [port for port in (self.port, *(process.port for process in self.processes)) if port]

    def is_read_by_setup(self, file: str) -> bool:
        return any(fnmatchcase(file, pattern) or fnmatchcase(file, f"*/{pattern}") for pattern in self.setup_reads)

    def how_it_runs(self) -> str:
        """The settings for the fingerprint. A newer one counts only if it is set, so that stored runs still match."""
        unused = {"image", "port", "processes", "seed", "second_sign_in"} - self.model_fields_set
        unused |= {name for name in ("programs", "setup_reads", "sign_up", "stateless") if not getattr(self, name)}
        return self.model_dump_json(exclude={"path", "patch", "git", "tag", "commit", "token_env", *unused})


class Network(Table):
    allow: Annotated[tuple[HostName, ...], BeforeValidator(_listed)] = ()
    web_search: bool = False


class Reach(Table):
    steps: tuple[WrittenStep, ...] = Field(min_length=1)


class DiscoverySettings(Table):
    max_steps: int = Field(default=400, ge=1, le=10_000)
    reach: tuple[Reach, ...] = ()
    values: dict[str, str] = {}
    """What to type, by field label, where a plausible value would be refused."""


class Task(Table):
    """Work that hidden tests score, with no app to run."""

    kind: Annotated[TaskKind, BeforeValidator(_lowered)]
    test: Text
    checks: Text | None = None
    hidden: Text | None = None
    hidden_prints: Text | None = None
    tests: Texts
    runner: Texts = ()
    may_change: Texts = ("*",)
    seconds: float = Field(default=300, gt=0, le=3600)

    @model_validator(mode="after")
    def _has_hidden_tests(self) -> Self:
        if bool(self.hidden) != bool(self.hidden_prints):
            raise ValueError(f"the setting 'task.{'hidden_prints' if self.hidden else 'hidden'}' is missing. Add it")
        if not (self.checks or self.hidden):
            raise ValueError("the setting 'task.checks' is missing. Name the file of hidden checks there")
        return self


class Settings(Table):
    format: Literal[1]
    title: Text
    brief: Text
    rubric: Annotated[Texts, Field(min_length=1)] = ("common",)
    flows: Flows = ()
    weights: dict[Annotated[Category, BeforeValidator(_lowered)], Weight] = {}
    host: HostSettings
    network: Network = Network()
    discovery: DiscoverySettings = DiscoverySettings()
    task: Task | None = None

    @model_validator(mode="after")
    def _an_app_or_a_task(self) -> Self:
        if not (self.host.start or self.task):
            raise ValueError("the setting 'host.start' is missing. Add it.")
        if self.task and (self.host.start or self.flows):
            raise ValueError("a task has no app. Remove host.start and flows, or [task].")
        return self


_EXAMPLES = {
    "version": "2.1.0",
    "stand_ins": "https://cdn.example/site.css",
    "allow": "packages.example",
    "commit": "0123abcd" * 5,
}
T = TypeVar("T", bound=Table)


def read_toml(kind: type[T], path: Path, what: str, section: Sequence[str] = ()) -> T:
    try:
        table = tomllib.loads(read_text(path, what))
        for name in section:
            table = table.get(name, {})
        return kind.model_validate(table)
    except tomllib.TOMLDecodeError as error:
        raise Refusal(f"{path}: this is not valid TOML: {error}. Correct that line.") from None
    except RecursionError:
        raise Refusal(f"{path}: values are nested too deeply. No setting needs more than four levels.") from None
    except ValidationError as error:
        raise Refusal("\n".join(f"{path}: {explain(problem)}" for problem in error.errors())) from None


def explain(problem: ErrorDetails) -> str:
    where = ".".join(str(part) for part in problem["loc"] if part != "[key]")
    if problem["type"] == "missing":
        return f"the setting {where!r} is missing. Add it."
    if problem["type"] == "value_error":
        return (f"in {where}: " if where else "") + problem["msg"].removeprefix("Value error, ")
    if problem["type"] == "string_pattern_mismatch":
        example = next((text for key, text in _EXAMPLES.items() if key in problem["loc"]), "/board")
        if "token_env" in where:  # The value is not quoted in the message, since it may be the token itself.
            return f"{where} is not a variable's name. Write it like 'HOST_TOKEN'."
        return f"{where} is {problem['input']!r}. Write it like {example!r}."
    return f"{where} is {problem['input']!r}. {problem['msg']}."
