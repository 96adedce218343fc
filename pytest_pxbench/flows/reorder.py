"""Reordering: a row is moved by hand."""

from collections.abc import Iterator

from pytest_pxbench.exploration.screens.changes import Action, conclude, row_actions
from pytest_pxbench.exploration.screens.paging import whole_list
from pytest_pxbench.exploration.screens.screen import Screen, said
from pytest_pxbench.flows import every_write
from pytest_pxbench.flows.kind import FlowKind
from pytest_pxbench.flows.law import INTENT, law, seen
from pytest_pxbench.records.cases import Category
from pytest_pxbench.records.steps import ROW, Step, Target
from pytest_pxbench.records.trace import Episode, Visit


def _order(visit: Visit) -> list[str]:
    """By label, since a row's own buttons differ at the ends of the list."""
    return [row.label for row in visit.table.rows]


def _is_reordered(before: Visit, after: Visit) -> bool:
    return _order(before) != _order(after) and sorted(_order(before)) == sorted(_order(after))


@law(INTENT, "blocker")
def the_order_lasts(moved: Visit, after: Visit) -> str | None:
    """An order that was set by hand is the same after a reload."""
    shown = _order(moved)
    return None if _order(after)[: len(shown)] == shown else "The rows are in another order after a reload."


@law(INTENT)
def a_button_moves_one_place(label: str, before: Visit, moved: Visit) -> str | None:
    """A button moves its own row, and in a list with no groups by one place or to an end."""
    was, now = _order(before), _order(moved)
    if label not in was or label not in now:
        return None
    if [each for each in was if each != label] != [each for each in now if each != label]:
        return f"Moving “{label}” changed the order of other rows."
    distance = abs(was.index(label) - now.index(label))
    is_fair = distance <= 1 or label in (now[0], now[-1]) or max(before.table.groups, moved.table.groups) > 1
    return None if is_fair else f"“{label}” moved by {distance} places."


@law(Category.ACCESSIBILITY)
def a_keyboard_can_move_it(moved: Visit) -> str | None:
    """Rows that can be dragged can be moved without a pointer too."""
    return None if any(row.focusable for row in moved.table.rows) else "The rows move by dragging, and take no focus."


@law(INTENT)
def the_other_button_moves_too(name: str, first: Visit, pressed: Visit) -> str | None:
    """Where one button moves a row, its twin does something too."""
    is_idle = _order(first) == _order(pressed) and first.table.keys == pressed.table.keys and not said(first, pressed)
    return f"“{name}” leaves the row where it is." if is_idle and not pressed.view.is_covered else None


def _moves(screen: Screen) -> list[Action]:
    return [
        action
        for action in row_actions(screen)
        if action.change and not action.control.field and _is_reordered(screen.first, action.result)
    ]


def _is_a_pin(action: Action) -> bool:
    """Pinning moves a row too, but also changes it."""
    return bool(action.change and action.row in action.change.gone)


def _press(screen: Screen) -> Iterator[Episode]:
    moves = _moves(screen)
    for action in moves:
        assert action.change and action.row  # noqa: PT018
        yield seen(action.result)
        yield the_order_lasts.on(action.result, action.change.after)
        if not _is_a_pin(action):
            yield a_button_moves_one_place.on(action.row.label, screen.first, action.result)
    if len(moves) == 1 and len(screen.first.table.rows) > 2 and not _is_a_pin(moves[0]):
        for other in row_actions(screen):
            is_twin = len(other.steps) == 1 and other.control.component == moves[0].control.component
            is_idle = other.result.view.state == other.origin.view.state and not other.result.effect.opened
            if is_twin and is_idle and other not in moves:
                yield the_other_button_moves_too.on(other.control.name, screen.first, other.result)
    for action in moves[:1]:
        yield from every_write.under_a_fault(screen, action)


def _drag(screen: Screen) -> Iterator[Episode]:
    first, rows = screen.first, screen.first.table.rows
    if len(rows) < 3 or not rows[0].draggable or not first.view.inoperable:
        return
    whole_list(screen)
    for source, onto in ((rows[0], rows[2]), (rows[2], rows[0])):
        moved = screen.fresh(Step(action="drag", target=Target(role=ROW, name=source.label), value=onto.label))
        if _is_reordered(first, moved):
            yield seen(moved)
            yield a_keyboard_can_move_it.on(moved)
            yield the_order_lasts.on(moved, conclude(screen, first, moved).after)


REORDER = FlowKind("reorder", "A row can be moved by hand.", (_press, _drag))
