"""A request and a reply, in the terms that every provider's API is read into."""

import re
from dataclasses import dataclass, field
from typing import Any

Json = dict[str, Any]
# Only Anthropic and Gemini have a field for a failed tool call. Elsewhere the result's text says so.
_EXIT_STATUS = re.compile(
    r"(?:^|\n)(?:Exit code:?|Process exited with code) -?[1-9]|(?:<returncode>|\"(?:returncode|exit_code)\": ?)-?[1-9]"
    r"|\A(?:error|apply_patch verification failed)\b",
    re.IGNORECASE,
)


@dataclass
class ToolOutput:
    call_id: str | None
    text: str
    failed: bool = False
    name: str | None = None

    def __post_init__(self) -> None:
        self.failed |= bool(_EXIT_STATUS.search(self.text))


@dataclass
class NewMessages:
    """What a request adds to its conversation, after the model's last turn."""

    system: list[str] = field(default_factory=list)
    user: list[str] = field(default_factory=list)
    results: list[ToolOutput] = field(default_factory=list)


@dataclass
class ToolRequest:
    id: str | None
    name: str
    arguments: Json | str


@dataclass
class TokenCounts:
    input: int
    """Includes tokens read from and written to the cache."""
    output: int
    """Includes reasoning tokens."""
    cached: int = 0
    newly_cached: int = 0
    cached_for_long: dict[str, int] = field(default_factory=dict)
    """Those of them that cost more since they are kept longer, by litellm's name for the time."""


@dataclass
class ModelReply:
    text: str = ""
    reasoning: str = ""
    calls: list[ToolRequest] = field(default_factory=list)
    tokens: TokenCounts | None = None
    finished: bool = False
    """False for a stream that broke off, or that carried an error."""
