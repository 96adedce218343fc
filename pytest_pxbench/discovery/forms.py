"""Recognising a form, and filling it as a person would."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby

from pytest_pxbench.browser.view import Control, Field, View, mentions
from pytest_pxbench.records.steps import Step, Steps, press

CANCELS = re.compile(r"^(cancel|close|dismiss|discard|(go )?back|never mind|not now|keep|no\b|[×✕✖x]$)", re.I)
DESTROYS = re.compile(r"\b(delete|remove|trash|discard|forget|erase)\b", re.I)
SIGNS_OUT = re.compile(r"\b(sign|log) ?(out|off)\b", re.I)
COMMITS = re.compile(r"\b(save|create|add|submit|update|rename|done|ok|apply|post|send|next|continue)\b", re.I)
_SEARCHES = re.compile(r"\b(search|find|filter by|jump to|type a command)\b", re.I)
_NAMES = re.compile(r"\b(name|title|subject)\b", re.I)
_BY_WORDS = (
    (re.compile(r"e-?mail", re.I), "email"),
    (re.compile(r"\b(url|website|link)\b", re.I), "url"),
    (re.compile(r"\b(phone|tel)\b", re.I), "tel"),
    (re.compile(r"\b(date|yyyy)\b", re.I), "date"),
    (re.compile(r"\b(cost|price|amount|quantity|hours|minutes|decimal|numeric)\b|[£$€]", re.I), "number"),
)
_PLAUSIBLE = {
    "email": "someone@example.com",
    "url": "https://example.com/",
    "tel": "2025550123",
    "password": "Plain-words-42",
    "time": "10:30",
    "week": "2025-W10",
}
DATES = ("2025-03-04", "2035-03-04")
"""Some forms take only the past, and some only the future."""
_FILLER = "A few plain words"


def takes(control: Control) -> str:
    """The kind of value that a field wants: `text` where any words will do."""
    assert control.field
    if control.field.type == "textarea":
        return "text"
    if control.field.type == "search" or _SEARCHES.search(f"{control.name} {control.field.hint}"):
        return "search"
    if control.field.type != "text" or _NAMES.search(control.name):
        return control.field.type
    return next((kind for words, kind in _BY_WORDS if words.search(f"{control.name} {control.field.hint}")), "text")


@dataclass(frozen=True)
class Form:
    view: View
    fields: tuple[Control, ...]
    buttons: tuple[Control, ...]

    @property
    def text_fields(self) -> list[Control]:
        """Those that could name a thing, likeliest first."""
        free = [control for control in self.fields if takes(control) == "text"]
        return sorted(free, key=lambda c: (not c.new, not _NAMES.search(c.name), c.role == "combobox"))

    @property
    def key(self) -> tuple[str, ...]:
        return tuple(control.literal for control in (*self.fields, *self.buttons[-2:]))

    @property
    def submit(self) -> Control | None:
        fitting = [b for b in self.buttons if not CANCELS.search(b.name) and not DESTROYS.search(b.name)]
        likely = [b for b in fitting if b.submits or (b.role != "link" and COMMITS.search(b.name))]
        return max(likely, key=lambda b: (b.submits, bool(COMMITS.search(b.name)), b.new), default=None)

    @property
    def container(self) -> str:
        return self.fields[0].container

    def holding(self, token: str) -> Control | None:
        return next((c for c in self.fields if c.field and mentions(c.field.value, token)), None)

    def filling(self, main: Control | None, text: str, given: Mapping[str, str], date: str) -> Steps:
        """Put `text` into `main`, and something plausible into whatever else is empty."""
        steps = []
        chosen = {c.siblings for c in self.fields if c.chosen}
        for control in self.fields:
            assert control.field
            wanted = next((value for label, value in given.items() if mentions(control.name, label)), None)
            if control == main:
                steps.append(self.view.step("fill", control, _padded(text, control.field)))
            elif control.field.type in ("checkbox", "radio"):
                needed = control.field.required or (control.role == "radio" and not chosen)
                if needed and not control.chosen and not (control.role == "radio" and chosen):
                    steps.append(self.view.step("check", control))
                    chosen.add(control.siblings)
            elif wanted is not None or (not control.field.value and (wanted := _plausible(control, date))):
                steps.append(self.view.step("select" if control.field.type == "select" else "fill", control, wanted))
        return tuple(steps)

    def commit(self) -> Step:
        return self.view.step("click", self.submit) if self.submit else press("Enter")


def forms_in(view: View) -> list[Form]:
    forms = []
    for _, grouped in groupby(sorted(view.controls, key=lambda c: c.group), key=lambda c: c.group):
        controls = list(grouped)
        fields = tuple(c for c in controls if c.field and not c.disabled)
        if fields:
            forms.append(Form(view, fields, tuple(c for c in controls if not c.field)))
    return forms


def editor_kinds(form: Form, opening: Steps) -> tuple[str, ...]:
    """What a form's container could fairly be called."""
    if form.container:
        return (form.container,)
    last = opening[-1]
    if last.action != "goto" and not (last.target and last.target.role in ("link", "")):
        return ("inline",)
    shares_its_page = sum(text.in_row for text in form.view.texts) >= 3
    return ("page",) if not shares_its_page else ("inline",) if len(opening) == 1 else ("inline", "page")


def refusing(forms: Sequence[Form]) -> list[Control]:
    return [control for form in forms for control in form.fields if control.field and control.field.invalid]


def _padded(text: str, field: Field) -> str:
    while len(text) < field.min_length <= 1000:
        text += f" {_FILLER.lower()}"
    return text


def _plausible(control: Control, date: str) -> str | None:
    assert control.field
    field = control.field
    match kind := takes(control):
        case "text":
            return _padded(_FILLER, field)
        case "select":
            return field.options[0] if field.options else None
        case "number":
            return _within("12", field, float)
        case "date" | "month" | "datetime-local":
            return _within({"month": date[:7], "datetime-local": f"{date}T10:30"}.get(kind, date), field, str)
    return _PLAUSIBLE.get(kind)


def _within(value: str, field: Field, order: type[float] | type[str]) -> str:
    try:
        if field.min and order(value) < order(field.min):  # type: ignore[operator]
            return field.min
        return field.max if field.max and order(value) > order(field.max) else value  # type: ignore[operator]
    except ValueError:
        return value
