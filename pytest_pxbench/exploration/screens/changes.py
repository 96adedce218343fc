"""What can be done to a row, or to the screen itself, that changes data."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from pytest_pxbench.exploration import gestures
from pytest_pxbench.exploration.forms import Form, forms_in
from pytest_pxbench.exploration.screens.paging import could_turn_pages, ways_onward, whole_list, whole_list_now
from pytest_pxbench.exploration.screens.screen import Screen, Stopped, click, once_a_screen
from pytest_pxbench.exploration.screens.variations import WORDS
from pytest_pxbench.exploration.words import CANCELS
from pytest_pxbench.records.steps import WAIT, Step, Steps, press
from pytest_pxbench.records.table import Row
from pytest_pxbench.records.trace import Visit
from pytest_pxbench.records.view import Control

_DEPTH = 3
_MOST_CONTROLS = 8


@dataclass(frozen=True)
class Change:
    """A write, seen from both sides. `before` and `after` hold all the list's pages, each on a fresh load."""

    before: Visit
    at_once: Visit
    settled: Visit
    after: Visit
    returned: Visit | None = None
    """The list as the app's own way back shows it, where the write was made out of its sight."""

    @property
    def gone(self) -> list[Row]:
        """The rows that were removed or altered."""
        return self.before.table.lacking_in(self.after.table)

    @property
    def come(self) -> list[Row]:
        return self.after.table.lacking_in(self.before.table)

    def successors(self, row: Row) -> list[Row]:
        """What the row has become. In a list of the next five, a row that comes may be another one."""
        own = {line for line in row.lines if sum(line in other.lines for other in self.before.table.rows) == 1}
        ours = [each for each in self.come if any(word in " ".join(each.cells) for word in WORDS)]
        return ours or [each for each in self.come if row.label in each.lines or len(own & set(each.lines)) > 1]

    @property
    def growth(self) -> int:
        return len(self.after.table.rows) - len(self.before.table.rows)


@dataclass(frozen=True)
class Action:
    """The steps from the screen to a write, an editor or another page."""

    steps: Steps
    control: Control
    row: Row | None
    origin: Visit
    """Where the last step is taken."""
    result: Visit
    change: Change | None = None
    form: Form | None = None

    def on(self, row: Row) -> Steps:
        """The same steps for another row."""
        assert self.row
        old, new = self.row.label, row.label
        steps = []
        for step in self.steps:
            if target := step.target:
                moved = {"name": renamed(target.name, self.row, row), "row": new if target.row == old else target.row}
                step = step.model_copy(update={"target": target.model_copy(update=moved)})
            steps.append(step)
        return tuple(steps)


def renamed(name: str, old: Row, new: Row) -> str:
    """The name of the same control in another row. It may quote several of the row's cells."""
    lines = zip(old.lines, new.lines, strict=False)
    # Where the rows differ in their number of lines, only the label is sure to have its counterpart.
    is_aligned = len(old.lines) == len(new.lines) or old.label not in name
    swaps = {was: now for was, now in lines if is_aligned and len(was) > 3 and was != now}
    swaps |= {old.label: new.label} if old.label else {}
    pattern = "|".join(map(re.escape, sorted(swaps, key=len, reverse=True)))
    return re.sub(pattern, lambda found: swaps[found[0]], name) if swaps else name


def conclude(screen: Screen, before: Visit, at_once: Visit) -> Change:
    """Let time pass after the step that the screen has just taken, and look at a fresh load."""
    settled = screen.then(WAIT)
    settled = settled.model_copy(update={"effect": at_once.effect + settled.effect})
    screen.keep_steps()  # Even if nothing was sent: that may be the defect, and its replay needs them.
    returned = _return_to_the_list(screen, settled) if settled.effect.writes_as("data") else None
    return Change(before, at_once, settled, whole_list_now(screen), returned)


def _return_to_the_list(screen: Screen, here: Visit) -> Visit | None:
    """Not by the browser's Back, which may fairly show a page from its cache."""
    view, page = here.view, screen.first.view.page
    if not screen.first.table.rows or (view.page == page and not view.is_covered):
        return None
    links = (c for c in view.controls if c.leads_to == f"{page}?" and not (c.disabled or c.leaves_app))
    step = press("Escape") if view.is_covered else next((click(here, link) for link in links), None)
    try:
        return screen.then(step) if step else None
    except Stopped as stopped:
        screen.stops.append(stopped.visit)
        return None


