"""The command line, and the ini keys of the same names."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

import pytest

if TYPE_CHECKING:
    from pytest_pxbench.records.cases import Severity
    from pytest_pxbench.runs.options import Options

MAX_EPOCHS = 1000
SWITCHES = ("agent", "resume", "rescore")
_REPEATABLE = ("agent", "scenario", "judge", "auditor")
WITH_VALUES = {
    "agent": (
        "SPEC",
        "claude-code, codex, gemini-cli, opencode or mini-swe-agent, each with an optional :MODEL; "
        "cmd:COMMAND, dir:PATH, patch:FILE, git:REF, git:WORKTREE, reference or nop. Repeatable.",
    ),
    "scenario": ("NAME|PATH", "Repeatable. Default: those under ./scenarios, else the bundled saved-views."),
    "epochs": ("N", "Attempts for each agent and scenario. Default: 1."),
    "judge": ("MODEL", "A litellm model, or `none`. Repeatable. Default: one for each provider whose key is set."),
    "sandbox": ("NAME", "auto, docker, bubblewrap or none. Default: auto, the strongest that works."),
    "out": ("DIR", "The run folder. Default: reports/<run id>."),
    "resume": ("DIR", "Finish that run."),
    "rescore": ("DIR", "Score that run's frozen builds again, as a new run."),
    "fail-under": ("X", "Fail if a composite is under X."),
    "baseline": ("DIR", "Fail on a real drop against that earlier run."),
    "gate": ("new-findings", "With git:REF, fail on a script finding that the merge base lacks."),
    "gate-severity": ("LEVEL", "The mildest finding that fails the gate: blocker, major or any. Default: any."),
    "auditor": ("SPEC", "PROVIDER/MODEL, or an agent's program, to audit the scores. Repeatable."),
    "shard": ("K/N", "Make and score only the Kth of N shares of the builds, for `pxbench merge`."),
    "max-agents": ("N", "Agents at work at once. Default: 8."),
    "max-browsers": ("N", "Scripts at once on each machine, and builds being explored. Default: the cores."),
    "max-calls": ("N", "Judges' calls at once to each provider. Default: 4."),
    "timeout": ("SECONDS", "The limit for one agent attempt. Default: an hour."),
    "time-budget": ("SECONDS", "Under the gate or in a survey, then begin no further screen, and list the rest."),
    "budget": ("USD", "Stop calling models once the run has spent this much."),
}


def ini_key(name: str) -> str:
    return f"pxbench_{name.replace('-', '_')}"


def add_to(parser: pytest.Parser) -> None:
    group = parser.getgroup("pxbench", "scoring the product experience of an agent's feature")
    for name, (metavar, description) in WITH_VALUES.items():
        repeats = name in _REPEATABLE
        group.addoption(f"--pxbench-{name}", metavar=metavar, action="append" if repeats else "store", help=description)
        if name not in SWITCHES:
            kind: Literal["linelist", "string"] = "linelist" if repeats else "string"
            parser.addini(ini_key(name), description, type=kind)
    strict = "Fail each item under its pass mark, where it would be xfailed."
    group.addoption("--pxbench-strict", action="store_true", help=strict)
    group.addoption("--pxbench-unchecked", action="store_true", help="Score every item, with no setup check first.")
    group.addoption("--pxbench-no-report", action="store_true", help="Leave the page to `pxbench report`.")
    parser.addini(ini_key("strict"), strict, type="bool", default=False)


def turned_on(config: pytest.Config) -> bool:
    if config.option.help:
        return False
    if any(config.getoption(ini_key(name)) is not None for name in SWITCHES):
        return True
    # A gate that is quietly ignored would pass every pull request.
    for name in ("fail-under", "baseline", "strict", "gate", "gate-severity"):
        if config.getoption(ini_key(name)):
            raise pytest.UsageError(f"--pxbench-{name} has nothing to hold. Add --pxbench-agent=SPEC.")
    return False


def _shard(text: str) -> tuple[int, int]:
    number, _, count = text.partition("/")
    if not (number.isdecimal() and count.isdecimal() and 1 <= int(number) <= int(count) <= 1000):
        raise pytest.UsageError(f"--pxbench-shard is {text!r}. Write it like 2/5, with at most 1000 shards.")
    return int(number), int(count)


def _severity(text: str) -> Severity:
    levels: dict[str, Severity] = {"blocker": "blocker", "major": "major", "minor": "minor", "any": "minor"}
    if text.lower() not in levels:
        raise pytest.UsageError(f"--pxbench-gate-severity is {text!r}. Give blocker, major or any.")
    return levels[text.lower()]


def read(config: pytest.Config) -> Options:
    from pytest_pxbench.runs.options import Options

    cwd = config.invocation_params.dir

    overridden = {text.partition("=")[0] for text in config.getoption("override_ini") or ()}

    def from_ini(name: str) -> Any:
        """Options from ini keys. A resumed run ignores them: only the command line changes its settings."""
        applies = config.getoption(ini_key("resume")) is None or ini_key(name) in overridden
        return (config.getini(ini_key(name)) or None) if applies and name not in SWITCHES else None

    def given(name: str) -> list[str]:
        value = config.getoption(ini_key(name))
        value = from_ini(name) if value is None else value
        values = [] if value is None else [value] if isinstance(value, str) else value
        if any(not text.strip() for text in values):
            raise pytest.UsageError(f"--pxbench-{name} is empty. Give it a value: {WITH_VALUES[name][0]}.")
        return [text.strip() for text in values]

    def folder(name: str) -> Path | None:
        return next((cwd / Path(text).expanduser() for text in given(name)), None)

    def number(name: str, low: float, high: float, kind: type[float] | type[int] = float) -> float | None:
        for text in given(name):
            try:
                if low <= kind(text) <= high:
                    return kind(text)
            except ValueError:
                pass
            whole = "whole " if kind is int else ""
            raise pytest.UsageError(f"--pxbench-{name} is {text!r}. Give a {whole}number from {low:g} to {high:g}.")
        return None

    def whole_number(name: str, high: int = 1000) -> int | None:
        value = number(name, 1, high, int)
        return None if value is None else int(value)

    if config.getoption(ini_key("gate-severity")) and not (given("gate") or folder("resume") or folder("rescore")):
        raise pytest.UsageError("--pxbench-gate-severity has no gate to set. Add --pxbench-gate=new-findings.")
    if folder("resume") and (folder("rescore") or config.getoption(ini_key("out"))):
        raise pytest.UsageError("--pxbench-resume finishes a run in its own folder. Leave -rescore and -out off.")
    return Options(
        cwd=cwd,
        agents=tuple(given("agent")),
        scenarios=tuple(given("scenario")),
        epochs=whole_number("epochs", MAX_EPOCHS),
        judges=tuple(given("judge")),
        sandbox=next(iter(given("sandbox")), "auto").lower(),
        out=folder("out"),
        resume=folder("resume"),
        rescore=folder("rescore"),
        fail_under=number("fail-under", 0, 1),
        baseline=folder("baseline"),
        strict=bool(config.getoption(ini_key("strict")) or from_ini("strict")),
        gate=next(iter(given("gate")), "").lower() or None,
        gate_severity=next(map(_severity, given("gate-severity")), None),
        auditors=tuple(given("auditor")),
        unchecked=config.getoption(ini_key("unchecked")),
        no_report=config.getoption(ini_key("no-report")),
        headed=bool(config.getoption("--headed", False)),
        workers=int(getattr(config.option, "numprocesses", None) or 0),
        shard=next(map(_shard, given("shard")), None),
        max_agents=whole_number("max-agents"),
        max_browsers=whole_number("max-browsers"),
        max_calls=whole_number("max-calls"),
        timeout=number("timeout", 1, 604_800),
        budget=number("budget", 0, 1_000_000),
        time_budget=number("time-budget", 1, 604_800),
    )
