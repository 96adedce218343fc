"""Which of a page's controls are worth trying, and how."""

from collections import Counter
from collections.abc import Iterable, Iterator

from pytest_pxbench.browser.view import TARGET, Control, View, mentions
from pytest_pxbench.discovery.forms import SIGNS_OUT, forms_in
from pytest_pxbench.records.steps import Step

MAX_SIBLINGS = 8
"""More controls than this side by side are a list of data, of which one is a fair sample."""
_CHOICES = ("checkbox", "radio", "menuitemcheckbox", "menuitemradio")


def sample(view: View, controls: Iterable[Control]) -> Iterator[Control]:
    """One control of each kind, leaving out what would sign us out, leave the app or send a form."""
    editors = [form for form in forms_in(view) if form.text_fields]
    in_editors = {c.id for form in editors for c in (*form.fields, form.submit) if c}
    usable = [
        control
        for control in controls
        if not (control.disabled or control.leaves_app or control.id in in_editors or SIGNS_OUT.search(control.name))
        and (not control.field or control.field.type in ("select", "checkbox", "radio"))
    ]
    crowds = Counter((control.siblings, control.component) for control in usable)
    kinds: set[object] = set()
    for control in sorted(usable, key=lambda control: control.owner != TARGET):
        family = control.siblings, control.component
        is_choice = control.role in _CHOICES
        if is_choice and control.chosen and crowds[family] > 1 and not control.owner:
            continue
        crowded = (is_choice or crowds[family] > MAX_SIBLINGS) and not control.leads_to and not control.owner
        if (kind := family if crowded else (control.kind, control.owner)) not in kinds:
            kinds.add(kind)
            yield control


def operate(view: View, control: Control) -> Step:
    if control.field and control.field.type == "select" and control.field.options:
        options = control.field.options
        return view.step("select", control, next((o for o in options if mentions(o, TARGET)), options[-1]))
    return view.step("click", control)


def revealed(before: View, after: View) -> list[Control]:
    had = Counter((control.literal, control.owner, control.container) for control in before.controls)
    fresh = []
    for control in after.controls:
        key = control.literal, control.owner, control.container
        had[key] -= 1
        if had[key] < 0:
            fresh.append(control)
    return fresh


def hovers(view: View, controls: Iterable[Control]) -> Iterator[tuple[str, Step]]:
    """One hover for each kind of row, for the controls that show only under the pointer."""
    rows = {c.component: c for c in reversed(list(controls)) if (c.in_row or c.owner) and not c.overlay}
    for component, control in reversed(rows.items()):
        yield component, view.step("hover", control)
