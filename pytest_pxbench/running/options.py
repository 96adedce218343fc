"""What the user asked of a run."""

from dataclasses import dataclass
from pathlib import Path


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
    auditors: tuple[str, ...]
    unchecked: bool
    no_report: bool
    workers: int
    shard: tuple[int, int] | None
    max_agents: int
    max_browsers: int
    max_calls: int
    timeout: float | None
    budget: float | None
