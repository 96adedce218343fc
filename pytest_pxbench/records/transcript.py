"""An agent's transcript, in the open Agent Trajectory Interchange Format (ATIF)."""

from datetime import datetime
from typing import Any, Literal

from pytest_pxbench.records.base import Record, Verbatim


class ToolUse(Record):
    tool_call_id: Verbatim[str]
    function_name: Verbatim[str]
    arguments: dict[str, Any]


class ToolResult(Record):
    source_call_id: Verbatim[str]
    content: str
    extra: dict[Literal["failed"], bool]


class Observation(Record):
    results: tuple[ToolResult, ...]


class Metrics(Record):
    prompt_tokens: int
    completion_tokens: int
    cached_tokens: int
    cost_usd: float | None
    extra: dict[Literal["seconds", "retries"], float]


class Turn(Record):
    step_id: int
    timestamp: datetime
    source: Literal["system", "user", "agent"]
    message: str
    model_name: Verbatim[str | None] = None
    reasoning_content: str | None = None
    tool_calls: tuple[ToolUse, ...] | None = None
    observation: Observation | None = None
    metrics: Metrics | None = None


class Author(Record):
    name: str
    version: str
    model_name: str | None = None


class Totals(Record):
    total_prompt_tokens: int
    total_completion_tokens: int
    total_cached_tokens: int
    total_cost_usd: float | None
    total_steps: int


class Transcript(Record):
    schema_version: Verbatim[str] = "ATIF-v1.7"
    session_id: Verbatim[str]
    agent: Verbatim[Author]
    steps: tuple[Turn, ...]
    final_metrics: Totals
