"""Recognising a form, and filling it as a person would."""

import datetime
import re
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import groupby

from pytest_pxbench.exploration.words import CANCELS, COMMITS, DESTROYS, KINDS_OF_VALUE, NAMES, SEARCHES
from pytest_pxbench.records.steps import Action, Step, Steps, press
from pytest_pxbench.records.view import TARGET, TOKENS, Control, Field, View, mentions

PROMPT = "native prompt"
IN_THE_PAGE = frozenset({"page", "inline", PROMPT})
"""The kinds of editor that do not float."""
DATES = ("2025-03-04", "2035-03-04")
"""Some forms take only the past, and some only the future."""
_PLAUSIBLE = {
    "email": "someone@example.com",
    "url": "https://example.com/",
    "tel": "2025550123",
    "password": "Plain-words-42",
    "time": "10:30",
    "week": "2025-W10",
}
FILLER = "A few plain words"
_MOST_BUTTONS = 6
_A_SPAN = datetime.timedelta(days=7)
_DATE_FORMAT = re.compile(r"\b(?:(\w)\1[./-](\w)\2[./-](\w)\3{3}|(\w)\4{3}-(\w)\5-(\w)\6)\b")


def takes(control: Control) -> str:
    """The kind of value that a field most likely wants: `text` where any words will do."""
    assert control.field
    if control.field.type == "textarea":
        return "text"
    words = f"{control.name} {control.field.hint}"
    if control.field.type == "search" or (control.field.type == "text" and SEARCHES.search(words)):
        return "search"
    if control.field.type != "text" or NAMES.search(control.name):
        return control.field.type
    if written_date(control, DATES[0]):
        return "date"
    guessed = next((kind for pattern, kind in KINDS_OF_VALUE if pattern.search(words)), "text")
    return "number" if guessed == "text" and example_in(words) else guessed


@dataclass(frozen=True)
class Form:
    view: View
    fields: tuple[Control, ...]
    buttons: tuple[Control, ...]

    @property
    def text_fields(self) -> list[Control]:
        """Those that could name a thing, likeliest first."""
        free = [control for control in self.fields if control.field and control.field.type in ("text", "textarea")]
        return sorted(
            free, key=lambda c: (takes(c) != "text", not c.new, not NAMES.search(c.name), c.role == "combobox")
        )

    @property
    def likely_names(self) -> list[Control]:
        """The two to try. Where a feature adds fields to a form of the host's, the name may be the host's field."""
        fields = self.text_fields
        return fields[:1] + sorted(fields[1:], key=lambda control: not NAMES.search(control.name))[:1]

    @property
    def key(self) -> tuple[str, ...]:
        return tuple(control.literal for control in (*self.fields, *self.buttons[-2:]))

    @property
    def group(self) -> int:
        return (*self.fields, *self.buttons)[0].group

    @property
    def container(self) -> str:
        return (*self.fields, *self.buttons)[0].container

    @property
    def is_guessed(self) -> bool:
        """Whether it has a field that might refuse a plausible value."""
        return any(takes(field) not in ("text", "checkbox", "radio", "select") for field in self.fields)

    def filling(self, main: Control | None, text: str, given: Mapping[str, str], date: str) -> Steps:
        """Put `text` into `main`, and something plausible into whatever else is empty."""
        steps = []
        chosen = {c.field.choice for c in self.fields if c.chosen and c.field}
        # The app has taken a thing without what is still empty in its editor.
        is_an_edit = bool(main and main.field and TARGET in main.field.value and text != TARGET)
        for control in self.fields:
            assert control.field
            wanted = next((value for label, value in given.items() if mentions(control.name, label)), None)
            if control == main:
                steps.append(self.view.step("fill", control, _as_its_kind(text, control)))
            elif control.field.type in ("checkbox", "radio"):
                is_open = control.field.choice not in chosen if control.role == "radio" else control.field.required
                if is_open and not control.chosen:
                    steps.append(self.view.step("check", control))
                    chosen.add(control.field.choice)
            elif control.field.type == "file":
                is_open = control.field.required and not control.field.value
                steps += [self.view.step("upload", control)] if is_open else []
            elif wanted is not None:
                steps.append(self.view.step("select" if control.field.type == "select" else "fill", control, wanted))
            elif is_an_edit and not control.field.required:
                continue
            elif not control.field.value and (guess := _plausible(control, date)):
                steps.append(self.view.step(_way_to_enter(control), control, guess))
                if takes(control).startswith("date"):  # The next one may be the end of what this begins.
                    date = str(datetime.date.fromisoformat(date) + _A_SPAN)
        return (*steps, *(self.view.step("choose", control) for control in self._drawn_selects()))

    def completion(self, earlier: "Form", given: Mapping[str, str], date: str) -> Steps:
        """For the fields that filling the earlier state of this form brought, woke or gave their options."""
        had = {c.literal for c in (*earlier.fields, *earlier._drawn_selects()) if not _lacks_options(c)}
        fields, buttons = (tuple(c for c in some if c.literal not in had) for some in (self.fields, self.buttons))
        return Form(self.view, fields, buttons).filling(None, "", given, date)

    def _drawn_selects(self) -> list[Control]:
        """A toolbar's filters may share a container with a field, so the form must be a real one, or float."""
        is_a_form = any(button.submits or button.container for button in self.buttons)
        return [b for b in self.buttons if b.role == "combobox" and is_a_form and not b.disabled]

    def commits(self) -> list[Step]:
        """Each step that might send it, likeliest first."""
        buttons = [b for b in self._own_buttons() if b.role != "link" or b.leads_to.startswith(self.view.page)]
        buttons.sort(key=lambda b: (_leaves(b), not b.submits, not COMMITS.search(b.name), not b.new))
        likely = [button for button in buttons if button in self._likely_commits()]
        clicks = [self.view.step("click", button) for button in buttons[:_MOST_BUTTONS]]
        keys = [press("Enter"), press("Tab")] if self.fields and not any(b.submits for b in buttons) else []
        return [*clicks[: len(likely)], *keys[:1], *clicks[len(likely) :], *keys[1:]]

    def exits(self) -> list[Step]:
        """Each step that might leave it, likeliest first."""
        overlay = (*self.fields, *self.buttons)[0].overlay
        beside = [c for c in self.view.controls if overlay is not None and c.overlay == overlay and not c.field]
        buttons = list({c.id: c for c in (*reversed(self._own_buttons()), *beside) if not c.disabled}.values())
        likely = self._likely_commits()[:1]
        buttons = [button for button in buttons if button not in likely]
        buttons.sort(key=lambda c: (not CANCELS.search(c.name), "close" in c.name.lower(), c.submits))
        return [self.view.step("click", button) for button in buttons[:_MOST_BUTTONS]]

    def _likely_commits(self) -> list[Control]:
        likely = [b for b in self._own_buttons() if not _leaves(b) and (b.submits or COMMITS.search(b.name))]
        return sorted(likely, key=lambda b: (not b.submits, not COMMITS.search(b.name), not b.new))

    def _own_buttons(self) -> list[Control]:
        """Rows of a list may share the form's container, and their buttons are not its own."""
        in_a_row = any(field.owner for field in self.fields)
        usable = (b for b in self.buttons if not (b.disabled or b.leaves_app or b.role == "combobox"))
        return [b for b in usable if b.submits or in_a_row or not b.owner]


