"""The laws of every field: what is typed comes back the same, or is refused with a reason."""

import re
from collections.abc import Iterator, Sequence
from datetime import timedelta

from pytest_pxbench.assertions import content
from pytest_pxbench.assertions.calls import that
from pytest_pxbench.exploration import values
from pytest_pxbench.exploration.forms import FILLER
from pytest_pxbench.exploration.screens.variations import AWKWARD, WORDS, value_of
from pytest_pxbench.flows import breaches
from pytest_pxbench.flows.breaches import Breach
from pytest_pxbench.flows.law import INTENT, PATHWAY, RESILIENCE, law
from pytest_pxbench.records.table import Row
from pytest_pxbench.records.trace import Episode, Visit
from pytest_pxbench.records.view import Control

_UNREADABLE = ("password", "file", "search")


def fields_of(form: Visit) -> list[Control]:
    return [control for control in form.view.controls if control.field and control.field.type not in _UNREADABLE]


def differences(one: Visit, other: Visit) -> list[tuple[Control, str, str]]:
    """Each field that two readings of a form share and disagree on, with both values."""
    ours, theirs = fields_of(one), fields_of(other)
    names = [control.name for control in ours]
    by_name = {control.name: control for control in theirs}
    if len(ours) == len(theirs) and (len(set(names)) < len(names) or names == [c.name for c in theirs]):
        pairs = list(zip(ours, theirs, strict=True))
    else:
        pairs = [(c, by_name[c.name]) for c in ours if c.name in by_name and names.count(c.name) == 1]
    # A picker in which no option was found holds only the words that were searched for.
    pairs = [(a, b) for a, b in pairs if not (a.role == "combobox" and value_of(a) == FILLER)]
    return [(a, value_of(a), value_of(b)) for a, b in pairs if not values.same(value_of(a), value_of(b))]


def _first(found: list[tuple[Control, str, str]], what: str) -> str | None:
    return next(
        (
            breaches.altered(control, was, f"“{control.name}” was {what} “{was}”, and is now “{now}”.")
            for control, was, now in found
        ),
        None,
    )


def _is_awkward(text: str) -> bool:
    return AWKWARD[:3] in text


@law(INTENT, "blocker", cause="a value is altered")
def values_come_back(sent: Visit, reopened: Visit) -> str | None:
    """What was saved is what the form holds when it is opened again: zero, empty, decimals, dates and ticks too."""
    # A form may give an empty field its default.
    found = [(c, was, now) for c, was, now in differences(sent, reopened) if not _is_awkward(was)]
    return _first([each for each in found if each[1] or not values.numbers(each[2])], "saved as")


@law(RESILIENCE, cause="awkward text is altered")
def awkward_text_comes_back(sent: Visit, reopened: Visit) -> str | None:
    """Ampersands, quotes, accents and line breaks are in the form as they were typed, when it is opened again."""
    # A field that comes back empty loses plain text too.
    found = [(control, was, now) for control, was, now in differences(sent, reopened) if _is_awkward(was) and now]
    if not (problem := _first(found, "saved as")):
        return None
    _, was, now = found[0]
    for number, step in enumerate(reopened.steps):
        # Once it is fixed, no row has the altered name, so a replay ends at the list.
        if step.target and any(now in name and was not in name for name in (step.target.name, step.target.row)):
            at_the_list = reopened.model_copy(update={"steps": reopened.steps[:number]})
            return Breach(problem, that(content.shows, was), at=at_the_list)
    return problem


@law(RESILIENCE, cause="awkward text is altered")
def awkward_text_reads_as_typed(sent: Visit, shown: Visit) -> str | None:
    """Ampersands, quotes and accents show as they were typed."""
    lines = [text.text for text in shown.view.texts] + [" ".join(row.lines) for row in shown.table.rows]
    for typed in (value_of(control).partition("\n")[0] for control in fields_of(sent)):
        own = [line for line in lines if _is_awkward(typed) and typed.split()[0] in line]
        is_whole = any(values.plain(typed) in values.plain(line) or line.endswith(("…", "...")) for line in own)
        is_whole = is_whole or any(values.is_joined(typed, line) for line in own)
        escaped = [line for line in own if re.search(r"&(amp|quot|#\w+);|Ã|%2\d", line)]
        if escaped or (own and not is_whole):
            return Breach(f"“{typed}” was typed, and “{(escaped or own)[0][:120]}” shows.", that(content.shows, typed))
    return None


