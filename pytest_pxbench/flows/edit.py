"""Editing: a form that comes filled in changes a row, or a setting."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import timedelta

from pytest_pxbench.assertions import content
from pytest_pxbench.assertions.calls import that
from pytest_pxbench.exploration import values
from pytest_pxbench.exploration.experiments.saving import replaced_the_page
from pytest_pxbench.exploration.forms import same_form
from pytest_pxbench.exploration.screens.changes import Change, conclude, controls_of
from pytest_pxbench.exploration.screens.editing import (
    Editor,
    changed_nothing,
    saving_editors,
    says_otherwise,
    was_refused,
)
from pytest_pxbench.exploration.screens.list_controls import elsewhere
from pytest_pxbench.exploration.screens.paging import whole_list
from pytest_pxbench.exploration.screens.screen import Screen, click
from pytest_pxbench.exploration.screens.variations import (
    VARIATIONS,
    WORDS,
    ZONES,
    Variation,
    is_free_text,
    ordinary,
    other_date,
    value_of,
    vary,
)
from pytest_pxbench.exploration.words import CANCELS, STAMPS
from pytest_pxbench.flows import breaches, every_field, every_mode, every_write, own_values
from pytest_pxbench.flows.breaches import Breach
from pytest_pxbench.flows.every_field import differences
from pytest_pxbench.flows.kind import FlowKind
from pytest_pxbench.flows.law import INTENT, PATHWAY, law, listed, seen
from pytest_pxbench.records.steps import WAIT, Step, Steps, press
from pytest_pxbench.records.table import Row
from pytest_pxbench.records.trace import Episode, Visit

_MOST_ALONE = 5
_FEW_ROWS = 3


@law(INTENT, "blocker")
def saving_untouched_changes_nothing(before: Visit, after: Visit) -> str | None:
    """Saving a form as it opened leaves everything as it was."""
    if len(after.table.rows) > len(before.table.rows):
        return f"Saving added {listed(after.table.lacking_in(before.table) or after.table.rows[-1:])} as another row."
    had, has = _lines(before, after), _lines(after, before)
    lost, come = [line for line in had if line not in has], [line for line in has if line not in had]
    # When, how often and by whom it was last changed is rightly new. A date that slips by a day is not.
    slips = {day + timedelta(step) for line in come for day in values.days(line) for step in (-1, 1)}
    is_stamped = any(STAMPS.search(line) or values.days(line) for line in come)
    counts = {values.shape(line) for line in come if re.search(r"[^\W\d]{4}", line)}
    lost = [
        line
        for line in lost
        if (values.days(line) & slips and not STAMPS.search(line)) or not (is_stamped or values.shape(line) in counts)
    ]
    if not lost or after.is_cut_short:
        return None
    problem = f"“{lost[0]}” has become “{come[0]}”." if come else f"“{lost[0]}” is gone."
    return Breach(problem, that(content.shows, lost[0]))


def _lines(visit: Visit, other: Visit) -> list[str]:
    """Of its page, and of those of its rows that the other lacks."""
    texts = [t.text for t in visit.view.texts if not (t.live or (t.in_row and visit.table.rows))]
    return [line for row in visit.table.lacking_in(other.table) for line in row.lines] + texts


@law(INTENT)
def it_opens_with_what_the_row_shows(label: str, listing: Visit, opened: Visit) -> str | None:
    """An editor's choices are set to what its row shows."""
    lines = [line for row in listing.table.rows if label in row.lines for line in row.lines]
    for control in opened.view.controls:
        if control.field and control.field.type == "select" and control.field.shown not in lines:
            others = [line for line in lines if line in control.field.options and line != label]
            held = [c.field.shown for c in opened.view.controls if c.field]
            if others and others[0] not in held:
                return breaches.altered(
                    control,
                    others[0],
                    f"The row says “{others[0]}”, and “{control.name}” opens as “{control.field.shown}”.",
                )
    return None


@law(PATHWAY)
def cancel_changes_nothing(first: Visit, opened: Visit, left: Visit, reopened: Visit) -> str | None:
    """Leaving an editor without saving changes nothing, now or when it is opened again."""
    if changed := left.table.lacking_in(first.table):
        renamed = [row for row in changed if not first.table.holding(row.label)]
        return breaches.unwanted(
            renamed, f"The editor was cancelled, and the list shows {listed(changed)} changed.", left
        )
    found = differences(opened, reopened)
    return next(
        (
            breaches.altered(c, was, f"The editor was cancelled, and opens again with “{now}” in “{c.name}”.")
            for c, was, now in found
        ),
        None,
    )


@law(INTENT, "blocker")
def it_keeps_nothing_of_the_last_row(expected: Visit, opened: Visit) -> str | None:
    """Opened for another row, an editor holds that row's values."""
    found = differences(expected, opened)
    return next(
        (
            breaches.altered(c, was, f"After another row was opened, “{c.name}” holds “{now}” in place of “{was}”.")
            for c, was, now in found
        ),
        None,
    )


