"""All that is measured in one state: geometry, styles, axe-core, a narrow window and the keyboard."""

from collections.abc import Collection, Iterable

from pytest_pxbench.browser.axe import axe_source
from pytest_pxbench.browser.tab import Tab
from pytest_pxbench.browser.window import DESKTOP_WIDTH
from pytest_pxbench.exploration.keyboard import blame, open_dialog, use_keyboard
from pytest_pxbench.exploration.walker import Walker
from pytest_pxbench.records.steps import resize
from pytest_pxbench.records.trace import Authored, Blame, Picture, Visit
from pytest_pxbench.records.view import Control, View

_MOST_PICTURES, _MOST_STOPS = 3, 120


def blames(tab: Tab, function: str, *arguments: object) -> list[Blame]:
    return [Blame.model_validate(found) for found in tab.call(function, *arguments)]


def look_over(tab: Tab, components: list[str] | None = None, judged: set[str] | None = None) -> list[Blame]:
    """`judged` holds the looks of the elements that axe has already seen, and is added to."""
    tab.look()
    judged = set() if judged is None else judged
    if (axe := tab.call("axe", components, list(judged))) is None:
        tab.inject(axe_source())
        axe = tab.call("axe", components, list(judged))
    judged.update(axe["looks"])
    return [*blames(tab, "overlaps"), *blames(tab, "misalignments"), *map(Blame.model_validate, axe["found"])]


def noting(visit: Visit, **measured: object) -> Visit:
    return visit.model_copy(update={"inspection": visit.inspection.model_copy(update=measured)})


class Inspector:
    """Inspects states that the walker stands at. Each control meets the keyboard once, and each defect the camera."""

    def __init__(self, walker: Walker) -> None:
        self._walker = walker
        self._judged: set[str] = set()
        self._tabbed: set[object] = set()
        self._pictured: set[tuple[str, str]] = set()

    def look(self, visit: Visit, components: list[str] | None = None) -> Visit:
        tab = self._walker.tab
        found = look_over(tab, components, self._judged)
        authored = tuple(map(Authored.model_validate, tab.call("authored"))) if tab.knows_the_host else ()
        pictures = self._photograph([defect.id for defect in (*found, *authored)], visit.view)
        defects = self.with_pictures(found, shown={element for each in pictures for element in each.boxes})
        return noting(
            visit.model_copy(update={"pictures": pictures}), defects=defects, authored=authored, is_whole=True
        )

    def press_keys(self, visit: Visit, controls: Iterable[Control], *, any_dialog: bool = False) -> Visit:
        """This moves focus and closes dialogs, so it comes last."""
        kinds = {(c.component, c.kind, c.container): c for c in reversed(list(controls)) if not c.disabled}
        targets = [control for kind, control in reversed(kinds.items()) if kind not in self._tabbed]
        self._tabbed |= kinds.keys()
        if len(targets) > _MOST_STOPS:
            targets = []  # As in a picker of emoji. Pressing Tab through them all would take minutes.
        dialog = open_dialog(visit.view)
        if not any_dialog and all(control.overlay != dialog for control in targets):
            dialog = None
        if not targets and dialog is None:
            return visit
        found = self.with_pictures(use_keyboard(self._walker, visit.steps, targets, dialog))
        defects = visit.inspection.defects + found
        return noting(visit, defects=defects, tabbed=len(targets), dialogs=int(dialog is not None))

    def narrow(self, wide: Visit, width: int) -> Visit:
        """The same state in a narrow window. The walker is left in a wide one."""
        walker, tab = self._walker, self._walker.tab
        tab.resize(width)
        visit = walker.here().model_copy(update={"steps": (*wide.steps, resize(width))})
        found = blames(tab, "offScreen")
        if found and wide.view.is_covered and len(wide.steps) > 1:
            # A popover may keep the place that it was given on the wide screen, so open it again.
            walker.lose_place()
            again = walker.visit((*wide.steps[:-1], resize(width), wide.steps[-1]))
            # A phone may offer another way in, and then there is nothing to hold against this one.
            visit, found = (visit, []) if again.failure else (again, blames(walker.tab, "offScreen"))
            walker.lose_place()
        else:
            found += _hidden(tab, wide.view, visit.view)
        visit = walker.pictured(visit)
        visit = noting(visit, defects=self.with_pictures(found), sideways=walker.tab.call("sidewaysScroll"))
        walker.tab.resize(DESKTOP_WIDTH)
        return visit

    def with_pictures(self, found: Iterable[Blame], shown: Collection[int] = ()) -> tuple[Blame, ...]:
        defects = []
        for defect in found:
            needs_one = defect.key not in self._pictured and defect.id not in shown and not defect.picture
            self._pictured.add(defect.key)
            if needs_one:
                self._walker.tab.call("reveal", defect.id)
            defects.append(
                defect.model_copy(update={"picture": self._walker.picture([defect.id])}) if needs_one else defect
            )
        return tuple(defects)

    def _photograph(self, suspects: list[int], view: View) -> tuple[Picture, ...]:
        """As many pictures as it takes to show what is new."""
        new = [each.id for each in view.parts if each.new or each.overlay is not None]
        left, pictures = list(dict.fromkeys([*new, *suspects])), list[Picture]()
        while len(pictures) < (1 if view.is_covered else _MOST_PICTURES) and (left or not pictures):
            if left and not view.is_covered:
                self._walker.tab.call("reveal", left[0], "center" if pictures else "nearest")
            pictures.append(self._walker.picture(left))
            left = [element for element in left[1:] if element not in pictures[-1].boxes]
        return tuple(pictures)


def of_the_feature(view: View) -> list[Control]:
    """The feature's controls that a keyboard could reach now: those of its overlay, if one is open."""
    ours = {each.overlay for each in view.parts if each.new} - {None}
    return [control for control in view.controls if (control.overlay in ours if view.is_covered else control.new)]


def _navigates(control: Control) -> bool:
    return bool(control.leads_to) or control.place != "content"


def _hidden(tab: Tab, wide: View, narrow: View) -> list[Blame]:
    if {c.literal for c in narrow.controls if c.new} - {c.literal for c in wide.controls}:
        return []
    still = {control.name for control in narrow.controls}
    # Where only a part of the host is known, its navigation may be new, and a phone fairly folds that away.
    needed = (c for c in wide.controls if c.new and not c.leaves_app and (tab.knows_all_screens or not _navigates(c)))
    gone = [c for c in needed if c.name not in still and tab.call("hiddenByFeature", c.id)]
    if gone:
        # What the pointer showed goes when its row moves from under it, at any width.
        width = tab.width
        tab.rest_pointer()
        tab.resize(DESKTOP_WIDTH)
        gone = [control for control in gone if tab.call("whichShow", [control.id])]
        tab.resize(width)
    return [blame(tab, control.id, "hidden", "is hidden, with nothing in its place") for control in gone[:1]]
