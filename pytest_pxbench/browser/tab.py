"""A browser context at one app: act, wait for the page to come to rest, and tell what happened."""

import contextlib
import json
import time
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from pathlib import Path
from typing import Any, cast
from urllib.parse import urlsplit

from playwright.sync_api import BrowserContext, ConsoleMessage, Dialog, ElementHandle, Error, Page, Request

from pytest_pxbench.assertions.watch import logged_crash
from pytest_pxbench.browser.faults import Faults
from pytest_pxbench.browser.files import Files
from pytest_pxbench.browser.foreign_files import ForeignFiles
from pytest_pxbench.browser.known import Known, LearntHabits
from pytest_pxbench.browser.operating import Operator, StepFailed
from pytest_pxbench.browser.playwright_internals import closed_after
from pytest_pxbench.browser.sockets import Sockets
from pytest_pxbench.browser.traffic import AGAIN, PATIENCE_SECONDS, Traffic
from pytest_pxbench.browser.window import DESKTOP_WIDTH, HEIGHT, Window
from pytest_pxbench.builds.app import App
from pytest_pxbench.errors import NotMeasured
from pytest_pxbench.records.effects import MAY_ONLY_READ, Effect, Exchange
from pytest_pxbench.records.steps import FaultKind, Step
from pytest_pxbench.records.view import TOKENS, View, mentions
from pytest_pxbench.redaction import redact
from pytest_pxbench.text import well_formed, well_formed_json

FROZEN_SECONDS = 120
_LEAVING_SECONDS = 2
_STACK_LETTERS = 2000
_EVENTS = ("dialogs", "exceptions", "stacks", "withheld", "unreachable", "opened")
_SEVERAL = 3
"""With fewer groups, each may be a card with a list in it."""


def context_options(app: App, zone: str = "UTC") -> dict[str, Any]:
    """The relay is the context's proxy, so it reaches the app and nothing else."""
    return {
        "base_url": app.origin,
        "proxy": {"server": app.url, "bypass": "<-loopback>"},
        "viewport": {"width": DESKTOP_WIDTH, "height": HEIGHT},
        "locale": "en-US",
        "timezone_id": zone,
        "reduced_motion": "reduce",
        "permissions": ["clipboard-read", "clipboard-write"],
    }


@cache
def _page_scripts() -> str:
    return "\n".join(path.read_text("utf-8") for path in sorted(Path(__file__).with_name("page").glob("*.js")))


