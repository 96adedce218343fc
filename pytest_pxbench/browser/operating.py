"""Operating one control with the pointer and the keyboard."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Literal

from pytest_pxbench.browser.faults import Faults
from pytest_pxbench.browser.files import Files, as_upload
from pytest_pxbench.errors import NotMeasured
from pytest_pxbench.records.effects import Effect
from pytest_pxbench.records.steps import ROW, Step, Target
from pytest_pxbench.records.view import TOKENS

if TYPE_CHECKING:
    from pytest_pxbench.browser.tab import Tab

COVERED, NO_OPTION = "something covers the control.", "it has no such option."
_BETWEEN_PRESSES_MS = 300
_COMMON_LETTERS = "ae"
Point = tuple[float, float]


class StepFailed(NotMeasured):
    """The page has no such control, or something covers it."""


class Operator:
    def __init__(self, tab: "Tab", files: Files, faults: Faults) -> None:
        self._tab, self._page, self._files, self._faults = tab, tab.page, files, faults
        self.is_pointing = False

    def take(self, step: Step) -> Effect:
        element = self._find(step)
        if step.action == "choose" and element is not None:
            return self._choose(step, element)
        return self._tab.act(lambda: self._operate(step, element), answer=step.value, declines=step.action == "decline")

    def _find(self, step: Step) -> int | None:
        if step.target is None:
            return None
        look = self._tab.look
        by_label = step.target.role == ROW or step.target.row not in ("", *TOKENS)
        # A control's number among its like was counted without the host's rows.
        element = None if by_label else look(whole=False if step.target.ordinal else None).element(step.target)
        if element is None and (element := look(whole=True).element(step.target)) is None:
            raise StepFailed(f"“{step}” failed: {look().address} has no such control.")
        return element

    def _operate(self, step: Step, element: int | None) -> None:
        if element is None:
            return self._twice(lambda: self._page.keyboard.press("Enter"))
        if step.action == "fill":
            return self._fill(element, step.value)
        if step.action == "select":
            if (index := self._tab.call("optionIndex", element, step.value)) < 0:
                raise StepFailed(f"“{step}” failed: {NO_OPTION}")
            self._tab.handle("element", element).select_option(index=index, force=True)
            return None
        if step.action == "upload" and (accepted := self._tab.call("acceptedFiles", element)) is not None:
            return self._tab.handle("element", element).set_input_files(as_upload(step.value, accepted))
        x, y = self._aim(step, element)
        self.is_pointing, mouse = True, self._page.mouse
        if step.action == "hover":
            return mouse.move(x, y)
        if step.action == "drag":
            return self._drag(step, (x, y))
        if step.action == "upload":
            mouse.click(x, y)
            return self._files.choose(step.value)
        if step.action == "twice":
            return self._twice(lambda: mouse.click(x, y))
        button: Literal["left", "right"] = "right" if step.action == "rightclick" else "left"
        return mouse.click(x, y, button=button, click_count=2 if step.action == "dblclick" else 1)

    def _choose(self, step: Step, element: int) -> Effect:
        """Open a combobox, by typing where a click offers nothing. With no option at all, it gets the step's text."""
        tab = self._tab
        had = {control.id for control in tab.look().controls}

        def offered() -> list[int]:
            return [c.id for c in tab.look().controls if c.role == "option" and c.id not in had and not c.disabled]

        def type_in(text: str) -> Effect:
            return tab.act(lambda: self._fill(element, text))

        effect = tab.act(lambda: self._operate(step, element))
        for letter in _COMMON_LETTERS if step.value else "":
            effect += Effect() if offered() else type_in(letter)
        if options := offered()[:2]:  # The first may stand for none.
            return effect + tab.act(lambda: self._operate(step, options[-1]))
        return effect + type_in(step.value) if step.value else effect

    def _drag(self, step: Step, start: Point) -> None:
        onto = self._find(step.model_copy(update={"target": Target(role=ROW, name=step.value)}))
        mouse = self._page.mouse
        mouse.move(*start)
        mouse.down()
        mouse.move(start[0], start[1] + 6)
        x, y = self._tab.call("aim", onto) or start
        mouse.move(x, y + 4, steps=4)
        mouse.up()

    def _fill(self, element: int, text: str) -> None:
        """Playwright's own `fill` first loads a large script into each page, which plain text can do without."""
        if text and self._tab.call("selectText", element):
            self._page.keyboard.insert_text(text)
        else:
            self._tab.handle("element", element).fill(text, force=True)

    def _aim(self, step: Step, element: int) -> Point:
        tab = self._tab
        point = tab.call("aim", element)
        if point is None and all(c.overlay is None for c in tab.look().controls if c.id == element):
            self._page.keyboard.press("Escape")  # An open menu may cover the control.
            tab.call("rest")
            point = tab.call("aim", element)
        if point is None:
            raise StepFailed(f"“{step}” failed: {COVERED}")
        return point[0], point[1]

    def _twice(self, press: Callable[[], None]) -> None:
        """Blind, and at a person's pace, since a page that is being left answers no questions."""
        for _ in range(2):
            press()
            self._page.wait_for_timeout(_BETWEEN_PRESSES_MS)
        self._faults.clear()
