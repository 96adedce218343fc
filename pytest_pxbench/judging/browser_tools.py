"""The judge's tools for using the running app."""

import re
from collections.abc import Callable, Iterable, Mapping
from contextlib import ExitStack, closing, suppress
from dataclasses import replace
from typing import get_args
from urllib.parse import urljoin

from playwright.sync_api import ElementHandle, Error, Locator

from pytest_pxbench.browser.files import as_upload
from pytest_pxbench.browser.tab import Tab
from pytest_pxbench.browser.window import DESKTOP_WIDTH
from pytest_pxbench.builds.relay import Fault
from pytest_pxbench.exploration.experiments.setting import Setting
from pytest_pxbench.judging import tool_schemas
from pytest_pxbench.judging.flow_tracker import FlowTracker
from pytest_pxbench.judging.page_outline import changes, outline, untold
from pytest_pxbench.judging.tool_schemas import ToolError
from pytest_pxbench.records.effects import Effect, Exchange
from pytest_pxbench.records.feature import FeatureMap, Surface
from pytest_pxbench.records.steps import BACK, SCROLL, Gesture, Target, goto, press
from pytest_pxbench.records.trace import Episode
from pytest_pxbench.records.view import Control, View
from pytest_pxbench.text import clip

_REF = re.compile(r"(?:\[?ref=)?((?:f\d+)?e\d+)\]?")
_ACTION_MS = 3000
_DELAY_SECONDS = 10
_MOST_SURFACES = 12
_REPLAYED = {"wait", *(action for literal in get_args(Gesture) for action in get_args(literal))}
_AT_THE_SAME_APP = ("second", "other_account")


def paths_of(found: FeatureMap, episodes: Iterable[Episode] = ()) -> dict[str, Surface]:
    paths = {
        name: Surface(steps=flow.steps, populated=flow.populated) for name, flow in found.flows.items() if flow.commit
    }
    for episode in (episode for episode in episodes if not episode.law):
        if all(step.action in _REPLAYED for step in episode.visits[0].steps):
            paths.setdefault(episode.flow, Surface(steps=episode.visits[0].steps))
    return paths | {f"surface {number}": surface for number, surface in enumerate(found.surfaces[:_MOST_SURFACES], 1)}


