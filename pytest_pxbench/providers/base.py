"""What each provider's file defines: its address and key, and how to read its requests and replies."""

import json
import os
import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from pytest_pxbench.providers.messages import Json, ModelReply, NewMessages
from pytest_pxbench.redaction import is_placeholder


class Api(ABC):
    generating: re.Pattern[str]
    """The paths, after the API's version, of calls that cost money."""
    free: re.Pattern[str] | None = None
    reply_field: str
    """A field that only its replies have."""

    def model(self, path: str, request: Json) -> str:
        return str(request.get("model", ""))

    @abstractmethod
    def withhold_web(self, request: Json) -> list[str]:
        """Remove the tools that run at the provider, and return their names."""

    @abstractmethod
    def new_messages(self, request: Json) -> NewMessages: ...

    @abstractmethod
    def reply(self, events: Sequence[Json]) -> ModelReply:
        """Read a reply from the events of a stream. A reply that is not streamed is a single event."""

    def as_events(self, reply: Json) -> Iterator[Json]:
        """A whole reply, as a stream would carry it."""
        yield reply


@dataclass(frozen=True)
class Provider:
    name: str
    default_model: str
    key_variables: tuple[str, ...]
    key_header: str
    base_variables: Mapping[str, str]
    """Each variable for the base URL, with the path that its value ends in. Clients differ on both."""
    default_base: str
    """The base URL, ending in the API's version."""
    apis: tuple[Api, ...]
    key_prefix: str = ""
    account_variables: Mapping[str, str] = field(default_factory=dict)
    """The headers that say which part of an account pays, each with its variable."""

    @property
    def account_headers(self) -> dict[str, str]:
        given = {header: os.environ.get(name, "").strip() for header, name in self.account_variables.items()}
        return {header: value for header, value in given.items() if value}

    @property
    def advice(self) -> str:
        """What to do when it refuses the account."""
        parts = " or ".join(self.account_variables.values())
        shared = f" A key for a whole organization may need {parts}." if parts else ""
        return f"Check {self.key_variables[0]}, its credit and spending limit, and the base URL.{shared}"

    @property
    def key(self) -> str:
        """The key, or an empty text. A placeholder counts only with a base URL of the user's own."""
        given = filter(None, (os.environ.get(name, "").strip() for name in self.key_variables))
        return next((key for key in given if self.base != self.default_base or not is_placeholder(key)), "")

    @property
    def version(self) -> str:
        return "/" + self.default_base.rpartition("/")[2]

    @property
    def base(self) -> str:
        for name, ending in self.base_variables.items():
            if url := os.environ.get(name, "").strip().rstrip("/"):
                return url if ending or url.endswith(self.version) else url + self.version
        return self.default_base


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


def after_last(entries: Sequence[Json], is_from_model: Callable[[Json], bool]) -> Sequence[Json]:
    last = max((number for number, entry in enumerate(entries) if is_from_model(entry)), default=-1)
    return entries[last + 1 :]


def events_in(body: bytes) -> list[Json]:
    text = body.decode(errors="replace").lstrip()
    documents = [text] if text.startswith(("{", "[")) else re.findall(r"(?m)^data: ?(\{.*)", text)
    events = []
    for document in documents:
        try:
            parsed = json.loads(document)
        except ValueError:  # Skips the last line of a stream that broke off.
            continue
        events += parsed if isinstance(parsed, list) else [parsed]
    return events
