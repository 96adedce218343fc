"""Other values for a form's fields: ordinary ones, ones at the edge, and awkward text."""

import re
from collections.abc import Callable, Iterable
from datetime import date, timedelta

from pytest_pxbench.exploration.forms import takes
from pytest_pxbench.records.steps import Step
from pytest_pxbench.records.view import Control, Field, View

WORDS = ("Quillwort", "Bogmyrtle", "Sneezewort", "Toadflax", "Fleabane", "Woundwort", "Eyebright", "Moschatel")
AWKWARD = ' & Öl\'s "5%" #1+2'
TICKED, UNTICKED = "ticked", "not ticked"
ZONES = ("America/Los_Angeles", "Pacific/Auckland")
Variation = Callable[[Control, Field, str], str | None]
"""Given a field and a word of its own, its new value. None leaves it alone."""


def value_of(control: Control) -> str:
    assert control.field
    if control.field.type in ("checkbox", "radio"):
        return TICKED if control.chosen else UNTICKED
    return control.field.shown if control.field.type == "select" else control.field.value


def is_free_text(control: Control, field: Field) -> bool:
    """Whether any words would do. What it holds tells more than its label."""
    if field.type not in ("text", "textarea") or field.pattern or control.role == "combobox":
        return False
    if field.value:
        return bool(re.search(r"[^\W\d]{2}", field.value)) and not re.fullmatch(r"\S*[\d@]\S*", field.value)
    return takes(control) == "text" and not re.search(r"\d", field.placeholder)


def ordinary(control: Control, field: Field, word: str) -> str | None:
    if field.type in ("checkbox", "radio"):
        return UNTICKED if control.chosen and field.type == "checkbox" else None if control.chosen else TICKED
    if field.type == "select":
        later = field.options[field.options.index(field.shown) + 1 :] if field.shown in field.options else ()
        return next((option for option in (*later, *field.options) if option != field.shown), None)
    return word if is_free_text(control, field) else other_date(control, field, word) or _other_amount(control, field)


def in_words(control: Control, field: Field, word: str) -> str | None:
    """For a form that refuses other amounts, dates or choices."""
    return word if is_free_text(control, field) else None


def at_the_edge(control: Control, field: Field, _: str) -> str | None:
    if field.type == "checkbox":
        return UNTICKED if control.chosen else TICKED
    if _is_amount(field):
        return "0" if not field.min or float(field.min) <= 0 else None
    is_optional = field.value and not field.required and (field.type in ("textarea", "date"))
    return "" if is_optional else None


def whole_amount(_: Control, field: Field, __: str) -> str | None:
    """With no decimals, where they are usual."""
    has_decimals = _is_amount(field) and field.type == "text" and re.search(r"[.,]\d\d?$", field.value)
    return "47" if has_decimals else None


def awkward(control: Control, field: Field, word: str) -> str | None:
    return word + AWKWARD + ("\nLine two" if field.type == "textarea" else "") if is_free_text(control, field) else None


def other_date(_: Control, field: Field, __: str) -> str | None:
    """Three days on, since a slip by one day is the usual fault."""
    if field.type in ("date", "datetime-local") and re.match(r"[0-8]\d{3}-", field.value):
        later = f"{date.fromisoformat(field.value[:10]) + timedelta(3)}{field.value[10:]}"
        return None if field.max and later > field.max else later
    if field.type == "text" and (parts := re.fullmatch(r"(\d\d?)([./]\d\d?[./]\d{4})", field.value)):
        # With slashes, the first number may be a month, and one that has 31 days suits any day.
        first = int(parts[1]) % 25 + 3 if "." in parts[2] else 7 if int(parts[1]) == 8 else 8
        return f"{first:02}{parts[2]}"
    return None


def short_year(_: Control, field: Field, __: str) -> str | None:
    """Only where the form limits its dates, and so means to take sensible ones alone."""
    return f"0026{field.value[4:]}" if field.type == "date" and field.value and field.max else None


VARIATIONS = (ordinary, at_the_edge, whole_amount, awkward)


def _is_amount(field: Field) -> bool:
    limits_are_numbers = re.fullmatch(r"[-\d.]*", field.min + field.max)
    is_written = field.type == "text" and re.fullmatch(r"[1-9]\d{0,2}|\d[\d.]*[.,]\d\d?", field.value)
    return bool(limits_are_numbers and (field.type == "number" or is_written))


def _other_amount(control: Control, field: Field) -> str | None:
    if not (_is_amount(field) and field.value):
        return None
    # 4.35 times 100 is just under 435, which finds a conversion that cuts off. Less is refused less often than more.
    if field.type == "text":
        decimals = re.search(r"([.,])\d\d?$", field.value)
        point = decimals[1] if decimals else "." if re.search("[£$]", control.name) else ""
        return f"4{point}35" if point else str(int(field.value) - 1 or 2)
    step, value = field.step, float(field.value)
    is_fine = step == "any" or (re.fullmatch(r"0?\.0+1", step) is not None)
    size = float(step) if re.fullmatch(r"\d*\.?\d+", step) else 1
    low, high = float(field.min or "-inf"), float(field.max or "inf")
    choices = (*([4.35] if is_fine and value != 4.35 else []), value + size, value - size)
    return next((f"{choice:.10g}" for choice in choices if low <= choice <= high), None)


def vary(view: View, fields: Iterable[Control], variation: Variation, offset: int = 0) -> list[tuple[Control, Step]]:
    """The steps that give the fields their new values. Choices come last, since other fields may depend on them."""
    steps, chosen = [], set[str]()
    for number, control in enumerate(fields):
        field = control.field
        value = variation(control, field, WORDS[(number + offset) % len(WORDS)]) if field else None
        if not field or value is None or value == value_of(control) or (field.choice and field.choice in chosen):
            continue
        chosen.add(field.choice)
        if field.type in ("checkbox", "radio"):
            steps.append((control, view.step("check", control)))
        else:
            steps.append((control, view.step("select" if field.type == "select" else "fill", control, value)))
    return sorted(steps, key=lambda pair: pair[1].action != "fill")
