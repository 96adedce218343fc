"""What the gateway reads from a provider's protocol. It translates nothing: bytes go through as they came."""

import json
import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

from pytest_pxbench.providers import Provider

Json = dict[str, Any]
# Only Anthropic and Gemini have a field for a failure. Elsewhere programs say so in the result's own words.
_EXIT_STATUS = re.compile(
    r"(?:^|\n)(?:Exit code:?|Process exited with code) -?[1-9]|(?:<returncode>|\"(?:returncode|exit_code)\": ?)-?[1-9]"
    r"|\A(?:error|apply_patch verification failed)\b",
    re.IGNORECASE,
)


@dataclass
class Result:
    call_id: str | None
    text: str
    failed: bool = False
    name: str | None = None

    def __post_init__(self) -> None:
        self.failed |= bool(_EXIT_STATUS.search(self.text))


@dataclass
class News:
    """What a request adds to its conversation, after the model's last turn."""

    system: list[str] = field(default_factory=list)
    user: list[str] = field(default_factory=list)
    results: list[Result] = field(default_factory=list)


@dataclass
class Call:
    id: str | None
    name: str
    arguments: Json | str


@dataclass
class Tokens:
    input: int
    """The cached and the newly cached included."""
    output: int
    """Reasoning included."""
    cached: int = 0
    newly_cached: int = 0


@dataclass
class Answer:
    text: str = ""
    reasoning: str = ""
    calls: list[Call] = field(default_factory=list)
    tokens: Tokens | None = None
    finished: bool = False
    """False for a stream that broke off, or that carried an error."""


class Dialect(ABC):
    provider: Provider
    generating: re.Pattern[str]
    """The paths, after the API's version, of calls that cost money."""
    free: re.Pattern[str] | None = None

    def model(self, path: str, request: Json) -> str:
        return str(request.get("model", ""))

    @abstractmethod
    def withhold_web(self, request: Json) -> list[str]:
        """Take out the tools that run at the provider, and name them."""

    @abstractmethod
    def news(self, request: Json) -> News: ...

    @abstractmethod
    def answer(self, events: Sequence[Json]) -> Answer:
        """From the events of a stream, or from a whole reply as the only one."""


def keep_tools(request: Json, is_local: Callable[[Json], bool], *fields: str) -> list[str]:
    tools = request.get("tools") or []
    withheld = [str(tool.get("type") or next(iter(tool), "")) for tool in tools if not is_local(tool)]
    if withheld:
        request["tools"] = list(filter(is_local, tools))
    return withheld + [name for name in fields if request.pop(name, None) is not None]


def fetched_urls(value: object) -> Iterator[str]:
    """Addresses that a request would have the provider fetch, as for an image."""
    if isinstance(value, list):
        for inner in value:
            yield from fetched_urls(inner)
    elif isinstance(value, dict) and value.get("type") != "tool_use":
        for name, inner in value.items():
            url = inner.get("url") if name in ("source", "image_url") and isinstance(inner, dict) else inner
            if name in ("source", "image_url", "file_url", "fileUri", "file_uri") and str(url).lower()[:4] == "http":
                yield str(url)
            elif name not in ("tools", "functionCall", "response"):
                yield from fetched_urls(inner)


def text_of(content: object) -> str:
    if isinstance(content, list):
        return "\n".join(part.get("text", f"[{part.get('type', 'media')}]") for part in content)
    return str(content or "")


def since(entries: Sequence[Json], is_the_models: Callable[[Json], bool]) -> Sequence[Json]:
    last = max((number for number, entry in enumerate(entries) if is_the_models(entry)), default=-1)
    return entries[last + 1 :]


def events_in(reply: bytes) -> list[Json]:
    text = reply.decode(errors="replace").lstrip()
    documents = [text] if text.startswith(("{", "[")) else re.findall(r"(?m)^data: ?(\{.*)", text)
    events = []
    for document in documents:
        try:
            parsed = json.loads(document)
        except ValueError:  # The last line of a stream that broke off.
            continue
        events += parsed if isinstance(parsed, list) else [parsed]
    return events
