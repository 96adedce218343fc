"""An editor must accept the values that it opens with. A check for duplicates often counts the row itself."""

import re
from collections.abc import Iterator

from pytest_pxbench.exploration.screens.changes import Change, conclude
from pytest_pxbench.exploration.screens.editing import Editor, changed_nothing, saving_editors
from pytest_pxbench.exploration.screens.screen import Screen, said
from pytest_pxbench.exploration.screens.variations import WORDS, in_words, ordinary, value_of, vary
from pytest_pxbench.flows import breaches
from pytest_pxbench.flows.law import INTENT, law
from pytest_pxbench.records.steps import Step
from pytest_pxbench.records.trace import Episode, Visit
from pytest_pxbench.records.view import Control, Field


def _refused(opened: Visit, result: Visit) -> list[Control]:
    """The fields that are marked as wrong, and hold what they opened with."""
    held = {(control.name, value_of(control)) for control in opened.view.controls if value_of(control)}
    return [c for c in result.view.controls if c.field and c.field.invalid and (c.name, value_of(c)) in held]


@law(INTENT, "blocker")
def they_are_accepted(opened: Visit, result: Visit) -> str | None:
    """Some of a row's fields can be changed while the others stay as they are."""
    if not (refused := _refused(opened, result)):
        return None
    problem = f"The edit is refused for “{value_of(refused[0])}” in “{refused[0].name}”, which the row already had."
    messages = [text for text in said(opened, result) if not any(word in text for word in WORDS)]
    return breaches.wrong_words(messages[-1], problem) if messages else problem


def _not_taken(control: Control, field: Field, word: str) -> str | None:
    """An address or a code keeps its form."""
    if "@" in field.value:
        return word.lower() + field.value
    return ordinary(control, field, word) or re.sub(r"\d", lambda digit: str(9 - int(digit[0])), field.value)


def _save(editor: Editor, untouched: Change, steps: list[Step]) -> Change:
    filled = editor.screen.fresh(*editor.action.steps, *steps)
    return conclude(editor.screen, untouched.before, editor.screen.then(editor.commit(filled)))


def _change_the_others(editor: Editor, untouched: Change, refused: Control) -> Iterator[Episode]:
    """A form may refuse a save that changes nothing, and one that copies a row rightly wants a new name."""
    opened = editor.read(editor.action.result)
    view, fields = editor.action.result.view, opened.view.controls
    others, own = [c for c in fields if c.name != refused.name], [c for c in fields if c.name == refused.name]
    steps = [step for _, step in vary(view, others, in_words) or vary(view, others, ordinary)[:1]]
    if steps and changed_nothing(kept := _save(editor, untouched, steps)):
        replaced = _save(editor, untouched, steps + [step for _, step in vary(view, own, _not_taken, offset=-1)])
        if replaced.gone and not replaced.growth:
            yield they_are_accepted.on(opened, editor.read(kept.at_once))


def keep_them(screen: Screen) -> Iterator[Episode]:
    for editor, untouched in saving_editors(screen):
        opened, result = editor.read(editor.action.result), editor.read(untouched.at_once)
        if editor.is_sure and (refused := _refused(opened, result)):
            yield from _change_the_others(editor, untouched, refused[0])
        elif editor.is_sure:
            yield they_are_accepted.on(opened, result)
