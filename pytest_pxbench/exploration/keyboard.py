"""Going through one surface with the keyboard."""

from collections.abc import Iterator, Sequence

from pytest_pxbench.browser.tab import Tab
from pytest_pxbench.exploration.walker import Walker
from pytest_pxbench.exploration.words import CANCELS
from pytest_pxbench.records.steps import Steps, press
from pytest_pxbench.records.trace import Blame
from pytest_pxbench.records.view import Control, View

DIALOGS = ("dialog", "right drawer", "left drawer", "bottom sheet")
_PARTS_OF_A_FIELD = 8
"""Tab stays this long inside a date and time field."""
_MANY_STOPS = 40
_TYPED = ("textbox", "searchbox", "spinbutton")
_PRESSED = ("button", "link", "clickable", "checkbox", "switch")


def blame(tab: Tab, element: int, rule: str, problem: str) -> Blame:
    return Blame.model_validate(tab.call("blame", element, rule, problem))


def open_dialog(view: View) -> int | None:
    """The topmost dialog."""
    return next((control.overlay for control in reversed(view.controls) if control.container in DIALOGS), None)


def use_keyboard(walker: Walker, path: Steps, targets: Sequence[Control], dialog: int | None) -> Iterator[Blame]:
    """Each defect, while the page still shows it."""
    tab = walker.tab
    if dialog is not None and not tab.call("holdsFocus", dialog):
        yield blame(tab, dialog, "dialog:in", "opens without taking focus")
    found = tab_through(tab, targets) if targets else []
    yield from found
    unreached = {defect.id for defect in found if defect.rule == "keyboard"}
    home_made = [c for c in targets if not c.native and c.role in _PRESSED and c.id not in unreached]
    on_their_own = tab.call("withoutStandIn", [control.id for control in home_made]) if home_made else []
    view = tab.look()
    suspects = [(view.step("click", c), c) for c in home_made if c.id in on_their_own and c in view.controls]
    walker.note_keys()
    # A dialog that a shortcut opens on a fresh page has nothing to give focus back to.
    had_focus = any(step.target for step in path)
    if dialog is not None and had_focus and tab.call("whichShow", [dialog]):
        yield from _focus_on_closing(walker, dialog)
    for click, _ in suspects:
        walker.lose_place()
        before = walker.visit(path).view
        if click.target and (control := before.find(click.target)) and _needs_a_mouse(walker, before, control):
            walker.lose_place()
            if control := walker.visit(path).view.find(click.target):
                yield blame(walker.tab, control.id, "keyboard", "answers a click, but neither Enter nor Space")
        walker.lose_place()


def _focus_on_closing(walker: Walker, dialog: int) -> list[Blame]:
    tab = walker.tab
    suspect = blame(tab, dialog, "dialog:back", "drops focus when it closes, instead of giving it back")
    suspect = suspect.model_copy(update={"picture": walker.picture([dialog])})
    page = tab.look().page
    if tab.call("holdsFocus", dialog):
        walker.then(press("Escape"))
    buttons = [c for c in tab.look().controls if c.overlay == dialog and not (c.field or c.submits or c.disabled)]
    for button in sorted(buttons, key=lambda control: not CANCELS.search(control.name))[:1]:
        tab.call("focus", button.id)
        if walker.then(press("Enter")).effect.may_have_written:
            return []
    view = tab.look()
    return [suspect] if view.page == page and open_dialog(view) is None and view.focus is None else []


def tab_through(tab: Tab, targets: Sequence[Control]) -> list[Blame]:
    """Reach, visible focus and traps."""
    view = tab.look()
    in_menu = {control.id for control in targets if control.role.startswith("menuitem")}
    wanted = set(tab.call("withoutStandIn", [control.id for control in targets]))
    # What shows only under the pointer must be reached without it.
    tab.rest_pointer()
    in_sight = set(tab.call("whichShow", list(wanted)))
    listed = {control.id for control in targets if control.role == "clickable" and control.container == "popover"}
    if listed & wanted and _follows_the_arrows(tab):
        wanted -= listed
    stops = _press_until(tab, "ArrowDown", in_menu, len(view.controls) + 2)
    # The view leaves out most rows of a long list, in a dialog too.
    within = open_dialog(view) if view.is_covered else None
    counted = 0 if view.is_covered and within is None else tab.call("countStops", within)
    on_the_page = max(len(view.controls), counted)
    skips = not view.is_covered or counted > _MANY_STOPS
    tabbed = _press_until(tab, "Tab", wanted, 3 * len(wanted) + _PARTS_OF_A_FIELD, skip=True) if skips else []
    if not _went_through(wanted, tabbed):
        stops += tabbed
        tabbed = _press_until(tab, "Tab", wanted, 2 * (on_the_page + _PARTS_OF_A_FIELD))
    unmarked = tab.call("showingNoFocus", [control.id for control in targets if not _has_a_caret(control)])
    found = [blame(tab, element, "focus", "looks the same with and without focus") for element in unmarked]
    if (trap := _trap(tab, view, tabbed)) is not None:
        return [*found, blame(tab, trap, "trap", "keeps focus: neither Tab nor Escape leaves it")]
    if _is_stuck(tabbed):
        return found  # An editor that types Tab can be left in other ways, so what lies beyond it is not known.
    # Tab may close a menu or an editor, and what went with it was not missed.
    reached = {view.focus, *stops, *tabbed, *(in_sight - set(tab.call("whichShow", list(wanted))))}
    missed = [control for control in targets if control.id in wanted - reached]
    missed = [control for control in missed if control.overlay is None or tab.call("whichShow", [control.overlay])]
    return found + [blame(tab, control.id, "keyboard", "cannot be reached with Tab") for control in missed]


def _has_a_caret(control: Control) -> bool:
    return control.role in _TYPED or bool(control.field and control.field.type in ("text", "search"))


def _follows_the_arrows(tab: Tab) -> bool:
    """A home-made list may move a highlight, while focus stays on what opened it."""
    tab.call("rest")
    before = tab.call("signature")
    tab.page.keyboard.press("ArrowDown")
    tab.call("rest")
    return bool(tab.call("signature") != before)


def _went_through(wanted: set[int], stops: list[int | None]) -> bool:
    return not wanted or (wanted <= set(stops[:-1]) and stops[-1] != stops[-2])


def _press_until(tab: Tab, key: str, wanted: set[int], limit: int, *, skip: bool = False) -> list[int | None]:
    """Where focus went, until it has been on every wanted element and moved on. `skip` jumps over the others."""
    stops: list[int | None] = []
    start = tab.call("focusStop") if wanted else None
    while len(stops) < limit and not _went_through(wanted, stops):
        if skip and (stops[-1] if stops else start) not in wanted:
            tab.call("approach", list(wanted - set(stops)))
        tab.page.keyboard.press(key)
        stops.append(tab.call("focusStop"))
        if stops.count(stops[-1]) > _PARTS_OF_A_FIELD:
            break
    return stops


def _is_stuck(stops: list[int | None]) -> bool:
    last = stops[-_PARTS_OF_A_FIELD - 1 :]
    return len(last) > _PARTS_OF_A_FIELD and len(set(last)) == 1 and last[0] is not None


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


def _needs_a_mouse(walker: Walker, before: View, control: Control) -> bool:
    """Whether a home-made control answers a click, but neither Enter nor Space."""
    click = before.step("click", control)
    for step in (press("Enter"), press("Space"), click):
        walker.tab.call("focus", control.id)
        visit = walker.then(step)
        if visit.effect.requests or visit.effect.said or visit.view.state != before.state:
            return step is click
    return False