def controls_of(visit: Visit, row: Row) -> list[Control]:
    return [c for c in visit.view.controls if c.row == row.id and not (c.disabled or c.leaves_app)]


def editors_in(visit: Visit, shown: list[Control]) -> Iterator[Form]:
    """The forms among those controls that come filled in, and so may edit something."""
    ids = {control.id for control in shown}
    for form in forms_in(visit.view):
        fields = [c.field for c in form.fields if c.field and c.id in ids]
        typed = [field for field in fields if field.type not in ("select", "checkbox", "radio", "file", "search")]
        has_text = any(field.value for field in typed if field.type in ("text", "textarea"))
        spans_rows = len({control.row for control in form.fields}) > 1
        has_file = any(field.type == "file" for field in fields)
        if (
            fields
            and (has_text or all(field.value for field in typed))
            and form.buttons
            and not (spans_rows or has_file)
        ):
            yield form


@once_a_screen
def row_actions(screen: Screen) -> list[Action]:
    """Of the second row, since acting on the first by mistake is common."""
    first = screen.first
    if not first.table.rows:
        return []
    row = first.table.rows[min(1, len(first.table.rows) - 1)]
    controls = controls_of(first, row)
    if not (any(map(screen.is_ours, controls)) or _leads_to_the_feature(screen)):
        return []
    ways_onward(screen)
    return list(_follow(screen, (), first, controls, row, set(), ours=False))


@once_a_screen
def own_actions(screen: Screen) -> list[Action]:
    """Those of the screen itself: a form that it holds or opens, and switches that save at once."""
    first = screen.first
    controls = [c for c in screen.controls(first) if c.column is None and c.row is None]
    ours = [control for control in controls if screen.is_ours(control)]
    forms = [form for form in editors_in(first, controls) if set(form.fields) & set(ours)]
    found = [Action((), form.fields[0], None, first, first, form=form) for form in forms]
    beside_a_list = len(first.table.rows) > 2
    buttons = [c for c in ours if c.role in ("switch", "checkbox") or not (c.field or c.leads_to or c.name.isdigit())]
    sent = {control.group for control in controls if control.submits}
    buttons += [c for c in ours if c.field and c.field.options and c.group not in sent and not beside_a_list]
    # A pager is no action, and the search has been through the form that creates.
    creating = {step.target.name for way, sending, _ in screen.creations for step in way + sending if step.target}
    buttons = [
        c
        for c in buttons
        if c.name not in creating
        and not (c.role == "button" and c in could_turn_pages(screen, first) and ways_onward(screen))
    ]
    buttons = [
        c for c in buttons if not any(c.group == form.group and any(b.submits for b in form.buttons) for form in forms)
    ]
    if found or buttons:
        ways_onward(screen)
    tried = _follow(screen, (), first, buttons, None, set(), ours=False, depth=1 if beside_a_list else 2)
    return found + list(tried)


def _leads_to_the_feature(screen: Screen) -> bool:
    """Whether the search met something new behind a control of the host's rows."""
    names = {control.name for control in screen.first.view.controls if control.row is not None}
    moves = (move for move in screen.setting.trace.moves if move.offered)
    return any(step.target and step.target.name in names for move in moves for step in move.steps)


