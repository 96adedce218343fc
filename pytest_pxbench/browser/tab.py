"""A browser context at one app: act, wait for the page to come to rest, and tell what happened."""

import contextlib
import json
import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from playwright.sync_api import BrowserContext, Dialog, Error, Frame, Page, Request
from pydantic import TypeAdapter

from pytest_pxbench.browser.playwright_internals import closed_after
from pytest_pxbench.browser.view import TOKENS, Control, Known, View, find
from pytest_pxbench.builds.app import App
from pytest_pxbench.builds.relay import Exchange
from pytest_pxbench.errors import NotMeasured
from pytest_pxbench.records.steps import Step
from pytest_pxbench.redaction import redact
from pytest_pxbench.text import well_formed, well_formed_json

DESKTOP_WIDTH, PHONE_WIDTH, HEIGHT = 1280, 375, 800
PATIENCE_SECONDS = 20
"""A request that is open for longer is taken for a long poll, and not waited for again."""
FROZEN_SECONDS = 120
_ANY_ORIGIN = {"Access-Control-Allow-Origin": "*"}
_CONTROLS = TypeAdapter(list[Control])


class StepFailed(NotMeasured):
    """The page has no such control, or something covers it."""


@dataclass
class Effect:
    """What an action caused."""

    requests: list[Exchange] = field(default_factory=list)
    flashed: list[str] = field(default_factory=list)
    """Texts that appeared, however briefly."""
    dialogs: list[tuple[str, str]] = field(default_factory=list)
    """The type and message of each native dialog."""
    exceptions: list[str] = field(default_factory=list)
    withheld: list[str] = field(default_factory=list)
    """Stylesheets and scripts of other hosts, which the page had to do without."""
    stored: bool = False
    """Whether the browser's own storage changed."""
    opened: bool = False
    """Whether a download, file chooser or second window opened."""

    @property
    def writes(self) -> list[Exchange]:
        return [request for request in self.requests if request.writes]

    @property
    def changed_data(self) -> bool:
        return self.stored or any(not (request.injected or request.refused) for request in self.writes)

    @property
    def said(self) -> list[str]:
        return [*self.flashed, *(message for _, message in self.dialogs)]

    def __add__(self, later: "Effect") -> "Effect":
        pairs = zip(vars(self).values(), vars(later).values(), strict=True)
        joined: list[Any] = [(ours or theirs) if isinstance(ours, bool) else ours + theirs for ours, theirs in pairs]
        return Effect(*joined)


def context_options(app: App) -> dict[str, Any]:
    """The relay is the context's proxy, so it reaches the app and nothing else."""
    return {
        "base_url": app.origin,
        "proxy": {"server": app.url, "bypass": "<-loopback>"},
        "viewport": {"width": DESKTOP_WIDTH, "height": HEIGHT},
        "locale": "en-US",
        "timezone_id": "UTC",
        "reduced_motion": "reduce",
    }


@cache
def _page_scripts() -> str:
    return "\n".join(path.read_text("utf-8") for path in sorted(Path(__file__).with_name("page").glob("*.js")))


