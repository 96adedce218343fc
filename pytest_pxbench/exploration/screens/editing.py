"""The forms that edit a row or a setting, and telling a save from a refusal."""

import re
from dataclasses import dataclass, replace

from pytest_pxbench.exploration import values
from pytest_pxbench.exploration.forms import Form, same_form
from pytest_pxbench.exploration.screens.changes import Action, Change, conclude, own_actions, row_actions
from pytest_pxbench.exploration.screens.paging import pages_from, whole_list
from pytest_pxbench.exploration.screens.screen import Screen, once_a_screen, only, said
from pytest_pxbench.exploration.screens.variations import (
    WORDS,
    is_free_text,
    value_of,
)
from pytest_pxbench.exploration.words import COPIES, DESTROYS
from pytest_pxbench.records.steps import Step, Steps, press
from pytest_pxbench.records.table import Row
from pytest_pxbench.records.trace import Visit

_MOST_EDITORS = 2
_MOST_BUTTONS = 3


@dataclass(frozen=True)
class Editor:
    screen: Screen
    action: Action
    form: Form
    button: str = ""
    """The name of the button that was seen to save, where none submits."""
    keeps_the_rows: bool = False
    """Whether it was seen to change nothing when it is sent untouched."""

    @property
    def is_sure(self) -> bool:
        """Whether it holds its row's own text, or is set to its row's value. Any other may make something new."""
        row, fields = self.action.row, self.form.fields
        if not row or any(step.target and COPIES.search(step.target.name) for step in self.action.steps):
            return False
        held = [value_of(c) for c in fields if c.field and is_free_text(c, c.field)]
        is_a_choice = self.keeps_the_rows and all(c.role == "combobox" and value_of(c) in row.lines for c in fields)
        return is_a_choice or any(len(text) > 2 and text in line for text in held for line in row.lines)

    def way(self, row: Row | None) -> Steps:
        return self.action.on(row) if row else self.action.steps

    def read(self, visit: Visit) -> Visit:
        """The visit with the form's fields alone, or with none where the form has gone."""
        form = same_form(visit.view, self.form)
        is_there = form is not self.form and len(
            {c.literal for c in form.fields} & {c.literal for c in self.form.fields}
        ) * 2 >= len(self.form.fields)
        is_inline = (
            form is not self.form and len(form.fields) == len(self.form.fields) and all(c.row for c in form.fields)
        )
        return only(visit, form.fields if is_there or is_inline else ())

    def commit(self, visit: Visit) -> Step:
        steps = same_form(visit.view, self.form).commits() or [press("Enter")]
        return next(
            (step for step in steps if self.button and step.target and step.target.name == self.button), steps[0]
        )

    def open_now(self, row: Row | None) -> Visit | None:
        """On the data as it now is, on whichever page the row has got to."""
        for page in pages_from(self.screen, self.screen.reopen()):
            if (
                row is None
                or (row := next((each for each in page.table.rows if each.key == row.key), row)) in page.table.rows
            ):
                return self.screen.then(*self.way(row)) if self.way(row) else page
        return None


@once_a_screen
def editors(screen: Screen) -> list[Editor]:
    actions = [action for action in (*row_actions(screen), *own_actions(screen)) if action.form]
    # A filter's form is filled in too, and is sent without writing.
    return [
        Editor(screen, action, action.form) for action in actions if action.form and screen.claim(action.form.key[:3])
    ]


def _send_untouched(editor: Editor) -> tuple[Editor, Visit]:
    """Where no button submits, the one that saves is known by its writing."""
    screen, buttons = editor.screen, editor.form.buttons
    for button in [] if any(each.submits for each in buttons) else editor.form.commits()[:_MOST_BUTTONS]:
        result = screen.fresh(*editor.action.steps, button)
        if result.effect.was_accepted and button.target and not DESTROYS.search(button.target.name):
            return replace(editor, button=button.target.name), result
    return editor, screen.then(editor.commit(screen.fresh(*editor.action.steps)))


@once_a_screen
def saving_editors(screen: Screen) -> list[tuple[Editor, Change]]:
    """The editors that save, each with what it did when it was sent untouched."""
    if screen.setting.found.flows["rename"].status == "broken":
        return []  # That is reported as a rename.
    found = []
    for each in editors(screen):
        editor, result = _send_untouched(each)
        change = conclude(screen, whole_list(screen), result)
        if changed_nothing(change):
            screen.keep_data()
            editor = replace(editor, keeps_the_rows=result.effect.was_accepted)
        if change.growth < 0:
            continue  # That button was the editor's way to delete.
        if editor.is_sure or (
            changed_nothing(change) and (result.effect.writes or editor.action.steps or not screen.first.table.rows)
        ):
            found.append((editor, change))
    return found[:_MOST_EDITORS]


def changed_nothing(change: Change) -> bool:
    texts = ([t.text for t in each.view.texts if not t.live] for each in (change.before, change.after))
    return not (change.gone or change.come or change.growth) and next(texts) == next(texts)


def was_refused(editor: Editor, opened: Visit, result: Visit, usual: Visit) -> bool:
    """Whether the form is still there, and does not say what it says after a save."""
    fields = editor.read(result).view.controls
    if any(request.failed for request in result.effect.writes) or any(c.field and c.field.invalid for c in fields):
        return True
    words = {values.shape(text) for text in said(opened, result)} - {values.shape(text) for text in said(opened, usual)}
    if not result.effect.was_accepted:
        return bool(fields)
    # With no save to compare with, or where the form stays after one too, only other words tell of a refusal.
    redirected = any(request.status in (302, 303) for request in result.effect.writes)
    is_page = result.effect.writes_as("page")
    if not usual.effect.was_accepted:
        return bool(fields) and is_page and not redirected
    return bool(fields) and (not editor.read(usual).view.controls or (bool(words) and not redirected))


def says_otherwise(opened: Visit, result: Visit, usual: Visit) -> bool:
    """Whether the app's answer is in other words than the one that it gives to a save."""
    now, then = (
        {word for text in said(opened, each) for word in re.findall(r"[^\W\d]{4,}", text)} for each in (result, usual)
    )
    return bool(then - now) and bool(now - then - set(WORDS))
