"""Going through the form that the search created something with, this time with other values."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from pytest_pxbench.exploration.forms import DATES, Form, forms_in, same_form
from pytest_pxbench.exploration.screens.choosing import awaits_an_amount
from pytest_pxbench.exploration.screens.paging import ways_onward, whole_list, whole_list_now
from pytest_pxbench.exploration.screens.screen import Screen, Stopped, click, once_a_screen, only
from pytest_pxbench.exploration.screens.variations import Variation, in_words, is_free_text, ordinary, vary
from pytest_pxbench.exploration.trials import MAX_PAGES_OF_A_FORM
from pytest_pxbench.records.steps import WAIT, Step, Steps, retyped
from pytest_pxbench.records.trace import Visit
from pytest_pxbench.records.view import TARGET, Control

_MOST_WAYS_IN = 4


@dataclass(frozen=True)
class FilledPage:
    visit: Visit
    fields: tuple[Control, ...]
    commit: Step
    is_varied: bool

    @property
    def form(self) -> Visit:
        """The visit with the form's fields alone."""
        return only(self.visit, self.fields)


@dataclass(frozen=True)
class Creator:
    screen: Screen
    opening: Steps
    pages: tuple[Steps, ...]
    """The steps on each page of the form. The last one sends it."""

    starts_afresh: bool = True

    def another(self, name: str) -> "Creator":
        """The same form, to make one more thing on the data as it is. That spares starting the app again."""
        return replace(self, pages=tuple(retyped(page, TARGET, name) for page in self.pages), starts_afresh=False)

    @property
    def is_named(self) -> bool:
        return any(TARGET in step.value for page in self.pages for step in page)

    def three_rows(self) -> Steps:
        """The steps that make three things with no name, told apart by small amounts."""
        steps: Steps = ()
        for number in (2, 1, 3):
            sending = (step for page in self.pages for step in page)
            steps += (*self.screen.path, *self.opening, *(_with_amount(step, number) for step in sending), WAIT)
        return steps

    def accepted_variation(self) -> Variation:
        """One that gets through to the form's last page. A refusal on the way is the app's answer, and no failure."""
        try:
            if len(self.pages) > 1:
                self.fill(ordinary)
        except Stopped:
            return in_words
        return ordinary

    def fill(self, variation: Variation | None, *start: Step, pages: int | None = None) -> list[FilledPage]:
        """Up to the step that would send the last of these pages."""
        screen, filled = self.screen, list[FilledPage]()
        if self.starts_afresh:
            screen.fresh(*start)
        else:
            screen.reopen()
        visit = screen.then(*self.opening)
        for *filling, commit in self.pages[:pages]:
            visit = screen.then(*([filled[-1].commit] if filled else []), *filling)
            steps = (
                vary(visit.view, self._fields(visit, (*filling, commit)), variation, 3 * len(filled))
                if variation
                else []
            )
            if steps:
                visit = screen.then(*(step for _, step in steps))
            filled.append(FilledPage(visit, self._fields(visit, (*filling, commit)), commit, bool(steps)))
        return filled

    def _fields(self, visit: Visit, steps: Steps) -> tuple[Control, ...]:
        used = [visit.view.find(step.target) for step in steps if step.target]
        form = next(
            (f for f in forms_in(visit.view, with_fields=False) if any(c in (*f.fields, *f.buttons) for c in used)),
            None,
        )
        if form is None and steps[-1].target:
            raise Stopped(visit.model_copy(update={"failure": f"“{steps[-1]}” is not offered with these values."}))
        return form.fields if form else ()


def _with_amount(step: Step, number: int) -> Step:
    amount = re.fullmatch(r"\d+([.,]\d\d?)?", step.value) if step.action == "fill" else None
    return step.model_copy(update={"value": f"{number}{amount[1] or ''}"}) if amount else step


@once_a_screen
def creator(screen: Screen) -> Creator | None:
    """On the screen that shows what is created, if that is still there after a reload."""
    for opening, sending, page in screen.creations:
        if page == screen.first.view.page and not screen.dialog and screen.claim(sending):
            ways_onward(screen)
            ends = [n + 1 for n, step in enumerate(sending) if step.action in ("click", "press")]
            return Creator(screen, opening, tuple(sending[a:b] for a, b in zip([0, *ends], ends, strict=False)))
    is_known = not screen.dialog and any(page == screen.first.view.page for *_, page in screen.creations)
    return None if is_known else _nameless(screen)


def _nameless(screen: Screen) -> Creator | None:
    """A form whose first page takes no free text, which the search passes over, if sending it adds a row."""
    first = screen.first
    # The search has opened each of these, and seen which lead to such a form.
    moves = (move for move in screen.setting.trace.moves if move.control and _form_among(move.visit, move.offered))
    leading = {move.control.literal for move in moves if move.control}
    ways: Sequence[Steps] = [(click(first, c),) for c in screen.controls(first) if c.literal in leading][:_MOST_WAYS_IN]
    own = [control for control in screen.controls(first) if screen.is_ours(control)]
    if not ((ways or _form_among(first, own)) if first.table.rows else awaits_an_amount(own)):
        return None
    before = whole_list(screen)
    for way in (first.table.rows and ways) or [()]:
        if not (pages := _go_through(screen, screen.fresh(*way))):
            continue
        if not first.table.rows:  # Its list shows only now.
            screen.list_key = next((table.key for table in screen.reopen().view.tables if table.new), "")
        if len(whole_list_now(screen).table.rows) == len(before.table.rows) + 1 and screen.claim(pages):
            return Creator(screen, way, pages)
    return None


def _form_among(visit: Visit, controls: Sequence[Control]) -> Form | None:
    ids = {control.id for control in controls}
    forms = (form for form in forms_in(visit.view) if any(field.id in ids for field in form.fields))
    return next((f for f in forms if f.buttons and all(map(_is_no_name, f.fields))), None)


def _is_no_name(control: Control) -> bool:
    return control.row is None and not (control.field and is_free_text(control, control.field))


def _go_through(screen: Screen, visit: Visit) -> tuple[Steps, ...]:
    """Fill and send one page after another. Nothing, if that comes to no end or writes nothing."""
    given, pages = screen.setting.build.scenario.settings.discovery.values, list[Steps]()
    form = _form_among(visit, [c for c in screen.controls(visit) if screen.is_ours(c, visit)])
    while form and len(pages) < MAX_PAGES_OF_A_FORM:
        filling = form.filling(None, "", given, DATES[-1])
        filled = screen.then(*filling) if filling else visit
        if not (commits := [step for step in same_form(filled.view, form).commits() if step.target]):
            break
        pages.append((*filling, commits[0]))
        visit = screen.then(commits[0])
        wrote = visit.effect.may_have_written
        had, fields = {c.literal for c in filled.view.controls}, {c.literal for c in form.fields}
        if not wrote and fields and fields <= {c.literal for c in visit.view.controls}:
            break  # It was refused, or it filters.
        on_top = [f for f in forms_in(visit.view, with_fields=False) if (f.container != "") == visit.view.is_covered]
        later = (f for f in on_top if any(c.submits for c in f.buttons) or f.group == form.group)
        is_back = visit.table.key == screen.first.table.key and not visit.view.is_covered
        form = (
            None
            if wrote and is_back
            else next((f for f in later if not f.fields or {c.literal for c in f.fields} - had), None)
        )
        if wrote and not form:
            screen.then(WAIT)
            return tuple(pages)
    return ()