class Tab:
    """One browser context.

    A `scripted` tab is repeatable: timers over a second fire only between actions, and sockets pass through us.
    """

    def __init__(
        self,
        context: BrowserContext,
        app: App,
        *,
        known: Known | None = None,
        habits: LearntHabits | None = None,
        foreign: ForeignFiles | None = None,
        scripted: bool = True,
        watched: bool = False,
        reads_whole: bool = False,
    ) -> None:
        self.app, self.habits = app, habits or LearntHabits()
        self.trace_file: Path | None = None
        self.knows_the_host = bool(known and known.elements)
        self.knows_all_screens = self.knows_the_host and not (known and known.elsewhere)
        self.has_timers = self.has_intervals = False
        """Whether anything would happen if the user waited."""
        self.just_loaded = False
        """Whether nothing was done since the page arrived, so that a step can skip loading it again."""
        self.history_entry = ""
        settings = {
            "holdTimers": scripted,
            "sampleRows": scripted and self.knows_the_host,
            "tokens": TOKENS,
            "tickers": self.habits.frozen().tickers,
            "known": (known or Known()).model_dump(),
        }
        context.add_init_script(
            f"(() => {{ const settings = JSON.parse({json.dumps(json.dumps(settings))}), api = {{}};\n"
            f"{_page_scripts()}\nObject.defineProperty(window, '__px', {{ value: api }}); }})()"
        )
        self._foreign, self._reads_whole = foreign or ForeignFiles({}), reads_whole
        self._foreign.serve(context)
        context.set_default_timeout(PATIENCE_SECONDS * 1000)
        self.page = context.new_page()
        self._window = Window(self.page, watched=watched or not scripted)
        self._traffic = Traffic(self.page, self.habits)
        self._faults = Faults(app.relay, Sockets(context, app.relay, self._traffic) if scripted else None)
        app.relay.only_reads = self._only_reads
        self._logged = len(app.relay.log)
        self._seen: dict[str, list[Any]] = {name: [] for name in _EVENTS}
        self._storage: str | None = None
        self._loading = self._declining = False
        self._answer = ""
        self._earlier: set[int] | None = None
        self._views: dict[bool, View] = {}
        """The readings of this state: the usual one, and the whole one."""
        self._columns: dict[str, tuple[str, ...]] = {}
        self._grouped: set[str] = set()
        self._files = Files(self.page)
        self._operator = Operator(self, self._files, self._faults)
        self.page.on("request", self._requested)
        self.page.on("dialog", self._asked)
        self.page.on("pageerror", self._threw)
        self.page.on("console", self._wrote_to_the_console)
        self.page.on("popup", self._opened)
        self._window.on_opening_another(lambda event: self._seen["opened"].append(event))

    @property
    def width(self) -> int:
        return self._window.width

    @property
    def is_at_the_app(self) -> bool:
        return self.page.url.startswith(self.app.origin)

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
            script = "async ([name, values]) => JSON.stringify(await __px[name](...values) ?? null)"
            answer = self.page.evaluate(script, [function, arguments])
        return well_formed_json(json.loads(answer))

    def inject(self, source: str) -> None:
        """Run a script in the page, and in each of its frames that has a document of the app's."""
        with self._watched():
            self.page.evaluate(source)
            for frame in self.page.frames[1:]:
                if frame.url.startswith((self.app.origin, "about:")):
                    with contextlib.suppress(Error):  # A frame that has just gone needs no script.
                        frame.evaluate(source)

    def handle(self, function: str, element: int) -> ElementHandle:
        """Playwright can click an element only by a handle from that element's own frame."""
        found = cast(ElementHandle, self.page.evaluate_handle(f"id => __px.{function}(id)", element))
        frame = found.owner_frame() if len(self.page.frames) > 1 else None
        if frame is None or frame is self.page.main_frame:
            return found
        return cast(ElementHandle, frame.evaluate_handle(f"id => top.__px.{function}(id)", element))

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

    def look(self, *, again: bool = False, whole: bool | None = None) -> View:
        """The page's state. Unless `whole`, the host's long lists are sampled, and no table is read."""
        whole = self._reads_whole if whole is None else whole
        if whole not in self._views or again:
            with self._watched():
                earlier = [self._columns if whole else None, sorted(self._grouped)]
                reading = self.page.evaluate("earlier => __px.look(...earlier)", earlier)
            self._views[whole] = View.model_validate_json(reading)
            self._columns |= {table.key: table.columns for table in self._views[whole].tables}
            self._grouped |= {table.key for table in self._views[whole].tables if table.groups >= _SEVERAL}
        return self._views[whole]

    def walk(self, steps: Iterable[Step]) -> Effect:
        return sum((self.do(step) for step in steps), Effect())

    def do(self, step: Step) -> Effect:
        if step.action in ("fault", "delay", "mend", "wait", "resize"):
            return self._vary(step)
        # A control that the last step brought may be in a toast, and gone once time has passed.
        control = self.look().find(step.target) if step.target and self.has_timers else None
        is_fleeting = control and (control.live or (self._earlier is not None and control.id not in self._earlier))
        waited = Effect() if is_fleeting else self.pass_time()
        self._earlier = {each.id for each in self.look().controls} if step.target else None
        if step.action == "goto":
            return waited + self._load(step.value)
        if step.action == "press":
            return waited + self.act(lambda: self.page.keyboard.press(step.value))
        if step.action in ("back", "reload"):
            return waited + self.act(lambda: self._move_in_history(step))
        if step.action == "scroll":
            return waited + self.act(lambda: self.call("scrollToEnd"))
        return waited + self._operator.take(step)

    def act(self, action: Callable[[], object], *, answer: str = "", declines: bool = False) -> Effect:
        self._answer, self._declining, self.just_loaded = answer, declines, False
        self._traffic.start_step()
        try:
            with self._watched():
                action()
        except Error as error:
            self._views = {}
            raise StepFailed(error.message.splitlines()[0]) from None
        return self.settle()

    def pass_time(self) -> Effect:
        """Let toasts expire, delayed deletions commit and retries run."""
        if not self.has_timers or self._faults.hold_a_request:
            return Effect()
        return self.act(lambda: self.call("passTime"))

    def resize(self, width: int) -> Effect:
        if width == self.width:
            return Effect()
        return self.act(lambda: self._window.resize(width))

    def screenshot(self) -> bytes:
        with self._watched():
            return self._window.picture()

    def outline(self) -> str:
        """The accessibility tree, as text."""
        self.call("silenceSpareRows", True)
        with self._watched():
            tree = self.page.locator(":root").aria_snapshot()
        self.call("silenceSpareRows", False)
        return tree

    def rest_pointer(self) -> None:
        """Take the pointer off the page, so that what shows does not depend on earlier steps."""
        if self._operator.is_pointing:
            self.page.mouse.move(-1, -1)
            self._operator.is_pointing, self._views = False, {}

    def settle(self) -> Effect:
        self._views = {}
        began, traffic = time.monotonic(), self._traffic
        flashed, stored, leaving, saves = [], False, False, False
        while True:
            events, is_late = traffic.events, time.monotonic() - began > 2 * PATIENCE_SECONDS
            try:
                seen = self.call("rest", list(self.habits.tickers), self._loading and not self.app.relay.faults)
                waiting = traffic.is_waiting(self.app.relay.held, lambda: bool(self.call("looksBusy")))
                if seen["idles"] and events == traffic.events and not waiting:
                    self.call("hurry")
                waiting |= seen["idles"]
            except Error as error:
                if is_late:
                    raise NotMeasured(f"The browser lost the page: {error.message.splitlines()[0]}") from None
                continue  # The page navigated during the call.
            flashed += seen["flashed"]
            saves |= seen["downloads"]
            stored |= seen["stores"] or (
                None not in (self._storage, seen["storage"]) and seen["storage"] != self._storage
            )
            self._storage, self.has_timers = seen["storage"] or self._storage, seen["timers"]
            self.has_intervals, self.history_entry = seen["intervals"], seen["entry"]
            self.habits.tickers.update(seen["tickers"])
            leaving = (leaving or seen["leaving"]) and not traffic.navigated
            waiting |= leaving and time.monotonic() - began < _LEAVING_SECONDS
            if (events == traffic.events and not waiting) or is_late:
                break
        requests = tuple(self.app.relay.log[self._logged :])
        self._logged += len(requests)
        events_seen, self._seen = self._seen, {name: [] for name in self._seen}
        with self._watched():
            asked, files = self._files.collect(is_due=saves or any(r.is_file and not r.failed for r in requests))
        noted = events_seen | {"flashed": flashed, "stored": stored, "asked_for_a_file": asked, "downloads": files}
        noted["opened"] = bool(events_seen["opened"] or asked or files)
        return Effect.model_validate(noted).model_copy(update={"requests": requests})

    def _vary(self, step: Step) -> Effect:
        if step.action == "wait":
            ticks = self.has_intervals and not self._faults.hold_a_request
            return self.pass_time() + (self.act(lambda: self.call("tick")) if ticks else Effect())
        if step.action == "resize":
            return self.resize(int(step.value))
        if step.action == "fault":
            self.just_loaded = False
            self._faults.add(cast(FaultKind, step.value), step.requests)
        elif step.action == "delay":
            self._faults.delay_the_next_read()
        elif self._faults.hold_a_request:
            return self.act(self._faults.clear)
        elif self.app.relay.faults:
            self.just_loaded = False
            self._faults.clear()
        return Effect()

    def _load(self, address: str) -> Effect:
        if self.just_loaded and self.page.url == self.app.origin + address:
            return Effect()
        self.rest_pointer()
        self._loading = True
        try:
            effect = self.act(lambda: self._goto(address))
        finally:
            self._loading = False
        self.just_loaded = not self.has_timers
        return effect

    def _only_reads(self, request: Exchange) -> bool:
        """What a page asks for as it loads is a read, whatever its method, unless it carries what we typed."""
        if request.method not in MAY_ONLY_READ or any(mentions(request.body, token) for token in TOKENS):
            return False
        if self._loading:
            self.habits.reads.add(request.key)
        is_poll = not self.habits.polls.isdisjoint((request.key, request.key + AGAIN))
        return request.key in self.habits.reads or (request.method == "POST" and is_poll)

    def _goto(self, address: str) -> None:
        here = self.page.url
        try:
            # An address that differs only after its # would not load the page again.
            if "#" in address and here.partition("#")[0] == self.app.origin + address.partition("#")[0]:
                self.page.goto("about:blank")
            self.page.goto(self.app.origin + address, wait_until="domcontentloaded")
        except Error as error:
            if (
                "net::ERR_" not in error.message and "Download is starting" not in error.message
            ):  # Otherwise the browser's error page is what a user sees.
                raise

    def _move_in_history(self, step: Step) -> None:
        self.rest_pointer()
        if step.value:
            self.call("returnTo", step.value)
        else:
            (self.page.go_back if step.action == "back" else self.page.reload)(wait_until="commit")

    def _requested(self, request: Request) -> None:
        elsewhere = request.url.startswith("http") and not self.app.relay.port_of(urlsplit(request.url).netloc)
        if elsewhere and request.resource_type in ("stylesheet", "script") and self._foreign.lacks(request.url):
            self._seen["withheld"].append(request.url)
        if elsewhere and request.resource_type in ("fetch", "xhr") and self._foreign.lacks(request.url):
            self._seen["unreachable"].append(urlsplit(request.url).netloc)

    def _threw(self, error: Error) -> None:
        self._note_exception(error.message, error.stack or "")

    def _wrote_to_the_console(self, message: ConsoleMessage) -> None:
        # Under a fault of ours, catching whatever follows and logging it is the right thing to do.
        if message.type == "error" and not self.app.relay.faults and (crash := logged_crash(message.text)):
            self._note_exception(crash, message.text)

    def _note_exception(self, message: str, stack: str) -> None:
        self._seen["exceptions"].append(redact(well_formed(message)))
        self._seen["stacks"].append(redact(well_formed(stack))[:_STACK_LETTERS])

    def _asked(self, dialog: Dialog) -> None:
        if dialog.type != "beforeunload":
            self._seen["dialogs"].append((dialog.type, well_formed(dialog.message)))
        with contextlib.suppress(Error):
            if dialog.type == "prompt":
                dialog.accept(self._answer) if self._answer else dialog.dismiss()
            else:
                dialog.dismiss() if self._declining and dialog.type != "beforeunload" else dialog.accept()

    def _opened(self, window: Page) -> None:
        window.close()
