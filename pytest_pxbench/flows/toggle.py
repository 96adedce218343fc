"""Toggling: one press or choice changes a row or a setting, and saves it."""

from collections.abc import Iterator

from pytest_pxbench.exploration.screens.changes import Action, own_actions, row_actions
from pytest_pxbench.exploration.screens.screen import Screen, said
from pytest_pxbench.exploration.screens.variations import value_of
from pytest_pxbench.flows import every_write
from pytest_pxbench.flows.delete import undoing
from pytest_pxbench.flows.kind import FlowKind
from pytest_pxbench.flows.law import INTENT, law, seen
from pytest_pxbench.records.steps import WAIT, Step
from pytest_pxbench.records.trace import Episode, Visit
from pytest_pxbench.records.view import Control

_MOST = 3


def _position(visit: Visit, name: str, label: str) -> str | None:
    """Of the control with that name, in the row with that label if there is one."""
    rows = {row.id for row in visit.table.rows if label in row.lines} if label else {None}
    if visit.view.is_covered or not visit.table.rows:  # The row's own dialog or page.
        rows = {None}
    control = next((c for c in visit.view.controls if c.name == name and c.row in rows), None)
    if control is None:
        return None
    return value_of(control) if control.field else "on" if control.chosen else "off"


@law(INTENT, "blocker")
def it_tells_the_truth(name: str, label: str, set_: Visit, reloaded: Visit) -> str | None:
    """A switch stands after a reload as it was left."""
    was, now = _position(set_, name, label), _position(reloaded, name, label)
    return f"“{name}” was left {was}, and is {now} after a reload." if was and now and was != now else None


@law(INTENT)
def twice_restores(name: str, label: str, before: Visit, reloaded: Visit) -> str | None:
    """A switch that is pressed twice stands as it did."""
    was, now = _position(before, name, label), _position(reloaded, name, label)
    return f"“{name}” was {was}, and is {now} after two presses and a reload." if was and now and was != now else None


@law(INTENT, "blocker")
def its_page_and_the_list_agree(label: str, before: Visit, after: Visit, ready: Visit, settled: Visit) -> str | None:
    """After a row's state is changed on its own page, that page and the list say the same."""
    was, now = ([row for row in each.table.rows if label in row.lines] for each in (before, after))
    old, new = ({t.text for t in each.view.texts if t.kind == "text" and not t.live} for each in (ready, settled))
    is_its_page = ready.view.page == settled.view.page and ready.view.is_covered == settled.view.is_covered
    for column in before.table.state_columns() if is_its_page and len(was) == len(now) == 1 else ():
        states = set(before.table.column(column)) | {now[0].cell(column)}
        shown, saved = states & new, now[0].cell(column)
        is_said = any(saved in each for each in (*new, *(value_of(c) for c in settled.view.controls if c.field)))
        if states & old == {was[0].cell(column)} and len(shown) == 1 and not is_said:
            return f"Its page says “{min(shown)}”, and after a reload the list says “{saved}”."
    return None


def _change_a_state(screen: Screen) -> Iterator[Episode]:
    for action in row_actions(screen):
        if action.row and (change := action.change) and len(action.steps) > 1:
            yield its_page_and_the_list_agree.on(
                action.row.label, change.before, change.after, action.origin, change.settled
            )


def _flips(action: Action) -> bool:
    label = action.row.label if action.row else ""
    positions = {_position(visit, action.control.name, label) for visit in (action.origin, action.result)}
    return None not in positions and len(positions) == 2


def _toggles(screen: Screen) -> list[Action]:
    def changes_its_row(action: Action) -> bool:
        return bool(action.row and action.change and action.change.successors(action.row) and not action.change.growth)

    def only_asks(action: Action) -> bool:
        """A select that sends its choice may get an estimate back, where a setting says that it was saved."""
        told = set(said(action.origin, action.result)) & {text.text for text in action.result.view.texts if text.live}
        return action.steps[-1].action == "select" and not (action.row or told or action.result.effect.stored)

    writes = (action for action in (*row_actions(screen), *own_actions(screen)) if action.change)
    return [each for each in writes if not only_asks(each) and (_flips(each) or changes_its_row(each))][:_MOST]


def _toggle(screen: Screen) -> Iterator[Episode]:
    for action in _toggles(screen):
        assert action.change
        label = action.row.label if action.row else ""
        yield seen(action.result)
        if action.row:
            yield from every_write.after_writing(action.change, label)
        if _flips(action):
            yield from _there_and_back(screen, action, action.control, label)
    for action in _toggles(screen)[:1]:
        if action.change and action.row:
            yield from undoing(screen, action.steps, action.change)
        yield from every_write.under_a_fault(screen, action)
        yield from every_write.in_another_order(screen, action)


def _there_and_back(screen: Screen, action: Action, control: Control, label: str) -> Iterator[Episode]:
    *way, step = action.steps
    back: Step = step.model_copy(update={"value": value_of(control)}) if step.action == "select" else step
    before = screen.fresh(*way)
    set_ = screen.then(step, WAIT)
    reloaded = screen.reopen(*way)
    yield it_tells_the_truth.on(control.name, label, set_, reloaded)
    # One of several buttons rightly stays on.
    has_two_positions = (
        control.field
        or control.role == "switch"
        or sum(c.siblings == control.siblings and c.component == control.component for c in before.view.controls) == 1
    )
    if has_two_positions and _position(set_, control.name, label) == _position(reloaded, control.name, label):
        screen.then(back, WAIT)
        yield twice_restores.on(control.name, label, before, screen.reopen(*way))


TOGGLE = FlowKind("toggle", "One press changes a row or a setting.", (_toggle, _change_a_state))