def _follow(
    screen: Screen,
    way: Steps,
    here: Visit,
    controls: list[Control],
    row: Row | None,
    seen: set[str],
    *,
    ours: bool,
    depth: int = _DEPTH,
) -> Iterator[Action]:
    usable = [c for c in controls if not c.field or c.field.type in ("select", "checkbox")]
    for control in sorted(usable, key=lambda c: bool(CANCELS.search(c.name)))[:_MOST_CONTROLS]:
        is_ours = ours or screen.is_ours(control, here)
        if (control.leads_to and control.leads_to in seen) or (control.submits and not is_ours):
            continue
        seen.add(control.leads_to)
        steps = (*way, _operate(here, control))
        try:
            origin, result = screen.fresh(*way), screen.then(steps[-1])
            if control.field and row and not result.effect.may_have_written and (send := _own_button(result, control)):
                steps, origin, result = (*steps, click(result, send)), result, screen.then(click(result, send))
        except Stopped as stopped:
            screen.stops.append(stopped.visit)
            continue
        action = Action(steps, control, row, origin, result)
        # Closing a dialog brings back the screen's own controls, which are no further steps of this action.
        is_uncovered = origin.view.is_covered and not result.view.is_covered
        earlier = screen.first if is_uncovered and result.view.page == screen.first.view.page else origin
        shown = [c for c in gestures.revealed(earlier.view, result.view) if not (c.disabled or c.leaves_app)]
        # A row may turn into its form where it stands, and a script may note that in the browser's storage.
        opens_a_form = any(c.field and c.field.type not in ("checkbox", "radio") for c in shown)
        shown = [c for c in shown if c.place != "chrome" and (c.row is None or _is_in(result, c, row))]
        moved = bool(row and result.table.rows and not shown and result.table.keys != screen.first.table.keys)
        moved = moved and not _is_a_draft(origin, control)
        is_elsewhere = result.view.page != screen.first.view.page or result.view.is_covered
        may_have_changed = result.effect.stored or (moved and not is_elsewhere) or _vanished(screen, result, row)
        if result.effect.writes or (may_have_changed and not opens_a_form):
            change = conclude(screen, whole_list(screen), result) if is_ours else None
            # In a dialog, the list may be a draft that its own button saves.
            if change and (change.settled.effect.may_have_written or not screen.dialog):
                yield Action(steps, control, row, origin, result, change)
            continue
        form = next(editors_in(result, shown), None)
        if form and (is_ours or any(screen.is_ours(field, result) for field in form.fields)):
            yield Action(steps, control, row, origin, result, form=form)
        elif is_ours:
            yield action
        is_back = result.table.keys == screen.first.table.keys and not result.view.is_covered and not shown
        forms = {c.group for c in shown if c.field and c.field.type not in ("checkbox", "radio")}
        onward = [c for c in shown if not (c.group in forms and (c.field or c.submits or CANCELS.search(c.name)))]
        onward = [c for c in onward if c.leads_to.partition("?")[0] != screen.first.view.page or c.overlay is not None]
        has_strayed = (
            is_ours
            and result.view.page != screen.first.view.page
            and result.view.page in screen.setting.host_map.known.controls
            and len(steps) > 1
        )
        if len(steps) < depth and not (is_back or has_strayed):
            yield from _follow(
                screen,
                steps,
                result,
                onward,
                row,
                seen,
                ours=is_ours and result.view.page == here.view.page,
                depth=depth,
            )


def _operate(visit: Visit, control: Control) -> Step:
    if control.field and (others := [option for option in control.field.options if option != control.field.shown]):
        return visit.view.step("select", control, others[-1])
    return click(visit, control)


def _is_a_draft(visit: Visit, field: Control) -> bool:
    """Several choices in one row may wait for one of its buttons."""
    in_its_row = [control for control in visit.view.controls if control.row == field.row]
    choices = [control for control in in_its_row if control.field and control.field.options]
    return field in choices and len(choices) > 1 and any(control.role == "button" for control in in_its_row)


def _own_button(visit: Visit, field: Control) -> Control | None:
    """The button of a form that lies within one row."""
    form = [control for control in visit.view.controls if control.group == field.group]
    return next((c for c in form if c.submits), None) if all(c.row == field.row for c in form) else None


def _is_in(visit: Visit, control: Control, row: Row | None) -> bool:
    """Whether it is in the row that we act on, which may have become an editor."""
    own = next((each for each in visit.table.rows if each.id == control.row), None)
    return bool(row and own and row.label in own.lines)


def _vanished(screen: Screen, visit: Visit, row: Row | None) -> bool:
    """Whether that row alone went, as before a deletion that waits for its undo to expire."""
    others = [key for key in screen.first.table.keys if row and key != row.key]
    return (
        bool(others) and visit.table.keys[: len(others)] == others and not visit.table.holding(row.label if row else "")
    )