@law(PATHWAY)
def a_failure_keeps_the_input(sent: Visit, failed: Visit) -> str | None:
    """When the server fails a save, what was typed is kept."""
    is_lost = failed.effect.met_a_fault and (differences(sent, failed) or not failed.view.controls)
    is_lost = is_lost and not replaced_the_page(failed.effect)
    return "The server failed, and what was typed is lost." if is_lost else None


@law(PATHWAY, "blocker")
def it_can_be_sent_again(retried: Visit) -> str | None:
    """A form that was refused can be put right and saved."""
    is_stuck = retried.view.controls and not (retried.effect.requests or retried.effect.stored)
    return "The field was put right, and the form no longer sends." if is_stuck else None


def _rows_to_try(editor: Editor) -> list[Row | None]:
    """The row with the oddest text or the longest number, and the last."""
    rows = editor.screen.first.table.rows
    if not editor.action.row:
        return []
    oddest = max(rows, key=lambda row: len(re.findall(r"[\"'&<]|\b0\b|\d[.,]\d{3}[.,]\d", " ".join(row.cells))))
    return [row for row in {row.id: row for row in (oddest, rows[-1])}.values() if row != editor.action.row]


def _save_untouched(screen: Screen) -> Iterator[Episode]:
    for editor, change in [(editor, change) for editor, change in saving_editors(screen) if editor.is_sure]:
        yield saving_untouched_changes_nothing.on(change.before, change.after)
        # Rows that we made ourselves are all alike.
        others = _rows_to_try(editor) if len(screen.first.table.rows) > _FEW_ROWS else []
        for row in [editor.action.row, *others] if editor.action.row else ():
            assert row
            link = next((c for c in controls_of(screen.first, row) if c.leads_to), None)
            own_page = [click(screen.first, link)] if link and click(screen.first, link) != editor.way(row)[-1] else []
            before = screen.fresh(*own_page) if own_page else screen.first
            if own_page and screen.walker.has_written:  # A plain link may delete its row.
                own_page = []
            opened = screen.fresh(*editor.way(row))
            yield it_opens_with_what_the_row_shows.on(row.label, screen.first, editor.read(opened))
            again = conclude(screen, change.before, screen.then(editor.commit(opened)))
            yield saving_untouched_changes_nothing.on(again.before, again.after)
            if own_page and not again.gone:
                after = screen.reopen(*own_page)
                yield saving_untouched_changes_nothing.on(before, after)
            if changed_nothing(again) and (not own_page or after.view.content == before.view.content):
                screen.keep_data()


def _save_an_unlike_row(screen: Screen) -> Iterator[Episode]:
    """A save that resets a state or a flag shows only on a row that has another than most."""
    for editor, change in saving_editors(screen)[:1]:
        tried = [row for row in (editor.action.row, *_rows_to_try(editor)) if row]
        if editor.is_sure and (row := change.before.table.most_unlike(tried)):
            screen.fresh()
            opened, usual = editor.open_now(row), editor.commit(editor.action.result)
            # A row in that state may rightly open read-only.
            if opened and editor.read(opened).view.controls and editor.commit(opened) == usual:
                yield it_opens_with_what_the_row_shows.on(row.label, change.before, editor.read(opened))
                again = conclude(screen, change.before, screen.then(editor.commit(opened)))
                yield saving_untouched_changes_nothing.on(again.before, again.after)


@dataclass
class _Rounds:
    """Edits of one row, each on what the last has left. That spares starting the app again."""

    editor: Editor
    usual: Visit
    """Right after an untouched save."""
    start: Steps = ()
    before: Visit | None = None
    row: Row | None = None

    def _open(self) -> Visit:
        editor, screen = self.editor, self.editor.screen
        if self.before and (opened := editor.open_now(self.row)):
            return opened
        screen.fresh(*self.start)
        self.before, self.row = whole_list(screen), editor.action.row
        return screen.reopen(*editor.way(self.row))

    def vary(self, variation: Variation) -> Iterator[Episode]:
        """Change all fields at once, and where that is refused, one at a time."""
        editor, screen = self.editor, self.editor.screen
        count = len(vary(editor.action.result.view, editor.form.fields, variation))
        alone = [slice(n, n + 1) for n in range(min(count, _MOST_ALONE) if count > 1 else 0)]
        for chosen in [slice(None), *alone] if count else ():
            opened = self._open()
            if not (
                steps := [step for _, step in vary(opened.view, editor.read(opened).view.controls, variation)][chosen]
            ):
                return
            filled = screen.then(*steps)
            result = screen.then(editor.commit(filled))
            if was_refused(editor, opened, result, self.usual):
                continue
            change, row = conclude(screen, self.before or opened, result), self.row
            if changed_nothing(change) and editor.is_sure and says_otherwise(opened, result, self.usual):
                continue  # It was refused in a message on another page.
            if not (change.settled.effect.was_accepted or (editor.is_sure and screen.setting.host_map.writes)):
                return
            became = (
                (change.successors(row) or [each for each in change.after.table.rows if each.key == row.key])
                if row
                else []
            )
            is_plain = not change.growth and (len(became) == 1 or not row)
            self.before, self.row = (change.after, next(iter(became), None)) if is_plain else (None, None)
            yield from _after_saving(
                editor, row, editor.read(opened), editor.read(filled), change, is_local=bool(self.start)
            )
            if chosen.start is None:
                return