class Tab:
    """One browser context. With `hold_timers`, timers over a second fire only between actions, for repeatability."""

    def __init__(
        self,
        context: BrowserContext,
        app: App,
        *,
        known: Known | None = None,
        stand_ins: Mapping[str, Path] | None = None,
        hold_timers: bool = True,
    ) -> None:
        self.app = app
        self.accepts_dialogs = True
        self.trace_file: Path | None = None
        self.width = DESKTOP_WIDTH
        self.just_loaded = False
        """Set after signing in, so that `open` can skip loading the page that is already shown."""
        settings = {"holdTimers": hold_timers, "tokens": TOKENS, "known": known and known.model_dump()}
        context.add_init_script(
            f"(() => {{ const settings = {json.dumps(settings)}, api = {{}};\n{_page_scripts()}\n"
            "Object.defineProperty(window, '__px', { value: api }); })()"
        )
        self._stand_ins = stand_ins or {}
        for url, path in self._stand_ins.items():
            context.route(url, lambda route, _, path=path: route.fulfill(path=path, headers=_ANY_ORIGIN))
        context.set_default_timeout(PATIENCE_SECONDS * 1000)
        self.page = context.new_page()
        self._effect = Effect()
        self._logged = len(app.relay.log)
        self._open: dict[Request, float] = {}
        self._long_polls: set[str] = set()
        self._leaving: Request | None = None
        self._events = 0
        self._timers = 0
        self._answer = ""
        self._view: View | None = None
        self.page.on("request", self._began)
        self.page.on("requestfinished", self._ended)
        self.page.on("requestfailed", self._ended)
        self.page.on("framenavigated", self._arrived)
        self.page.on("dialog", self._asked)
        self.page.on("pageerror", lambda error: self._effect.exceptions.append(redact(well_formed(error.message))))
        self.page.on("download", self._opened)
        self.page.on("filechooser", self._opened)
        self.page.on("popup", self._opened)

    def close(self) -> None:
        if self.trace_file:
            self.page.context.tracing.stop(path=self.trace_file)
        self.page.context.close()

    def hand_over(self) -> Page:
        """Release the page to a caller who will handle its dialogs and windows."""
        self.page.remove_listener("dialog", self._asked)
        self.page.remove_listener("popup", self._opened)
        return self.page

    def call(self, function: str, *arguments: object) -> Any:
        """Call one of the page scripts' functions."""
        with self._watched():
            answer = self.page.evaluate("([name, values]) => __px[name](...values)", [function, arguments])
        return well_formed_json(answer)

    @contextlib.contextmanager
    def _watched(self) -> Iterator[None]:
        """Raises NotMeasured where the page froze or the browser died, since that says nothing about the app."""
        with closed_after(self.page, FROZEN_SECONDS) as froze:
            try:
                yield
            except Error as error:
                if froze():
                    raise NotMeasured(f"The page stopped answering for {FROZEN_SECONDS} seconds.") from None
                if self.page.is_closed() or "has been closed" in error.message or "crashed" in error.message:
                    raise NotMeasured(f"The browser lost the page: {error.message.splitlines()[0]}") from None
                raise

    def look(self, *, again: bool = False) -> View:
        if self._view is None or again:
            self._view = View.model_validate_json(self.call("look"))
        return self._view

    def walk(self, steps: Iterable[Step]) -> Effect:
        return sum((self.do(step) for step in steps), Effect())

    def do(self, step: Step) -> Effect:
        control = self._find(step) if self._timers else None
        waited = Effect() if control and control.live else self.pass_time()
        if step.action == "goto":
            if self.just_loaded and self.page.url == self.app.origin + step.value:
                self.just_loaded = False
                return waited
            return waited + self.act(lambda: self._goto(step.value))
        if step.action == "press":
            return waited + self.act(lambda: self.page.keyboard.press(step.value))
        control = self._find(step)
        if control is None:
            raise StepFailed(f"“{step}” failed: {self.look().address} has no such control.")
        return waited + self.act(lambda: self._operate(step, control), answer=step.value)

    def act(self, action: Callable[[], object], *, answer: str = "") -> Effect:
        self._answer, self.just_loaded = answer, False
        try:
            with self._watched():
                action()
        except Error as error:
            raise StepFailed(error.message.splitlines()[0]) from None
        return self.settle()

    def pass_time(self, rounds: int = 1) -> Effect:
        """Let toasts expire, delayed deletions commit and retries run."""
        effect = Effect()
        for _ in range(rounds):
            if self._timers and not self.app.relay.held:
                effect += self.act(lambda: self.call("passTime"))
        return effect

    def resize(self, width: int) -> None:
        self.width = width
        self.act(lambda: self.page.set_viewport_size({"width": width, "height": HEIGHT}))

    def aim(self, element: int) -> tuple[float, float] | None:
        point = self.call("aim", element)
        return point and (point[0], point[1])

    def settle(self) -> Effect:
        self._view = None
        deadline = time.monotonic() + 2 * PATIENCE_SECONDS
        for _ in range(1000):
            events = self._events
            try:
                seen = self.call("rest")
            except Error as error:
                if time.monotonic() > deadline:
                    raise NotMeasured(f"The browser lost the page: {error.message.splitlines()[0]}") from None
                continue  # The page navigated during the call.
            self._effect.flashed += seen["flashed"]
            self._effect.stored |= bool(seen["stores"])
            self._timers = seen["timers"]
            if (events == self._events and not self._waiting()) or time.monotonic() > deadline:
                break
        effect, self._effect = self._effect, Effect()
        log = self.app.relay.log[self._logged :]
        self._logged += len(log)
        effect.requests = log
        return effect

    def _find(self, step: Step) -> Control | None:
        if (target := step.target) is None:
            return None
        if self._view or not target.role:
            return self.look().find(target)
        return find(_CONTROLS.validate_json(self.call("candidates", target.role, target.name)), target)

    def _waiting(self) -> bool:
        for request, began in list(self._open.items()):
            if time.monotonic() - began > PATIENCE_SECONDS:
                self._long_polls.add(request.url.partition("?")[0])
                del self._open[request]
        return len(self._open) > self.app.relay.held

    def _goto(self, address: str) -> None:
        here = self.page.url
        try:
            # An address that differs only after its # would not load the page again.
            if "#" in address and here.partition("#")[0] == self.app.origin + address.partition("#")[0]:
                self.page.goto("about:blank")
            self.page.goto(self.app.origin + address, wait_until="domcontentloaded")
        except Error as error:
            if "net::ERR_" not in error.message:  # Otherwise the browser's error page is what a user sees.
                raise

    def _operate(self, step: Step, control: Control) -> None:
        if step.action in ("fill", "select"):
            element = self.page.evaluate_handle("id => __px.element(id)", control.id).as_element()
            assert element
            if step.action == "fill":
                element.fill(step.value, force=True)
            elif (index := self.call("optionIndex", control.id, step.value)) >= 0:
                element.select_option(index=index, force=True)
            else:
                element.select_option(label=step.value, force=True)
            return
        point = self.aim(control.id)
        if point is None and control.overlay is None:
            self.page.keyboard.press("Escape")  # An open menu may cover the control.
            self.call("rest")
            point = self.aim(control.id)
        if point is None:
            raise StepFailed(f"“{step}” failed: something covers the control.")
        self.page.mouse.move(*point)
        if step.action == "dblclick":
            self.page.mouse.dblclick(*point)
        elif step.action != "hover":
            self.page.mouse.click(*point, button="right" if step.action == "rightclick" else "left")

    def _began(self, request: Request) -> None:
        if request.is_navigation_request() and request.frame is self.page.main_frame:
            self._leaving = request
        elsewhere = request.url.startswith("http") and not self.app.relay.port_of(urlsplit(request.url).netloc)
        if elsewhere and request.resource_type in ("stylesheet", "script") and request.url not in self._stand_ins:
            self._effect.withheld.append(request.url)
        endless = request.resource_type in ("eventsource", "websocket", "media", "ping")
        if not endless and request.url.partition("?")[0] not in self._long_polls:
            self._open[request] = time.monotonic()
            self._events += 1

    def _ended(self, request: Request) -> None:
        self._events += self._open.pop(request, None) is not None

    def _arrived(self, frame: Frame) -> None:
        self._events += 1
        if frame is self.page.main_frame and self._leaving is not None:
            # The browser reports no end for some requests of a document that it has left.
            self._open = {request: began for request, began in self._open.items() if request is self._leaving}
            self._leaving = None

    def _asked(self, dialog: Dialog) -> None:
        if dialog.type != "beforeunload":
            self._effect.dialogs.append((dialog.type, well_formed(dialog.message)))
        with contextlib.suppress(Error):
            if dialog.type == "prompt":
                dialog.accept(self._answer) if self._answer else dialog.dismiss()
            else:
                dialog.accept() if self.accepts_dialogs or dialog.type == "beforeunload" else dialog.dismiss()

    def _opened(self, what: object) -> None:
        self._effect.opened = True
        if isinstance(what, Page):
            what.close()
