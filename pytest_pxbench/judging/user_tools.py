"""The tools of a model that plays a user. It sees the window, and no address, request, log or code."""

import mimetypes
from collections.abc import Mapping
from pathlib import Path
from typing import Literal

from playwright.sync_api import ElementHandle, FilePayload, Locator
from pydantic import Field

from pytest_pxbench.browser.tab import Tab
from pytest_pxbench.browser.window import HEIGHT
from pytest_pxbench.judging.page_actions import PageActions, describe_visible
from pytest_pxbench.judging.page_outline import outline_of_window, told, untold
from pytest_pxbench.judging.tool_schemas import Click, Drag, Press, Tool, ToolError, Type
from pytest_pxbench.records.effects import Effect
from pytest_pxbench.records.steps import BACK, RELOAD, Steps
from pytest_pxbench.records.view import Control, View
from pytest_pxbench.text import clip

SECONDS_AN_ACTION = 2
_CLOCK = Path(__file__).with_name("user_clock.js")
_SCROLLING_MS = 200


class Scroll(Tool):
    """Scroll by most of a window. Name a control to scroll the panel that holds it."""

    direction: Literal["down", "up"] = "down"
    target: str = ""


class Find(Tool):
    """The browser's find in page: scroll to a text. Ask again for its next match."""

    text: str = Field(min_length=1, max_length=200)


class Browse(Tool):
    """The browser's own buttons."""

    button: Literal["back", "reload"]


class Upload(Tool):
    """Give one of your files to a file field, or to a button that asks for a file."""

    target: str
    file: str


class Screenshot(Tool):
    """See the window."""


class ReadPage(Tool):
    """Read all that is in the window. [active] marks focus."""


class Finish(Tool):
    """Stop, whether or not you got it done."""

    says: str = Field(description="Your answer, if the goal asks a question. Otherwise how it went, in a sentence.")


USERS_TOOLS = (Click, Type, Press, Drag, Scroll, Find, Browse, Upload, Screenshot, ReadPage, Finish)


def actions_in(call: Tool) -> int:
    if isinstance(call, Press):
        return len(call.keys.split())
    return 0 if isinstance(call, Screenshot | ReadPage | Finish) else 1


class UserTools(PageActions):
    def __init__(self, tab: Tab, start: Steps, width: int) -> None:
        super().__init__()
        self.files: Mapping[str, bytes] = {}
        self.scrolls_owed = 0
        """How often a control was named that lay outside the window."""
        self._tab, self._address = tab, ""
        self._seen: list[str] | None = None
        self._matches: dict[str, int] = {}
        tab.page.add_init_script(path=_CLOCK)
        tab.resize(width)
        tab.just_loaded = False
        tab.walk(start)

    @property
    def tab(self) -> Tab:
        return self._tab

    def scroll(self, call: Scroll) -> str:
        page = self.tab.page
        box = self._locate(call.target, self._look(), fields=False)[0].bounding_box() if call.target else None
        x, y = (box["x"] + 1, box["y"] + 1) if box else (self.tab.width / 2, HEIGHT / 2)

        def turn_the_wheel() -> None:
            page.mouse.move(x, min(max(y, 1), HEIGHT - 1))
            page.mouse.wheel(0, HEIGHT * (0.75 if call.direction == "down" else -0.75))
            page.wait_for_timeout(_SCROLLING_MS)

        self._seen = None  # Rows look alike, so the changes alone would be hard to read.
        return self._report(self.tab.act(turn_the_wheel))

    def find(self, call: Find) -> str:
        matches = self.tab.page.get_by_text(call.text).filter(visible=True)
        if not (count := matches.count()):
            return "No match."
        number = self._matches[call.text] = self._matches.get(call.text, 0) % count + 1
        show = "element => element.scrollIntoView({ block: 'center', behavior: 'instant' })"
        effect, self._seen = self.tab.act(lambda: matches.nth(number - 1).evaluate(show)), None
        return f"Match {number} of {count}.\n{self._report(effect)}"

    def browse(self, call: Browse) -> str:
        return self._report(self.tab.do(BACK if call.button == "back" else RELOAD))

    def upload(self, call: Upload) -> str:
        if call.file not in self.files:
            raise ToolError(f"Your files are: {', '.join(self.files) or 'none'}.")
        kind = mimetypes.guess_type(call.file)[0] or "application/octet-stream"
        file: FilePayload = {"name": call.file, "mimeType": kind, "buffer": self.files[call.file]}
        return self._choose_file(call.target, lambda _: file)

    def read_page(self, call: ReadPage | None = None) -> str:
        self._seen = None
        return self._describe(self.tab.settle())

    def wait(self, seconds: float) -> Effect:
        return self.tab.act(lambda: self.tab.page.evaluate("ms => window.__pxPass?.(ms)", seconds * 1000))

    def _locate(
        self, target: str, view: View, *, fields: bool, texts: bool = False
    ) -> tuple[Locator | ElementHandle, Control | None]:
        element, control = super()._locate(target, view, fields=fields, texts=texts)
        box = element.bounding_box()
        self.scrolls_owed += bool(box and not -box["height"] < box["y"] < HEIGHT)
        return element, control

    def _report(self, effect: Effect) -> str:
        return self._describe(effect + self.wait(SECONDS_AN_ACTION))

    def _describe(self, effect: Effect) -> str:
        snapshot = self.tab.page.aria_snapshot(mode="ai", boxes=True)
        is_a_new_page = self.tab.page.url != self._address or any(each.kind == "page" for each in effect.requests)
        before, self._address = None if is_a_new_page else self._seen, self.tab.page.url
        self._seen = outline_of_window(snapshot, self.tab.width, HEIGHT)
        only_changes, shown = told(before, self._seen)
        # What is still on the page is either told below, or outside the window.
        gone = untold(effect.flashed, snapshot, snapshot)
        lines = [*self._remarks, *describe_visible(effect.model_copy(update={"flashed": gone}))]
        self._remarks = []
        return "\n".join([*lines, "Changed:" if only_changes else "In the window:", clip(shown, 12_000)])
