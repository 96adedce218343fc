"""What a step set off: its requests, dialogs and exceptions."""

import re
from typing import Literal, Self

from pydantic import ConfigDict, Field

from pytest_pxbench.records.base import Record, Verbatim

SEND = "SEND"
"""The method of a message on a WebSocket."""
MAY_ONLY_READ = ("POST", SEND)
"""The methods that apps both read and write with."""


class Exchange(Record):
    """One request and its answer. The relay fills it in as the answer arrives."""

    model_config = ConfigDict(frozen=False)

    method: str
    path: str
    kind: Literal["page", "data", "asset"]
    operation: Verbatim[str] = ""
    """What its body asks for, which tells apart the requests that share one address."""
    status: int | None = None
    """None until the app answers."""
    reply: str = ""
    """The start of an error's body."""
    injected: bool = False
    held: bool = False
    reads: bool = False
    """Whether it is known only to read, whatever its method."""
    is_file: bool = False
    """Whether the browser saves its answer, and stays on the page."""
    body: str = Field(default="", exclude=True, repr=False)

    @property
    def writes(self) -> bool:
        """Whether it may have written. Only a fresh load shows that it did."""
        return self.method not in ("GET", "HEAD", "OPTIONS") and not self.reads

    @property
    def failed(self) -> bool:
        return self.status is not None and self.status >= 400

    @property
    def refused(self) -> bool:
        return self.failed and self.status is not None and self.status < 500

    @property
    def masked_path(self) -> str:
        return masked(self.path)

    @property
    def key(self) -> str:
        """Equal for requests that ask the same of other things."""
        return " ".join(filter(None, ("" if self.method == "GET" else self.method, self.masked_path, self.operation)))

    def __str__(self) -> str:
        return f"{self.method} {self.path} → {self.status or 'no answer'}"


def masked(path: str) -> str:
    """Without ids or a query."""
    return re.sub(r"[^/.]*\d[^/.]*|(?=[^/.]*[A-Z])[\w-]{16,}", ":id", path.partition("?")[0])


class SavedFile(Record):
    name: str
    text: str
    is_whole: bool = True


class Effect(Record):
    requests: tuple[Exchange, ...] = ()
    flashed: tuple[str, ...] = ()
    """Texts that appeared, however briefly."""
    dialogs: tuple[tuple[str, str], ...] = ()
    """The type and message of each native dialog."""
    exceptions: tuple[str, ...] = ()
    stacks: tuple[str, ...] = ()
    """The start of each exception's stack trace."""
    withheld: tuple[str, ...] = ()
    """Stylesheets and scripts of other hosts, which the page had to do without."""
    unreachable: tuple[str, ...] = ()
    """The other hosts that it asked for data, in vain."""
    stored: bool = False
    """Whether the browser's own storage or cookies changed."""
    opened: bool = False
    """Whether a download, file chooser or second window opened."""
    asked_for_a_file: bool = False
    downloads: tuple[SavedFile, ...] = ()

    @property
    def writes(self) -> list[Exchange]:
        return [request for request in self.requests if request.writes]

    def writes_as(self, kind: Literal["page", "data"]) -> bool:
        return any(request.kind == kind for request in self.writes)

    @property
    def may_have_written(self) -> bool:
        """A link that redirects counts, since plain links delete and sign out too."""
        redirected = any(request.kind == "page" and request.status in (302, 303) for request in self.requests)
        return self.stored or redirected or any(not (request.injected or request.refused) for request in self.writes)

    @property
    def was_accepted(self) -> bool:
        return self.stored or any(not request.failed for request in self.writes)

    @property
    def ends_on_an_error_page(self) -> bool:
        statuses = [request.status or 0 for request in self.requests if request.kind == "page"]
        return bool(statuses) and (statuses[-1] == 404 or statuses[-1] >= 500)

    @property
    def met_a_fault(self) -> bool:
        return any(request.injected or request.held for request in self.requests)

    @property
    def said(self) -> list[str]:
        return [*self.flashed, *(message for _, message in self.dialogs)]

    def asked(self, kind: str) -> str | None:
        """The message of a native dialog of that type."""
        return next((message for own, message in self.dialogs if own == kind), None)

    def failures(self, *, with_ids: bool = False) -> list[str]:
        return [
            f"{each.method} {each.path.partition('?')[0] if with_ids else each.masked_path} answered {each.status}"
            for each in self.requests
            if each.failed and not each.injected and each.path != "/favicon.ico"
        ]

    def trimmed(self) -> Self:
        """A copy for the trace, which later answers no longer change."""
        requests = tuple(each.model_copy() for each in self.requests if each.kind != "asset" or each.failed)
        return self.model_copy(update={"requests": requests, "flashed": self.flashed[-8:]})

    def __add__(self, later: "Effect") -> "Effect":
        pairs = ((name, ours, getattr(later, name)) for name, ours in self)
        return self.model_copy(update={name: (a or b) if isinstance(a, bool) else a + b for name, a, b in pairs})