def _after_saving(
    editor: Editor, row: Row | None, opened: Visit, sent: Visit, change: Change, *, is_local: bool
) -> Iterator[Episode]:
    """`is_local` in another time zone, where the times of all rows read differently."""
    after = change.after
    if editor.is_sure and row and not is_local:
        yield seen(change.at_once)
        yield from every_write.after_writing(change, row.label)
        if change.growth > 0:
            yield saving_untouched_changes_nothing.on(change.before, after)
            return
    own = change.successors(row) if row else []
    if (
        row
        and not own
        and not is_local
        and len(change.come) == 1 == len(change.gone)
        and len(set(row.lines) & set(change.come[0].lines)) * 2 >= len(row.lines)
    ):
        own = change.come
    if editor.is_sure and len(own) == 1:
        yield from every_field.after_saving(
            sent, change.before, after.model_copy(update={"table": after.table.model_copy(update={"rows": tuple(own)})})
        )
    if (row and len(own) > 1) or not (reopened := editor.open_now(own[0] if own and row else row)):
        return
    reopened = editor.read(reopened)
    # Where all is as it first was, the form may rightly have started afresh, unless it went on showing what was sent.
    stayed = bool(editor.read(change.settled).view.controls) and not differences(sent, editor.read(change.settled))
    if editor.is_sure or stayed or differences(opened, reopened):
        yield seen(change.at_once)
        yield from every_field.after_reopening(sent, reopened)


def _change_values(screen: Screen) -> Iterator[Episode]:
    for editor, change in saving_editors(screen):
        rounds = _Rounds(editor, change.at_once)
        for variation in VARIATIONS:
            yield from rounds.vary(variation)


def _empty_a_field(screen: Screen) -> Iterator[Episode]:
    """Fill a text that is empty, and so optional, and then empty it again."""
    for editor, change in saving_editors(screen):
        row, fields = editor.action.row, editor.form.fields
        field = next((c for c in fields if c.field and not c.field.value and is_free_text(c, c.field)), None)
        if not field or not (editor.is_sure or row is None):
            continue
        opened: Visit | None = screen.fresh(*editor.action.steps)
        for text in (WORDS[0], ""):
            if not opened or not (
                own := next((c for c in editor.read(opened).view.controls if c.name == field.name), None)
            ):
                break
            if bool(value_of(own)) == bool(text):
                break
            filled = screen.then(opened.view.step("fill", own, text))
            result = screen.then(editor.commit(filled))
            if was_refused(editor, opened, result, change.at_once):
                break
            saved = conclude(screen, change.before, result)
            opened = editor.open_now(row and next(iter(saved.successors(row)), row))
            if opened and not text:
                yield every_field.values_come_back.on(editor.read(filled), editor.read(opened))


def _change_dates_abroad(screen: Screen) -> Iterator[Episode]:
    for editor, change in saving_editors(screen):
        if any(
            c.field and c.field.type.startswith("date") for c in editor.form.fields
        ) and not change.at_once.effect.writes_as("page"):
            for zone in ZONES:
                yield from _Rounds(editor, change.at_once, (Step(action="other_browser", value=zone),)).vary(other_date)


def _leave(screen: Screen, editor: Editor, opened: Visit) -> Visit | None:
    """Change the fields and leave without saving. None if no way out was found."""
    filled = screen.then(*(step for _, step in vary(opened.view, editor.read(opened).view.controls, ordinary)))
    if not editor.read(filled).view.controls or filled.effect.writes:
        return None  # It saves as one types.
    exits = [
        step for step in same_form(filled.view, editor.form).exits() if step.target and CANCELS.search(step.target.name)
    ]
    left = screen.then(exits[0] if exits else press("Escape"))
    if not editor.read(left).view.controls and left.view.is_covered:
        left = screen.then(press("Escape"))  # It was opened from another dialog.
    return None if editor.read(left).view.controls or left.view.is_covered else left