class BrowserTools:
    """The browser tools of one judge. The app boots on first use, and timers run as they would for a user."""

    def __init__(self, setting: Setting, paths: Mapping[str, Surface]) -> None:
        self.flow_tracker = FlowTracker()
        self.which = "main"
        self._setting, self._paths = setting, paths
        self._open = ExitStack()
        self._tabs: dict[str, Tab] = {}
        self._trees: dict[str, list[str]] = {}
        self._console: list[str] = []
        self._remarks: list[str] = []
        self._standing: list[str] = []
        self._fault: Fault | None = None

    def close(self) -> None:
        self._open.close()
        self._tabs, self._trees = {}, {}

    @property
    def tab(self) -> Tab:
        return self._tab(self.which)

    def navigate(self, call: tool_schemas.Navigate) -> str:
        if call.address.strip().lower() == "back":
            return self._report(self.tab.do(BACK))
        here, origin = self.tab.page.url, self.tab.app.origin
        try:
            # Links in the accessibility tree are relative.
            url = urljoin(here if here.startswith(origin) else origin, call.address)
        except ValueError:
            url = ""
        if not f"{url}/".startswith(f"{origin}/"):
            raise ToolError("Only the app can be opened. Give one of its addresses, such as /.")
        return self._report(self.tab.do(goto(url.removeprefix(origin) or "/")))

    def click(self, call: tool_schemas.Click) -> str:
        tab = self.tab
        before = self._look()
        element, control = self._locate(call.target, before, fields=False)
        actions: dict[str, Callable[[], None]] = {
            "click": lambda: element.click(timeout=_ACTION_MS),
            "double": lambda: element.dblclick(timeout=_ACTION_MS),
            "right": lambda: element.click(button="right", timeout=_ACTION_MS),
            "decline": lambda: element.click(timeout=_ACTION_MS),
            "hover": lambda: element.hover(timeout=_ACTION_MS),
        }
        if control and control.disabled and call.how != "hover":
            raise ToolError("That control is disabled.")
        effect = tab.act(actions[call.how], answer=call.answer, declines=call.how == "decline")
        if call.how not in ("hover", "decline"):
            self._tracker().acted(before, control, "", effect, tab.look())
        return self._report(effect)

    def drag(self, call: tool_schemas.Drag) -> str:
        mouse, view = self.tab.page.mouse, self._look()
        start, end = (self._locate(each, view, fields=False, texts=True)[0] for each in (call.target, call.onto))

        def move() -> None:
            start.hover(timeout=_ACTION_MS)
            mouse.down()
            try:
                # Scripts that drag by the pointer need several moves to notice.
                box = end.bounding_box() or {"x": 0, "y": 0, "width": 0, "height": 0}
                mouse.move(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2 + 4, steps=6)
            finally:
                mouse.up()

        self._tracker().exercised = True
        return self._report(self.tab.act(move))

    def scroll(self, call: tool_schemas.Scroll) -> str:
        return self._report(self.tab.do(SCROLL))

    def upload(self, call: tool_schemas.Upload) -> str:
        element, page = self._locate(call.target, self._look(), fields=False)[0], self.tab.page

        def choose() -> None:
            with page.expect_file_chooser(timeout=_ACTION_MS) as opened:
                element.click(timeout=_ACTION_MS)
            opened.value.set_files(as_upload(call.text, opened.value.element.get_attribute("accept") or ""))

        self._tracker().exercised = True
        return self._report(self.tab.act(choose).model_copy(update={"asked_for_a_file": False, "opened": False}))

    def type(self, call: tool_schemas.Type) -> str:
        before = self._look()
        element, control = self._locate(call.target, before, fields=True)
        if control and control.field and control.field.type == "select":
            effect = self.tab.act(lambda: element.select_option(call.text, timeout=_ACTION_MS))
        else:
            effect = self.tab.act(lambda: element.fill(call.text, timeout=_ACTION_MS))
        self._tracker().typed(before, control, call.text)
        return self._report(effect)

    def press(self, call: tool_schemas.Press) -> str:
        effect, stops = Effect(), []
        for key in call.keys.split()[:40]:
            before = self._look()
            pressed = self.tab.do(press(key))
            self._tracker().acted(before, _focused(before), key, pressed, self.tab.look())
            effect += pressed
            stops.append(str(_focused(self.tab.look()) or "nothing"))
        return f"Focus went to: {' → '.join(stops)}\n{self._report(effect)}"

    def resize(self, call: tool_schemas.Resize) -> str:
        self.tab.resize(call.width)
        sideways: int = self.tab.call("sidewaysScroll")
        return (f"The page scrolls sideways by {sideways} px.\n" if sideways > 1 else "") + self._report(Effect())

    def screenshot(self, call: tool_schemas.Screenshot) -> tuple[str, bytes]:
        if call.target:
            self._locate(call.target, self._look(), fields=False)[0].scroll_into_view_if_needed(timeout=_ACTION_MS)
        self._tracker().looked = True
        picture = self.tab.page.screenshot(type="jpeg", quality=75)
        return f"Screenshot of {self._where()}", picture

    def screen(self) -> bytes | None:
        """A screenshot for the tool log. It opens nothing, and does not count as using the app."""
        with suppress(Error):
            if tab := self._tabs.get(self.which):
                return tab.page.screenshot(type="jpeg", quality=60, caret="initial", timeout=_ACTION_MS)
        return None

    def read_page(self, call: tool_schemas.ReadPage) -> str:
        self._trees.pop(self.which, None)
        return self._report(self.tab.settle(), whole=call.whole)

    def read_logs(self, call: tool_schemas.ReadLogs) -> str:
        self.tab.settle()
        network = [_describe_request(each) for each in self.tab.app.relay.log if each.kind != "asset" or each.failed]
        return "\n".join((network if call.log == "network" else self._console)[-40:]) or "The log is empty."

    def set_fault(self, call: tool_schemas.SetFault) -> str:
        def matches(request: Exchange) -> bool:
            kind = call.requests == "all" or request.writes == (call.requests == "writes")
            reachable = request.kind == "data" or (request.kind == "page" and request.writes and call.fault != "delay")
            return kind and reachable and call.path_contains in request.path

        effects: dict[str, Fault] = {
            "http_500": Fault("status", matches),
            "drop": Fault("drop", matches),
            "delay": Fault("hold", matches, seconds=_DELAY_SECONDS),
        }
        self._fault = effects.get(call.fault)
        relay = self.tab.app.relay
        waiting = [request for request in relay.log if request.status is None and not request.injected]
        relay.clear_faults()
        relay.faults += [self._fault] if self._fault else []
        if self._fault:
            return "The fault is set. Loads of whole pages are spared."
        effect = Effect(requests=tuple(waiting)) + self.tab.settle()
        return f"No fault is set now.\n{self._report(effect)}"

    def use_browser(self, call: tool_schemas.UseBrowser) -> str:
        if call.which == "other_account" and not self._setting.build.scenario.settings.host.second_sign_in:
            raise ToolError("This app has no second account.")
        self.which = call.which
        return self.read_page(tool_schemas.ReadPage())

    def replay(self, call: tool_schemas.Replay) -> str:
        found, name = self._setting.found, call.path.strip().lower()
        if (path := self._paths.get(name)) is None:
            raise ToolError(f"The map's paths are: {', '.join(self._paths) or 'none'}.")
        width = self._tabs["main"].width if "main" in self._tabs else DESKTOP_WIDTH
        self.close()
        self.which = "main"
        self.tab.walk(found.setup if path.populated else ())
        lines = ["Entries were created first, by the create path."] if path.populated and found.setup else []
        for step in path.steps[: max(len(path.steps) - call.stop_early, 1)]:
            if self._fault and step is path.steps[-1] and not call.stop_early:
                self.tab.app.relay.faults.append(self._fault)
            effect = self.tab.do(step)
            described = _describe_effect(effect) if step.action != "goto" else []
            lines += [str(step), *(f"  {line}" for line in described)]
        if self._fault and call.stop_early:
            self.tab.app.relay.faults.append(self._fault)
        self.flow_tracker.exercised = True
        for flow in found.flows:
            if flow == name:
                self.flow_tracker.prepared(flow) if call.stop_early else self.flow_tracker.tried.add(flow)
                self.flow_tracker.tried |= {"create"} if path.populated else set()
        if width != DESKTOP_WIDTH:
            self.tab.resize(width)
            lines.append(f"That was at {DESKTOP_WIDTH} px; the window is now {width} px again.")
        return "\n".join([*lines, self._report(Effect())])

    def _tab(self, which: str) -> Tab:
        if which not in self._tabs:
            tab_factory = replace(self._setting.host if which == "host" else self._setting.build, scripted=False)
            if which in _AT_THE_SAME_APP:
                tab_factory = replace(tab_factory, as_second_account=which == "other_account")
                tab = self._open.enter_context(closing(tab_factory.tab(self._tab("main").app)))
            else:
                tab = self._open.enter_context(tab_factory.fresh())
            tab.page.on("console", lambda message: self._console.append(clip(f"{message.type}: {message.text}", 300)))
            tab.page.on("pageerror", lambda error: self._console.append(clip(f"uncaught: {error.message}", 300)))
            tab.walk(tab_factory.starts[0])
            self._tabs[which] = tab
        return self._tabs[which]

    def _tracker(self) -> FlowTracker:
        """The tracker for this action. Actions on the untouched host go to a throwaway one."""
        return FlowTracker() if self.which == "host" else self.flow_tracker

    def _look(self) -> View:
        return self.tab.look(again=True)  # The page may have changed while we waited for the model.

    def _locate(
        self, target: str, view: View, *, fields: bool, texts: bool = False
    ) -> tuple[Locator | ElementHandle, Control | None]:
        page = self.tab.page
        if ref := _REF.fullmatch(target.strip()):
            if f"[ref={ref[1]}]" not in page.aria_snapshot(mode="ai"):
                raise ToolError("That ref is not on the page now. Use a name, or read the page again.")
            element = page.get_by_ref(ref[1])
            number = element.evaluate("element => top.__px.idOfControl(element)")
            return element, next((control for control in view.controls if control.id == number), None)
        fitting = tuple(control for control in view.controls if control.field or not fields)
        control = view.model_copy(update={"controls": fitting}).find(Target(name=target.strip()))
        if control is None and texts and (text := next((t for t in view.texts if t.text == target.strip()), None)):
            return self.tab.handle("element", text.id), None
        if control is None:
            raise ToolError(f"No {'field' if fields else 'control'} here has that name. Read the page for its ref.")
        if (namesakes := sum(other.name == control.name for other in fitting)) > 1:
            self._remarks.append(f"{namesakes} controls have that name, and the first was used. A ref picks another.")
        return self.tab.handle("pressable", control.id), control

    def _where(self) -> str:
        return f"{self.tab.page.url.removeprefix(self.tab.app.origin)} ({self.which} browser, {self.tab.width} px)"

    def _report(self, effect: Effect, *, whole: bool = False) -> str:
        self._tracker().looked = True
        before, snapshot = self._trees.get(self.which), self.tab.page.aria_snapshot(mode="ai")
        tree = self._trees[self.which] = outline(snapshot, whole=whole)
        changed = changes(before, tree) if before else tree
        heading = "Changed in the tree:" if before and len(changed) < len(tree) * 0.8 else "The tree:"
        shown = "\n".join(changed if heading != "The tree:" else tree) or "Nothing."
        effect = effect.model_copy(update={"flashed": untold(effect.flashed, shown, snapshot)})
        # Playwright's tree leaves this state out.
        current = self.tab.page.locator("[aria-current]:not([aria-current=false]):visible").all_inner_texts()
        marked = f"Has aria-current: {', '.join(' '.join(t.split()) for t in current) or 'nothing'}"
        # These two are told only when they change, or with the whole tree.
        standing = [f"At {self._where()}", marked]
        lines = [line for line in standing if not before or line not in self._standing]
        lines += [*self._remarks, *_describe_effect(effect), heading, clip(shown, 30_000 if whole else 9_000)]
        self._standing, self._remarks = standing, []
        return "\n".join(lines)


def _focused(view: View) -> Control | None:
    return next((control for control in view.controls if control.id == view.focus), None)


def _describe_request(request: Exchange) -> str:
    cause = " (your fault setting)" if request.injected else ""
    return clip(f"{request}{cause} {' '.join(request.reply.split())}".strip(), 300)


def _describe_effect(effect: Effect) -> list[str]:
    lines = [f"Request: {_describe_request(r)}" for r in effect.requests if r.writes or r.failed or r.injected][:8]
    lines += [f"The browser's {kind} dialog: {clip(message, 200)}" for kind, message in effect.dialogs]
    lines += [f"Uncaught exception: {clip(message, 200)}" for message in effect.exceptions[:3]]
    lines += [f"Downloaded {clip(file.name, 200)}:\n{clip(file.text, 4000)}" for file in effect.downloads[:2]]
    if effect.asked_for_a_file:
        lines.append("It asks for a file. Use upload on it.")
    elif effect.opened and not effect.downloads:
        lines.append("Another window opened.")
    # The latest are the likeliest to be a notice; the first are usually the page being drawn.
    flashed = list(dict.fromkeys(effect.flashed))[-8:]
    return lines + ([f"Appeared: {' | '.join(clip(text, 160) for text in flashed)}"] if flashed else [])
