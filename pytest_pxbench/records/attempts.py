"""What an attempt cost, and what its agent could see."""

from typing import Literal

from pytest_pxbench.records.base import Record, Verbatim
from pytest_pxbench.records.cases import Usage


class Effort(Record):
    """An attempt's calls, tokens and cost, as the gateway metered them."""

    usage: Usage = Usage()
    models: Verbatim[tuple[str, ...]] = ()
    """Each provider/model that a request named."""
    retries: int = 0
    model_seconds: float = 0
    waiting_seconds: float = 0
    """Time spent on a provider's limits and faults, with the agent's clock stopped."""
    tool_calls: int = 0
    failed_tool_calls: int = 0
    withheld: tuple[str, ...] = ()
    """Addresses and provider-side tools that the agent asked for and did not get."""


LeakKind = Literal["remote", "tag", "history", "objects", "key", "answers", "words"]


class Leak(Record):
    kind: LeakKind
    detail: str


class LeakCheck(Record):
    leaks: tuple[Leak, ...]
    seen: dict[str, str]
    """What the leak search saw inside the sandbox, for a person to check."""
    holds_key: bool = False
    """Whether a key was in the sandbox's own files or variables, in which case no agent ran."""
