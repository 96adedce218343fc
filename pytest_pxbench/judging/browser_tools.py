"""The judge's tools for using the running app."""

from collections.abc import Iterable, Mapping
from contextlib import ExitStack, closing
from dataclasses import replace
from functools import partial
from typing import get_args
from urllib.parse import urljoin

from pytest_pxbench.browser.files import as_upload
from pytest_pxbench.browser.operating import StepFailed
from pytest_pxbench.browser.tab import Tab
from pytest_pxbench.browser.window import DESKTOP_WIDTH
from pytest_pxbench.builds.relay import Fault
from pytest_pxbench.exploration.experiments.setting import Setting
from pytest_pxbench.judging import tool_schemas
from pytest_pxbench.judging.flow_tracker import FlowTracker
from pytest_pxbench.judging.page_actions import ACTION_MS, PageActions, describe_visible, picture_for_the_log
from pytest_pxbench.judging.page_outline import outline, told, untold
from pytest_pxbench.judging.tool_schemas import ToolError
from pytest_pxbench.records.effects import Effect, Exchange
from pytest_pxbench.records.feature import FeatureMap, Surface
from pytest_pxbench.records.steps import BACK, SCROLL, Gesture, goto, retyped
from pytest_pxbench.records.trace import Episode
from pytest_pxbench.records.view import TARGET
from pytest_pxbench.text import clip

_DELAY_SECONDS = 10
_MOST_SURFACES = 12
_TO_THE_END = "scrollTo({ top: document.documentElement.scrollHeight, behavior: 'instant' })"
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


class BrowserTools(PageActions):
    """The browser tools of one judge. The app boots on first use, and timers run as they would for a user."""

    def __init__(self, setting: Setting, paths: Mapping[str, Surface]) -> None:
        super().__init__()
        self.which = "main"
        self._setting, self._paths = setting, paths
        self._open = ExitStack()
        self._tabs: dict[str, Tab] = {}
        self._trees: dict[str, list[str]] = {}
        self._console: list[str] = []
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

    def scroll(self, call: tool_schemas.Scroll) -> str:
        effect = self.tab.do(SCROLL)  # This goes to the end of the longest list, which may be the navigation.
        return self._report(effect + self.tab.act(lambda: self.tab.page.evaluate(_TO_THE_END)))

    def upload(self, call: tool_schemas.Upload) -> str:
        return self._choose_file(call.target, partial(as_upload, call.text))

    def resize(self, call: tool_schemas.Resize) -> str:
        self.tab.resize(call.width)
        sideways: int = self.tab.call("sidewaysScroll")
        return (f"The page scrolls sideways by {sideways} px.\n" if sideways > 1 else "") + self._report(Effect())

    def screenshot(self, call: tool_schemas.Screenshot) -> tuple[str, bytes]:
        if call.target:
            self._locate(call.target, self._look(), fields=False)[0].scroll_into_view_if_needed(timeout=ACTION_MS)
        self._tracker().looked = True
        picture = self.tab.page.screenshot(type="jpeg", quality=75)
        return f"Screenshot of {self._where()}", picture

    def screen(self) -> bytes | None:
        """A screenshot for the tool log. It opens nothing, and does not count as using the app."""
        return picture_for_the_log(tab) if (tab := self._tabs.get(self.which)) else None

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
        self._trees.pop(self.which, None)
        # The browsers share one log, so what was sent meanwhile may have been another's.
        return self._report(self.tab.settle().model_copy(update={"requests": ()}))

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

    def add_entries(self, call: tool_schemas.AddEntries) -> str:
        if "create" not in self._paths:
            raise ToolError("The map has no create path. Use the data that is there, or add entries yourself.")
        self.which, width, effect = "main", self._tab("main").width, Effect()
        self.tab.resize(DESKTOP_WIDTH)  # The path was found at this width.
        create, reopening = self._setting.found.flows["create"], self._setting.trace.reopening
        opening = create.opening
        for name in call.names:
            try:
                self.tab.walk(opening)
            except StepFailed:  # The first way may be offered only while the list is empty.
                if opening is reopening or not reopening:
                    raise
                self.tab.walk(opening := reopening)
            effect = self.tab.walk(retyped(create.filling + create.commit, TARGET, name))
        self.flow_tracker.exercised = True
        self.flow_tracker.tried.add("create")
        return self._report(effect + self.tab.resize(width))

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

    def _where(self) -> str:
        return f"{self.tab.page.url.removeprefix(self.tab.app.origin)} ({self.which} browser, {self.tab.width} px)"

    def _report(self, effect: Effect, *, whole: bool = False) -> str:
        self._tracker().looked = True
        before, snapshot = self._trees.get(self.which), self.tab.page.aria_snapshot(mode="ai")
        tree = self._trees[self.which] = outline(snapshot, whole=whole)
        only_changes, shown = told(before, tree)
        heading = "Changed in the tree:" if only_changes else "The tree:"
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


def _describe_request(request: Exchange) -> str:
    cause = " (your fault setting)" if request.injected else ""
    return clip(f"{request}{cause} {' '.join(request.reply.split())}".strip(), 300)


def _describe_effect(effect: Effect) -> list[str]:
    lines = [f"Request: {_describe_request(r)}" for r in effect.requests if r.writes or r.failed or r.injected][:8]
    lines += [f"Uncaught exception: {clip(message, 200)}" for message in effect.exceptions[:3]]
    return lines + describe_visible(effect)