def _way_to_enter(control: Control) -> Action:
    kind = takes(control)
    return "select" if kind == "select" else "choose" if control.role == "combobox" and kind == "text" else "fill"


def _lacks_options(control: Control) -> bool:
    return bool(control.field and control.field.type == "select" and not control.field.options)


def _leaves(button: Control) -> bool:
    return bool(CANCELS.search(button.name) or DESTROYS.search(button.name))


def forms_in(view: View, *, with_fields: bool = True) -> list[Form]:
    forms = []
    for _, grouped in groupby(sorted(view.controls, key=lambda c: c.group), key=lambda c: c.group):
        controls = list(grouped)
        fields = tuple(c for c in controls if c.field and not c.disabled)
        buttons = tuple(c for c in controls if not c.field)
        if fields or (buttons and not with_fields):
            forms.append(Form(view, fields, buttons))
    return forms


def same_form(view: View, form: Form) -> Form:
    """The form as it stands once it is filled, when its buttons may have woken."""
    parts = {control.literal for control in form.fields or form.buttons}

    def shared(other: Form) -> tuple[int, bool]:
        controls = (*other.fields, *other.buttons)
        ours = any(view.holding(token) in other.fields for token in TOKENS)
        return len(parts & {control.literal for control in controls}), ours

    return max(forms_in(view, with_fields=False), key=shared, default=form)


def editor_kinds(form: Form, opening: Steps) -> tuple[str, ...]:
    """What a form's container could fairly be called."""
    if form.container:
        return (form.container,)
    last = opening[-1]
    if last.action != "goto" and not (last.target and last.target.role in ("link", "")):
        return ("inline",)
    shares_its_page = sum(text.in_row for text in form.view.texts) >= 3
    return ("page",) if not shares_its_page else ("inline",) if len(opening) == 1 else ("inline", "page")


def example_in(hint: str, date: str = DATES[-1]) -> str | None:
    """A value in the format that a hint spells out, such as DD/MM/YYYY, or the number that it ends with."""
    year, month, day = date.split("-")
    if parts := _DATE_FORMAT.search(hint):
        numbers = iter(
            (year, month, day) if parts[4] else (month, day, year) if parts[1] in "Mm" else (day, month, year)
        )
        return re.sub(r"\w+", lambda _: next(numbers), parts[0])
    sample = re.search(r"(?<![\w.,])(\d+[.,:/-]\d[\d.,:/-]*\d|\d+[.,]\d)(?![\w])", hint)
    return sample[1].replace("0,00", "12,50").replace("0.00", "12.50") if sample else None


def written_date(control: Control, date: str) -> str | None:
    """The date as that field takes it, if it takes one."""
    if not (field := control.field) or field.type not in ("text", "search"):
        return date if field and field.type == "date" else None
    hint = _DATE_FORMAT.search(f"{control.name} {field.placeholder} {field.description}")
    return example_in(hint[0], date) if hint else None


def _as_its_kind(text: str, control: Control) -> str:
    """A thing may be named by its address, as a bookmark is."""
    assert control.field
    if TARGET in (held := control.field.value) and re.search("://|@", held):
        return held.replace(TARGET, text)
    ways = {"url": f"{_PLAUSIBLE['url']}{text}", "email": f"{text}@example.com"}
    return ways.get(takes(control)) or _padded(text, control.field)


def _padded(text: str, field: Field) -> str:
    while len(text) < field.min_length <= 1000:
        text += f" {FILLER.lower()}"
    return text


def _plausible(control: Control, date: str) -> str | None:
    assert control.field
    field = control.field
    match kind := takes(control):
        case "text" | "date" | "number" if field.type == "text" and (
            example := example_in(f"{control.name} {field.placeholder}", date)
        ):
            return example
        case "date" | "number" if field.type == "text" and (example := example_in(field.description, date)):
            return example
        case "text":
            return _padded(FILLER, field)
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