@law(INTENT, "blocker", cause="a value is altered")
def the_row_shows_what_was_sent(sent: Visit, before: Visit, after: Visit) -> str | None:
    """The list shows an amount, a date or a choice as it was entered."""
    rows = after.table.lacking_in(before.table)
    rows = rows if len(rows) == 1 else [row for row in rows if any(word in " ".join(row.cells) for word in WORDS)]
    problems = (_misread(control, row, after.table.headers) for row in rows[:1] for control in fields_of(sent))
    return next(filter(None, problems), None)


def _slips(amount: float) -> tuple[float, ...]:
    """What a wrong conversion to or from cents makes of it."""
    return (
        (round(amount - 0.01, 2), round(amount * 100))
        if amount % 1
        else (amount / 100, amount * 100)
        if amount > 20
        else ()
    )


def _misread(control: Control, row: Row, headers: Sequence[str]) -> str | None:
    assert control.field
    typed, kind = value_of(control), control.field.type
    if not typed or kind in ("checkbox", "radio") or any(values.same(typed, line) for line in row.lines):
        return None
    label = re.findall(r"\w+", control.name.casefold())[:1]
    own = [row.cell(n) for n, heading in enumerate(headers) if re.findall(r"\w+", heading.casefold()) == label]
    wrong: list[str] = []
    if days := values.days(typed):
        slips = {day + timedelta(step) for day in days for step in (-1, 1)}
        wrong = [line for line in row.lines if values.days(line) & slips] + [cell for cell in own if values.days(cell)]
    elif typed in WORDS:
        wrong = [cell or "nothing" for cell in own if not re.search(r"\w", cell)]
    elif kind == "select":
        wrong = [cell for cell in own if cell in control.field.options]
    elif re.fullmatch(r"[\d.,]+", typed) and (amounts := values.numbers(typed)):
        slips_ = {slip for a in amounts for slip in _slips(a)}
        cut = [
            line
            for line in row.lines
            if re.search(r"\d[.,]00\b", line) and values.numbers(line) & {int(a) for a in amounts}
        ]
        wrong = cut + [line for line in row.lines if values.numbers(line) & slips_]
        wrong += [cell for cell in own if typed == "0" and values.numbers(cell) - {0}]
    return f"“{control.name}” was entered as {typed}, and the list shows “{wrong[0]}”." if wrong else None


@law(PATHWAY)
def a_refusal_keeps_the_input(sent: Visit, refused: Visit) -> str | None:
    """When one field is refused, the others still hold what was entered."""
    return _first([each for each in differences(sent, refused) if each[1].strip()], "entered as")


@law(PATHWAY, "minor")
def spaces_are_no_name(before: Visit, after: Visit) -> str | None:
    """A field that must be filled is not filled by spaces."""
    full = [n for n in range(before.table.width) if all(before.table.column(n))]
    nameless = [row for row in after.table.lacking_in(before.table) if not all(row.cell(n) for n in full)]
    return "A name of spaces alone was accepted, and left a row with no name." if nameless else None


@law(INTENT, "blocker", cause="a value is altered")
def its_page_shows_what_was_sent(sent: Visit, shown: Visit) -> str | None:
    """A page that has a field's label shows what was typed there."""
    texts = [text.text for text in shown.view.texts]
    labels = {_label(text) for text in texts}
    typed = [c for c in fields_of(sent) if value_of(c) in WORDS]
    lost = [c for c in typed if _label(c.name) in labels and not any(value_of(c) in text for text in texts)]
    # Unless another of them shows, this may be the page of something else, or a form for the next one.
    is_a_form = not {_label(c.name) for c in typed}.isdisjoint(_label(c.name) for c in fields_of(shown))
    is_its_page = len(lost) < len(typed) and any(value_of(c) in " ".join(texts) for c in typed) and not is_a_form
    return (
        Breach(
            f"“{lost[0].name}” was entered as “{value_of(lost[0])}”, and is missing.",
            that(content.shows, value_of(lost[0])),
        )
        if lost and is_its_page
        else None
    )


def _label(text: str) -> str:
    return values.plain(re.sub(r"\(.*|[:*]", "", text))


def after_saving(sent: Visit, before: Visit, after: Visit) -> Iterator[Episode]:
    if any(_is_awkward(value_of(control)) for control in fields_of(sent)):
        yield awkward_text_reads_as_typed.on(sent, after)
    else:
        yield the_row_shows_what_was_sent.on(sent, before, after)


def after_reopening(sent: Visit, reopened: Visit) -> Iterator[Episode]:
    yield values_come_back.on(sent, reopened)
    yield awkward_text_comes_back.on(sent, reopened)
