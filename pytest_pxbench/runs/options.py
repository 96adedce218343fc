"""The options of a run, after parsing."""

import os
from dataclasses import dataclass
from pathlib import Path

from pytest_pxbench.records.cases import Severity


@dataclass(frozen=True, kw_only=True)
class Options:
    cwd: Path
    agents: tuple[str, ...]
    scenarios: tuple[str, ...]
    epochs: int | None
    judges: tuple[str, ...]
    sandbox: str
    out: Path | None
    resume: Path | None
    rescore: Path | None
    fail_under: float | None
    baseline: Path | None
    strict: bool
    gate: str | None
    gate_severity: Severity | None = None
    auditors: tuple[str, ...]
    unchecked: bool
    no_report: bool
    headed: bool
    workers: int
    shard: tuple[int, int] | None
    max_agents: int | None
    max_browsers: int | None
    max_calls: int | None
    timeout: float | None
    budget: float | None
    time_budget: float | None = None

    @property
    def limits(self) -> dict[str, float | bool]:
        """The limits and gates that were given, by their names in run.json."""
        limits = {"timeout": self.timeout, "budget": self.budget, "fail_under": self.fail_under}
        limits["time_budget"] = self.time_budget
        given: dict[str, float | bool] = {name: value for name, value in limits.items() if value is not None}
        return given | ({"strict": True} if self.strict else {})

    @property
    def agents_at_once(self) -> int:
        return self.max_agents or 8

    @property
    def browsers_at_once(self) -> int:
        return self.max_browsers or cores()

    @property
    def calls_at_once(self) -> int:
        return self.max_calls or 4


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
