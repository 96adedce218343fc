"""Going through one surface with the keyboard."""

from collections.abc import Sequence

from pytest_pxbench.browser.tab import Tab
from pytest_pxbench.browser.view import Control, View
from pytest_pxbench.discovery.forms import CANCELS
from pytest_pxbench.discovery.walker import Walker
from pytest_pxbench.probes._blame import Blame, blame
from pytest_pxbench.records.steps import Steps, press

DIALOGS = ("dialog", "right drawer", "left drawer", "bottom sheet")
_PARTS_OF_A_FIELD = 8
"""Tab stays this long inside a date and time field."""
_TYPED = ("textbox", "searchbox", "spinbutton")


def open_dialog(view: View) -> Control | None:
    """A control of the topmost dialog."""
    return next((control for control in reversed(view.controls) if control.container in DIALOGS), None)


def focus_on_opening(tab: Tab, dialog: int) -> list[Blame]:
    return [] if tab.call("holdsFocus", dialog) else [blame(tab, dialog, "dialog:in", "opens without taking focus")]


def focus_on_closing(walker: Walker, dialog: int) -> list[Blame]:
    tab = walker.tab
    suspect = blame(tab, dialog, "dialog:back", "drops focus when it closes, instead of giving it back")
    page = tab.look().page
    if tab.call("holdsFocus", dialog):
        walker.do(press("Escape"))
    view = tab.look()
    if way_out := next((c for c in view.controls if c.overlay == dialog and CANCELS.search(c.name)), None):
        tab.call("focus", way_out.id)
        walker.do(press("Enter"))
    view = tab.look()
    lost = view.page == page and not open_dialog(view) and view.focus is None
    return [suspect] if lost else []


def tab_through(tab: Tab, targets: Sequence[Control]) -> list[Blame]:
    """Reach, visible focus and traps."""
    view = tab.look()
    in_menu = [control for control in targets if control.role.startswith("menuitem")]
    wanted = {c.id for c in targets if not tab.call("hasStandIn", c.id)}
    tab.page.mouse.move(0, 0)
    stops = _press_until(tab, "ArrowDown", {control.id for control in in_menu}, len(view.controls) + 2)
    tabbed = _press_until(tab, "Tab", wanted, 2 * len(view.controls) + 2 * _PARTS_OF_A_FIELD)
    unmarked = [
        blame(tab, control.id, "focus", "looks the same with and without focus")
        for control in targets
        if control.role not in _TYPED and tab.call("showsNoFocus", control.id)
    ]
    if (trap := _trap(tab, view, tabbed)) is not None:
        return [*unmarked, blame(tab, trap, "trap", "keeps focus: neither Tab nor Escape leaves it")]
    closed = [c for c in targets if c.overlay is not None and not tab.call("isShown", c.overlay)]
    missed = [c for c in targets if c.id in wanted and c.id not in (*stops, *tabbed) and c not in closed]
    return unmarked + [blame(tab, control.id, "keyboard", "cannot be reached with Tab") for control in missed]


def _press_until(tab: Tab, key: str, wanted: set[int], limit: int) -> list[int | None]:
    """Where focus went, until it has been on every wanted element and moved on."""
    stops: list[int | None] = []
    if wanted:
        tab.call("focusStop")
    while wanted and len(stops) < limit:
        tab.page.keyboard.press(key)
        stops.append(tab.call("focusStop"))
        all_left = wanted <= set(stops[:-1]) and stops[-1] != stops[-2]
        if all_left or stops.count(stops[-1]) > _PARTS_OF_A_FIELD:
            break
    return stops


def _trap(tab: Tab, view: View, stops: list[int | None]) -> int | None:
    if not stops or stops.count(stops[-1]) <= _PARTS_OF_A_FIELD or stops[-1] is None:
        return None
    loop = set(stops[stops.index(stops[-1]) :])
    overlay = next((control.overlay for control in view.controls if control.id == stops[-1]), None)
    around = [c for c in view.controls if c.overlay == overlay and c.native and not c.disabled]
    has_exit = overlay is not None and any(c.id in loop and not c.field for c in around)
    if None in loop or has_exit or all(control.id in loop for control in around):
        return None
    tab.page.keyboard.press("Escape")
    tab.page.keyboard.press("Tab")
    return stops[-1] if tab.call("focusStop") in loop else None


def needs_a_mouse(walker: Walker, steps: Steps, control: Control) -> bool:
    """Whether a home-made control answers a click, but neither Enter nor Space."""
    before = walker.at(steps)
    click = before.step("click", control) if control in before.controls else None
    if click is None:
        return False
    for step in (press("Enter"), press("Space"), click):
        walker.tab.call("focus", control.id)
        effect = walker.do(step)
        if effect.requests or effect.said or walker.tab.look().state != before.state:
            return step is click
    return False
