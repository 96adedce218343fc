"""The checks that suit any screen: geometry, axe-core and the keyboard."""

from collections.abc import Callable

from pytest_pxbench.browser.axe import axe_source
from pytest_pxbench.browser.tab import Tab
from pytest_pxbench.browser.view import Control
from pytest_pxbench.discovery.walker import Walker
from pytest_pxbench.probes import _keyboard
from pytest_pxbench.probes._blame import Blame, blame, blames
from pytest_pxbench.records.steps import Steps

Report = Callable[[list[Blame]], None]


def look_over(tab: Tab, components: list[str] | None) -> list[Blame]:
    tab.look()
    if not tab.call("hasAxe"):
        tab.page.evaluate(axe_source())
    return [*blames(tab, "overlaps"), *blames(tab, "misalignments"), *blames(tab, "axe", components)]


def use_keyboard(
    walker: Walker, steps: Steps, targets: list[Control], report: Report, any_dialog: bool = False
) -> None:
    tab = walker.tab
    inside = _keyboard.open_dialog(tab.look())
    dialog = inside.overlay if inside else None
    if not any_dialog and not any(control.overlay == dialog for control in targets):
        dialog = None
    if dialog is not None:
        report(_keyboard.focus_on_opening(tab, dialog))
    home_made = [c for c in targets if not c.native and c.role in ("button", "link", "clickable", "checkbox", "switch")]
    if targets:
        walker.lose_place()
        found = _keyboard.tab_through(tab, targets)
        report(found)
        home_made = [c for c in home_made if c.id not in {defect.id for defect in found if defect.rule == "keyboard"}]
        home_made = [control for control in home_made if not tab.call("hasStandIn", control.id)]
    if dialog is not None and tab.call("isShown", dialog):
        report(_keyboard.focus_on_closing(walker, dialog))
    for control in home_made:
        if _keyboard.needs_a_mouse(walker, steps, control):
            walker.at(steps)
            report([blame(walker.tab, control.id, "keyboard", "answers a click, but neither Enter nor Space")])
