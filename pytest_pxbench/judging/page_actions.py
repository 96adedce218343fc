"""What a model can do on a page, whether it judges the app or only uses it."""

import re
from abc import ABC, abstractmethod
from collections.abc import Callable
from contextlib import suppress

from playwright.sync_api import ElementHandle, Error, FilePayload, Locator

from pytest_pxbench.browser.operating import StepFailed
from pytest_pxbench.browser.tab import Tab
from pytest_pxbench.judging import tool_schemas
from pytest_pxbench.judging.flow_tracker import FlowTracker
from pytest_pxbench.judging.tool_schemas import ToolError
from pytest_pxbench.records.effects import Effect
from pytest_pxbench.records.steps import Target, press
from pytest_pxbench.records.view import Control, View
from pytest_pxbench.text import clip

_REF = re.compile(r"(?:\[?ref=)?((?:f\d+)?e\d+)\]?")
ACTION_MS = 3000
_OPTIONS = "select => [...select.options].map(option => [option.label, option.value])"


class PageActions(ABC):
    def __init__(self) -> None:
        self.flow_tracker = FlowTracker()
        self._remarks: list[str] = []

    @property
    @abstractmethod
    def tab(self) -> Tab: ...

    @abstractmethod
    def _report(self, effect: Effect) -> str:
        """What the model is told after an action."""

    def _tracker(self) -> FlowTracker:
        return self.flow_tracker

    def click(self, call: tool_schemas.Click) -> str:
        tab = self.tab
        before = self._look()
        element, control = self._locate(call.target, before, fields=False, texts=call.how == "hover")
        actions: dict[str, Callable[[], None]] = {
            "click": lambda: element.click(timeout=ACTION_MS),
            "double": lambda: element.dblclick(timeout=ACTION_MS),
            "shift": lambda: element.click(modifiers=["Shift"], timeout=ACTION_MS),
            "right": lambda: element.click(button="right", timeout=ACTION_MS),
            "decline": lambda: element.click(timeout=ACTION_MS),
            "hover": lambda: element.hover(timeout=ACTION_MS),
        }
        if control and control.disabled and call.how != "hover":
            raise ToolError("That control is disabled.")
        try:
            effect = tab.act(actions[call.how], answer=call.answer, declines=call.how == "decline")
        except StepFailed as failure:
            if "Timeout" not in str(failure):
                raise
            raise ToolError("It cannot be reached. A menu, a dialog or a bar may lie over it.") from None
        if call.how not in ("hover", "decline"):
            self._tracker().acted(before, control, "", effect, tab.look())
        return self._report(effect)

    def drag(self, call: tool_schemas.Drag) -> str:
        mouse, view = self.tab.page.mouse, self._look()
        start, end = (self._locate(each, view, fields=False, texts=True)[0] for each in (call.target, call.onto))

        def move() -> None:
            start.hover(timeout=ACTION_MS)
            mouse.down()
            try:
                # Scripts that drag by the pointer need several moves to notice.
                box = end.bounding_box() or {"x": 0, "y": 0, "width": 0, "height": 0}
                mouse.move(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2 + 4, steps=6)
            finally:
                mouse.up()

        self._tracker().exercised = True
        return self._report(self.tab.act(move))

    def type(self, call: tool_schemas.Type) -> str:
        before = self._look()
        element, control = self._locate(call.target, before, fields=True)
        if control and control.field and control.field.type == "select":
            effect = self.tab.act(lambda: element.select_option(_option(element, call.text), timeout=ACTION_MS))
        else:
            effect = self.tab.act(lambda: element.fill(call.text, timeout=ACTION_MS))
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

    def _choose_file(self, target: str, file_for: Callable[[str], FilePayload]) -> str:
        """`file_for` is given the field's `accept` attribute."""
        element, page = self._locate(target, self._look(), fields=False)[0], self.tab.page

        def choose() -> None:
            with page.expect_file_chooser(timeout=ACTION_MS) as opened:
                element.click(timeout=ACTION_MS)
            opened.value.set_files(file_for(opened.value.element.get_attribute("accept") or ""))

        self._tracker().exercised = True
        return self._report(self.tab.act(choose).model_copy(update={"asked_for_a_file": False, "opened": False}))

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


def picture_for_the_log(tab: Tab) -> bytes | None:
    with suppress(Error):
        return tab.page.screenshot(type="jpeg", quality=60, caret="initial", timeout=ACTION_MS)
    return None


def describe_visible(effect: Effect) -> list[str]:
    """What a person would have seen happen, beside the page itself."""
    lines = [f"The browser's {kind} dialog: {clip(message, 200)}" for kind, message in effect.dialogs]
    lines += [f"Downloaded {clip(file.name, 200)}:\n{clip(file.text, 4000)}" for file in effect.downloads[:2]]
    if effect.asked_for_a_file:
        lines.append("It asks for a file. Use upload on it.")
    elif effect.opened and not effect.downloads:
        lines.append("Another window opened.")
    # The latest are the likeliest to be a notice; the first are usually the page being drawn.
    flashed = list(dict.fromkeys(effect.flashed))[-8:]
    return lines + ([f"Appeared: {' | '.join(clip(text, 160) for text in flashed)}"] if flashed else [])


def _option(select: Locator | ElementHandle, text: str) -> str:
    """The value of the option that reads so, or else of the only one that holds the text."""
    options: list[list[str]] = select.evaluate(_OPTIONS)
    fitting = [each for each in options if text.strip().lower() in each[0].lower()]
    if chosen := [each for each in options if text in each] or (fitting if len(fitting) == 1 else []):
        return chosen[0][1]
    raise ToolError(f"Choose one of: {clip(' | '.join(label for label, _ in fitting or options), 1200)}")


def _focused(view: View) -> Control | None:
    return next((control for control in view.controls if control.id == view.focus), None)
