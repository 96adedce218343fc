"""Which of a page's controls are worth trying, how, and what a step changed."""

from collections import Counter
from collections.abc import Iterable, Iterator

from pytest_pxbench.exploration.forms import forms_in
from pytest_pxbench.records.effects import Effect
from pytest_pxbench.records.steps import TEXT, Action, Step, Target
from pytest_pxbench.records.table import Row
from pytest_pxbench.records.view import TARGET, Control, View, mentions

MAX_SIBLINGS = 8
"""More controls than this side by side are a list of data, of which one is a fair sample."""
_MOST_UNLIKE_ROWS = 3
CHOICES = ("checkbox", "radio", "menuitemcheckbox", "menuitemradio")


def sample(view: View, controls: Iterable[Control]) -> Iterator[Control]:
    """One control of each kind, leaving out what would leave the app, and the parts of a form that is to be filled."""
    editors = [form for form in forms_in(view) if form.text_fields]
    in_editors = {
        c.id for form in editors for c in (*form.fields, *form.buttons) if not c.owner and (c.field or c.submits)
    }
    in_editors |= {c.id for form in editors if view.holding(TARGET) in form.fields for c in form.buttons if c.submits}
    usable = [
        control
        for control in controls
        if not (control.disabled or control.leaves_app or control.id in in_editors)
        and (not control.field or control.field.type in ("select", "checkbox", "radio"))
    ]
    crowds = Counter((control.siblings, control.component) for control in usable)
    kinds: set[object] = set()
    for control in sorted(usable, key=lambda control: control.owner != TARGET):
        family = control.siblings, control.component
        is_choice = control.role in CHOICES
        if is_choice and control.chosen and crowds[family] > 1 and not control.owner:
            continue
        crowded = (is_choice or crowds[family] > MAX_SIBLINGS) and not control.leads_to and not control.owner
        if (kind := family if crowded else identity(view, control)) not in kinds:
            kinds.add(kind)
            yield control


def identity(view: View, control: Control) -> tuple[object, ...]:
    """Equal for one control in every state and row. Icons with no name differ by their order."""
    if control.name:
        return control.kind, control.component, control.owner
    twins = [c.id for c in view.controls if not c.name and (c.siblings, c.kind) == (control.siblings, control.kind)]
    return control.kind, control.component, control.owner, twins.index(control.id)


def operate(view: View, control: Control) -> Step:
    if control.field and control.field.type == "select" and control.field.options:
        options = control.field.options
        return view.step("select", control, next((o for o in options if mentions(o, TARGET)), options[-1]))
    return view.step("click", control)


def hovers(view: View, controls: Iterable[Control]) -> Iterator[tuple[str, Step]]:
    """One hover for each kind of row, for the controls that show only under the pointer."""
    rows = {c.component: c for c in reversed(list(controls)) if (c.in_row or c.owner) and not c.overlay}
    for component, control in reversed(rows.items()):
        yield component, view.step("hover", control)


def on_target(view: View, action: Action) -> Iterator[tuple[str, Step]]:
    """The gesture on each kind of text that shows the target, unless an overlay covers it."""
    covers = {control.overlay for control in view.controls} - {None}
    texts = [text for text in view.texts if not text.live and mentions(text.text, TARGET)]
    for ordinal, text in enumerate(texts):
        if not covers or (text.overlay in covers and text.kind != "heading"):
            yield text.component, Step(action=action, target=Target(role=TEXT, name=TARGET, ordinal=ordinal))


def revealed(before: View, after: View) -> list[Control]:
    if after.page != before.page:
        return list(after.controls)
    had = Counter((control.literal, control.owner, control.container) for control in before.controls)
    fresh = []
    for control in after.controls:
        key = control.literal, control.owner, control.container
        had[key] -= 1
        if had[key] < 0:
            fresh.append(control)
    return fresh


def is_noticed(before: View, effect: Effect, after: View) -> bool:
    asked = any(request.kind == "data" for request in effect.requests)
    return bool(effect.said or effect.may_have_written or effect.opened or asked) or before.state != after.state


def turns_page(before: View, effect: Effect, after: View) -> bool:
    """Whether a step brought rows into a collection that it did not hold before, and wrote nothing."""
    if effect.writes or before.page != after.page or after.is_covered != before.is_covered:
        return False
    had = {(rows.component, row) for rows in before.collections for row in rows.rows}
    kinds = {rows.component for rows in before.collections}
    kept = [rows for rows in after.collections if rows.component in kinds]
    grew = sum(rows.size for rows in kept) > sum(rows.size for rows in before.collections)
    return grew or any((rows.component, row) not in had for rows in kept for row in rows.rows)


def open_unlike_rows(whole: View) -> Iterator[Step]:
    """A row in another state than the first may have other actions on its page."""
    for table in sorted(whole.tables, key=lambda table: -len(table.rows))[:1]:
        rows = list(table.rows[:1])
        while len(rows) <= _MOST_UNLIKE_ROWS and (row := table.most_unlike(rows)):
            rows.append(row)
            if opener := opener_of(whole, row):
                yield whole.step("click", opener)


def opener_of(view: View, row: Row) -> Control | None:
    """Its first link, or the button that bears its name."""
    own = (c for c in view.controls if c.row == row.id and not (c.field or c.disabled or c.leaves_app))
    return next((control for control in own if control.leads_to or control.name == row.label), None)
