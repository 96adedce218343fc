"""Which of a page's open requests it is waiting for. The network may never fall silent."""

import time
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from urllib.parse import urlsplit

from playwright.sync_api import Frame, Page, Request

from pytest_pxbench.browser.known import LearntHabits
from pytest_pxbench.builds.operations import described

QUIET_SECONDS = 10
"""A read that stays open for longer, on a page that shows no sign of waiting, is a long poll."""
PATIENCE_SECONDS = 20
"""Any request that stays open for longer is one."""
AGAIN = " again"
_ECHO_SECONDS = 1
_POLLED_TIMES = 4
_ENDLESS = ("eventsource", "websocket", "media", "ping")


@dataclass
class _Open:
    key: str
    began: float
    reads: bool
    slow: bool = False


class Traffic:
    def __init__(self, page: Page, habits: LearntHabits) -> None:
        self.events = 0
        self.navigated = False
        """Whether this step has asked for another page."""
        self._page, self._habits = page, habits
        self._open: dict[object, _Open] = {}
        self._polling: dict[object, str] = {}
        self._answered: Counter[str] = Counter()
        self._loaded: set[str] = set()
        self._overdue: set[str] = set()
        self._owed: set[str] = set()
        self._echo_due = 0.0
        self._leaving: Request | None = None
        self._step_began = time.monotonic()
        page.on("request", self._requested)
        page.on("requestfinished", self._finished)
        page.on("requestfailed", self.ended)
        page.on("framenavigated", self._arrived)

    def start_step(self) -> None:
        self._answered.clear()
        # A poll asks again as soon as it is answered. What did not was only slow, and is waited for from now on.
        self._habits.polls.difference_update(self._owed)
        self._owed = set()
        self._step_began, self.navigated = time.monotonic(), False

    def began(self, request: object, key: str, *, reads: bool, data: bool = True) -> None:
        # One address may send the data at once, and be asked again for changes.
        key = f"{key}{AGAIN}" if key in self._loaded and key not in self._habits.polls else key
        if data and self._answered[key] >= _POLLED_TIMES and time.monotonic() - self._step_began > QUIET_SECONDS:
            self._habits.polls.add(key)
        if key in self._habits.polls:
            self._polling[request] = key
            self._owed.discard(key)
            return
        self._open[request] = _Open(key, time.monotonic(), reads, slow=not data)
        self.events += 1

    def ended(self, request: object) -> None:
        if self._polling.pop(request, None) and self._echo_due:
            self._echo_due = 0
            self.events += 1
        if (ended := self._open.pop(request, None)) is None:
            return
        self.events += 1
        self._loaded.add(ended.key)
        # Requests that overlap are a page filling itself. A poll asks again only after its answer.
        if all(other.key != ended.key for other in self._open.values()):
            self._answered[ended.key] += 1
        if not ended.reads and self._polling:  # Its result may come by the long poll.
            self._echo_due = time.monotonic() + _ECHO_SECONDS

    def is_waiting(self, held: int, looks_busy: Callable[[], bool]) -> bool:
        """`held` requests are kept open by a fault, and nobody waits for those."""
        now = time.monotonic()
        for request, each in list(self._open.items()) if len(self._open) > held else ():
            if now - each.began > QUIET_SECONDS and not each.slow:
                each.slow = not each.reads or looks_busy()
            if each.key in self._habits.polls or now - each.began > (PATIENCE_SECONDS if each.slow else QUIET_SECONDS):
                self._overdue.update([] if each.key in self._habits.polls else [each.key])
                self._habits.polls.add(each.key)
                self._polling[request] = self._open.pop(request).key
        return len(self._open) > held or now < self._echo_due

    def _finished(self, request: Request) -> None:
        if (key := self._polling.get(request)) and key in self._overdue:
            self._owed.add(key)
        self.ended(request)

    def _requested(self, request: Request) -> None:
        if request.is_navigation_request():
            self.navigated = True
            self._leaving = request if request.frame is self._page.main_frame else self._leaving
        if request.resource_type not in _ENDLESS:
            body = (request.post_data_buffer or b"").decode(errors="replace")
            exchange = described(request.method, urlsplit(request.url).path, "data", body)
            reads = not exchange.writes or exchange.key in self._habits.reads
            self.began(request, exchange.key, reads=reads, data=request.resource_type in ("fetch", "xhr"))

    def _arrived(self, frame: Frame) -> None:
        self.events += 1
        if frame is self._page.main_frame and self._leaving is not None:
            # The browser reports no end for some requests of a document that it has left.
            self._open = {request: each for request, each in self._open.items() if request is self._leaving}
            self._leaving, self._polling, self._loaded, self._echo_due = None, {}, set(), 0