def _cancel(screen: Screen) -> Iterator[Episode]:
    for editor, change in saving_editors(screen):
        if not editor.is_sure or change.at_once.effect.writes_as("page"):
            continue
        opened = screen.fresh(*editor.action.steps)
        if (left := _leave(screen, editor, opened)) is None:
            continue
        if left.view.page != screen.first.view.page:
            if left.view.page == editor.action.origin.view.page:  # The row's own page.
                reopened = screen.then(editor.action.steps[-1])
                yield cancel_changes_nothing.on(screen.first, editor.read(opened), left, editor.read(reopened))
            continue
        reopened = left if left.table.lacking_in(screen.first.table) else screen.then(*editor.action.steps)
        yield cancel_changes_nothing.on(screen.first, editor.read(opened), left, editor.read(reopened))
        for row in _rows_to_try(editor)[-1:]:
            expected = editor.read(screen.fresh(*editor.way(row)))
            if _leave(screen, editor, screen.fresh(*editor.action.steps)):
                yield it_keeps_nothing_of_the_last_row.on(expected, editor.read(screen.then(*editor.way(row))))


def _edit_in_another_order(screen: Screen) -> Iterator[Episode]:
    for editor, change in saving_editors(screen):
        own = editor.action.row
        if own and every_mode.names(editor.action.result, own.label) and (moved := elsewhere(screen)):
            way, row = moved[0], moved[1].table.rows[0]
            opened = screen.fresh(*way, *editor.way(row))
            yield every_mode.it_shows_that_row.on(row.label, opened)
            filled = screen.then(
                *(step for _, step in vary(opened.view, editor.read(opened).view.controls, ordinary)[:1])
            )
            again = conclude(screen, change.before, screen.then(editor.commit(filled)))
            yield every_write.the_right_row_changes.on(row.label, again.before, again.after)


def _be_refused(screen: Screen) -> Iterator[Episode]:
    for editor, change in saving_editors(screen):
        opened = screen.fresh(*editor.action.steps)
        fields = editor.read(opened).view.controls
        name = next((c for c in fields if c.field and c.field.value and is_free_text(c, c.field)), None)
        steps = [step for control, step in vary(opened.view, fields, ordinary) if control != name]
        if name and steps and (editor.is_sure or not editor.action.steps):
            filled = screen.then(*steps, opened.view.step("fill", name, " "))
            result = screen.then(editor.commit(filled))
            if was_refused(editor, opened, result, change.at_once):
                yield every_field.a_refusal_keeps_the_input.on(editor.read(filled), editor.read(result))
                if not editor.read(result).view.controls:
                    yield every_write.a_failure_is_told.on(filled, change.at_once, result)
            elif name.field and name.field.required and editor.action.row and value_of(name) in editor.action.row.lines:
                yield every_field.spaces_are_no_name.on(
                    whole_list(screen), conclude(screen, change.before, result).after
                )


def _try_again(screen: Screen) -> Iterator[Episode]:
    for editor, change in saving_editors(screen)[:1]:
        name = next((c for c in editor.form.fields if c.field and c.field.value and is_free_text(c, c.field)), None)
        if name and editor.is_sure and change.at_once.effect.writes_as("data"):
            opened, typing = screen.fresh(*editor.action.steps), editor.form.view.step("fill", name, WORDS[0])
            commit = editor.commit(opened)
            refused = screen.then(typing.model_copy(update={"value": " "}), commit)
            if editor.read(refused).view.controls and not refused.effect.was_accepted:
                # A form may check a field only once it is left.
                yield it_can_be_sent_again.on(editor.read(screen.then(typing, press("Tab"), WAIT, commit)))


def _fail(screen: Screen) -> Iterator[Episode]:
    # Where the search made something with the same form, the items on creating have tried this.
    made_with = {step.target.name for step in screen.setting.found.flows["create"].filling if step.target}
    for editor, change in saving_editors(screen)[:1]:
        if change.at_once.effect.writes_as("page") or made_with & {control.name for control in editor.form.fields}:
            continue
        opened = screen.fresh(*editor.action.steps)
        steps = [step for _, step in vary(opened.view, editor.read(opened).view.controls, ordinary)][:1]
        filled = screen.then(*steps)
        success = screen.then(editor.commit(filled))
        screen.fresh(*editor.action.steps, *steps)
        failed = every_write.fail(screen, editor.commit(filled))
        if not was_refused(editor, opened, success, change.at_once):
            yield every_write.a_failure_is_told.on(filled, success, *failed)
            yield a_failure_keeps_the_input.on(editor.read(filled), editor.read(failed[0]))


EDIT = FlowKind(
    "edit",
    "A form that comes filled in saves what is changed in it.",
    (
        _save_untouched,
        own_values.keep_them,
        _save_an_unlike_row,
        _change_values,
        _empty_a_field,
        _change_dates_abroad,
        _cancel,
        _edit_in_another_order,
        _be_refused,
        _try_again,
        _fail,
    ),
    may_be=lambda control: bool(control.field),
)
