"""Acting in bulk: rows are ticked, and one action changes them all."""

import re
from collections.abc import Iterator, Sequence

from pytest_pxbench.exploration import gestures, values
from pytest_pxbench.exploration.forms import DATES, forms_in
from pytest_pxbench.exploration.screens.changes import Change, conclude, controls_of
from pytest_pxbench.exploration.screens.list_controls import narrowing, shuffling
from pytest_pxbench.exploration.screens.paging import first_pages, joined, pages_from, whole_list
from pytest_pxbench.exploration.screens.screen import Screen, click, once_a_screen, said
from pytest_pxbench.exploration.words import CANCELS
from pytest_pxbench.flows import breaches, every_write, export
from pytest_pxbench.flows.breaches import Breach
from pytest_pxbench.flows.delete import a_question_can_be_declined, undoing
from pytest_pxbench.flows.kind import FlowKind
from pytest_pxbench.flows.law import INTENT, law, listed, seen
from pytest_pxbench.records.steps import Steps
from pytest_pxbench.records.table import Row, Table
from pytest_pxbench.records.trace import Episode, Visit
from pytest_pxbench.records.view import Control
from pytest_pxbench.text import counted

_MOST_ACTIONS = 3
_MOST_BUTTONS = 8
_MOST_QUESTIONS = 2
_MOST_TICKS = 20


def _ticked(visit: Visit) -> list[Row]:
    return [row for row in visit.table.rows if row.ticked]


def _words(row: Row) -> set[tuple[int, str]]:
    return {(column, word) for column, cell in enumerate(row.cells) for word in re.findall(r"\w+", cell)}


def _figures(ready: Visit, visit: Visit) -> set[int]:
    """The numbers in whatever ticking has changed."""
    had = {text.text for text in ready.view.texts}
    return {
        n for text in visit.view.texts if not text.in_row and text.text not in had for n in values.integers(text.text)
    }


@law(INTENT, "blocker")
def only_ticked_rows_change(allowed: Visit, ticked: Visit, before: Visit, after: Visit) -> str | None:
    """An action in bulk changes no row but those that were shown as ticked, or counted as ticked."""
    changed = before.table.lacking_in(after.table)
    fair = {row.key for row in _ticked(ticked)} | set(allowed.table.keys)
    # A share or a running total changes in every row.
    shapes = (
        {tuple(map(values.shape, row.key)) for row in after.table.rows}
        if len(changed) * 2 > len(before.table.rows)
        else ()
    )
    extra = [row for row in changed if row.key not in fair and tuple(map(values.shape, row.key)) not in shapes]
    is_counted = any(len(_ticked(ticked)) < number >= len(changed) for number in _figures(before, ticked))
    if not extra or after.is_cut_short or (is_counted and not allowed.table.rows):
        return None
    return f"{counted(len(_ticked(ticked)), 'row')} showed as ticked, and {listed(extra)} changed too."


@law(INTENT, "blocker")
def every_ticked_row_changes(ticked: Visit, before: Visit, answer: Visit, after: Visit) -> str | None:
    """An action in bulk changes every ticked row that it applies to."""
    left = [row for row in _ticked(ticked) if row.key in after.table.keys]
    results = after.table.lacking_in(before.table)
    changed = before.table.lacking_in(after.table)
    # A row that had the new value already has no reason to change.
    outcomes = set.intersection(*map(_words, results)) - set.intersection(*map(_words, changed)) if results else set()
    missed = [row for row in left if not outcomes & _words(row)]
    had = {values.shape(text.text) for text in ticked.view.texts}
    messages = [text for text in said(ticked, answer) if values.shape(text) not in had]
    figures = [number for text in messages for number in values.integers(text)]
    is_explained = (len(figures) > 1 and len(changed) in figures) or any(
        row.label in text for row in missed for text in messages
    )
    if not missed or is_explained or (results and not outcomes):
        return None
    # Where an action applies only to rows in some state, one in another is rightly left, and counted out.
    states = set.intersection(*map(_words, changed)) - set.union(set(), *map(_words, results))
    is_unlike = (
        bool(results and states)
        and not any(states <= _words(row) for row in missed)
        and len(_ticked(ticked)) not in figures
    )
    return None if is_unlike else f"{listed(missed)} was ticked, and is left as it was."


@law(INTENT)
def the_count_says_how_many(first: Visit, one: Visit, later: Visit) -> str | None:
    """A count of the ticked rows follows them, as they are ticked and unticked."""
    count, figures = len(_ticked(later)), _figures(first, later)
    if 1 not in _figures(first, one) or not figures or count in figures or count != 2:
        return None
    return f"{count} rows are ticked, and the page counts {listed(sorted(figures))}."


@law(INTENT)
def ticks_stay_with_their_rows(ticked: Visit, moved: Visit) -> str | None:
    """When the list is sorted, filtered or paged, no other row takes over a tick."""
    had = {row.key for row in _ticked(ticked)}
    strays = [row for row in _ticked(moved) if row.key not in had]
    return f"{listed(strays)} was never ticked, and shows as ticked now." if strays else None


@law(INTENT, "blocker")
def an_unticked_row_is_spared(ticked: Visit, after: Visit) -> str | None:
    """A row that is unticked after all were ticked is left alone."""
    hit = [row for row in ticked.table.lacking_in(after.table) if not row.ticked and not after.is_cut_short]
    return f"{listed(hit)} was unticked, and changed with the others." if hit else None


@law(INTENT)
def the_selection_ends(first: Visit, ticked: Visit, settled: Visit) -> str | None:
    """Once no row shows as ticked, none is counted."""
    had = {text.text for text in first.view.texts}
    counters = [
        t.text
        for t in ticked.view.texts
        if t.text not in had and not t.in_row and len(_ticked(ticked)) in values.integers(t.text)
    ]
    stale = [text.text for text in settled.view.texts if text.text in counters]
    return (
        breaches.wrong_words(stale[0], f"No row is ticked, and the page still says “{stale[0]}”.")
        if stale and not _ticked(settled)
        else None
    )


@law(INTENT)
def the_file_holds_the_ticked_rows(ticked: Visit, untouched: Visit, saved: Visit) -> str | None:
    """An export of the selection holds the ticked rows, and no others."""
    records, rows = export.records_in(saved)[1:], _ticked(ticked)
    # A control that saves the same with nothing ticked is an export of the whole list.
    if not records or export.records_in(untouched)[1:] == records or len(records) in (len(rows), len(rows) + 1):
        return None
    return Breach(f"{len(rows)} rows are ticked, and the file has {len(records)}.", export.has_rows(len(rows)))


def _box(visit: Visit, row: Row) -> Control | None:
    return next((control for control in controls_of(visit, row) if control.role == "checkbox"), None)


def _tick(visit: Visit, rows: Sequence[Row]) -> Steps:
    return tuple(click(visit, box) for row in rows if (box := _box(visit, row)))


def _chosen(visit: Visit) -> list[Row]:
    """Two neighbours and one apart, where loops that skip go wrong."""
    rows = visit.table.rows
    return [rows[n] for n in (1, 2, 4) if n < len(rows) - 1]


@once_a_screen
def _tried(screen: Screen) -> list[tuple[Steps, Visit, Change | Visit]]:
    """The steps of each action on the ticked rows, with its change or its download."""
    first = screen.first
    rows = _chosen(first)
    boxes = [box for row in rows if (box := _box(first, row)) and not box.chosen]
    if len(boxes) < 2 or screen.fresh(click(first, boxes[0])).effect.writes:
        return []
    whole_list(screen)
    ticks, found = _tick(first, rows), list[tuple[Steps, Visit, Change | Visit]]()
    ticked = screen.fresh(*ticks)
    had = {control.literal for control in screen.controls(first)}
    sent = {boxes[0].group, *(control.group for control in screen.controls(ticked) if control.submits)}
    near = (c for c in screen.controls(ticked) if c.literal not in had or c.group in sent or c.role == "button")
    controls = [c for c in near if c.column is None and screen.is_ours(c)]
    for way in _ways_to_act(ticked, sorted(controls, key=lambda control: control.literal in had))[:_MOST_BUTTONS]:
        screen.fresh(*ticks)
        steps, result = _act(screen, ticked, way)
        if result.effect.downloads:
            found.append((steps, ticked, result))
        elif result.effect.writes or len(result.table.rows) < len(ticked.table.rows):
            change = conclude(screen, whole_list(screen), result)
            found += [(steps, ticked, change)] if change.gone else []
    return found


def _actions(screen: Screen) -> list[tuple[Steps, Visit, Change]]:
    """First the one that applies to most rows."""
    changes = [(steps, ticked, done) for steps, ticked, done in _tried(screen) if isinstance(done, Change)]
    return sorted(changes, key=lambda action: -len(action[2].gone))[:_MOST_ACTIONS]


def _tick_all(visit: Visit, screen: Screen) -> Steps:
    boxes = [control for control in screen.controls(visit) if control.role == "checkbox" and screen.is_ours(control)]
    return tuple(click(visit, box) for box in sorted(boxes, key=lambda box: box.column is None)[:1])


def _save_the_selection(screen: Screen) -> Iterator[Episode]:
    first = screen.first
    for steps, ticked, saved in _tried(screen):
        if isinstance(saved, Visit):
            # Before anything is ticked, its control may be disabled or absent.
            is_offered = steps[0].target and (control := first.view.find(steps[0].target)) and not control.disabled
            yield seen(saved)
            yield the_file_holds_the_ticked_rows.on(ticked, screen.fresh(*steps) if is_offered else first, saved)
            everything = screen.fresh(*(_tick_all(first, screen) or _tick(first, first.table.rows[:_MOST_TICKS])))
            saved_all = screen.then(*steps)
            yield export.it_parses.on(saved_all)
            yield export.it_holds_their_values.on(everything, saved_all)


def _ways_to_act(ticked: Visit, controls: list[Control]) -> list[Steps]:
    """Each button, alone or after a choice in the select that stands before it."""
    ways: list[Steps] = []
    for control in controls:
        options = control.field.options if control.field else ()
        later = ticked.view.controls[ticked.view.controls.index(control) + 1 :]
        send = [click(ticked, c) for c in later[:1] if c.role == "button"]
        ways += [
            (ticked.view.step("select", control, option), *send)
            for option in dict.fromkeys([*options[-1:], *options[:1]])
        ]
        ways += [] if control.field else [(click(ticked, control),)]
    return ways


def _act(screen: Screen, before: Visit, way: Steps) -> tuple[Steps, Visit]:
    """Take these steps, and answer the questions that follow."""
    steps, visit = way[:1], screen.then(way[0])
    if not visit.effect.writes and way[1:]:
        steps, visit = way, screen.then(*way[1:])
    for _ in range(_MOST_QUESTIONS):
        # Once the action is sent, a list that is gone has only run out of rows.
        is_replaced = visit.table.key != screen.first.table.key and not visit.effect.writes_as("data")
        if not (visit.view.is_covered or is_replaced):
            break
        if answers := _answers(before, visit):
            steps, visit = steps + answers, screen.then(*answers)
        buttons = (c for c in gestures.revealed(before.view, visit.view) if c.role in ("button", "menuitem"))
        if not (shown := [button for button in buttons if button in screen.controls(visit)]):
            break
        answer = min(reversed(shown), key=lambda c: (bool(CANCELS.search(c.name)), not c.submits))
        steps, before = (*steps, click(visit, answer)), visit
        visit = screen.then(steps[-1])
    return steps, visit


def _act_again(screen: Screen, steps: Steps, before: Visit) -> Visit:
    """The list after that action on the rows that are now ticked. Its question may be worded for their number."""
    way = steps[: 2 if steps[0].action == "select" else 1]
    return conclude(screen, before, _act(screen, screen.then(), way)[1]).after


def _answers(before: Visit, asked: Visit) -> Steps:
    """For a question that is a form. Of a choice the last, since most rows have the first already."""
    shown = {control.id for control in gestures.revealed(before.view, asked.view) if control.row is None}
    form = next((form for form in forms_in(asked.view) if all(field.id in shown for field in form.fields)), None)
    if form is None:
        return ()
    last = {c.name: c.field.options[-1] for c in form.fields if c.field and c.field.options and c.name}
    return form.filling(None, "", last, DATES[-1])


def _act_on_some(screen: Screen) -> Iterator[Episode]:
    for steps, ticked, change in _actions(screen):
        yield seen(change.at_once)
        nothing = ticked.model_copy(update={"table": ticked.table.model_copy(update={"rows": ()})})
        yield only_ticked_rows_change.on(nothing, ticked, change.before, change.after)
        yield every_ticked_row_changes.on(ticked, change.before, change.at_once, change.after)
        yield from every_write.after_writing(change)
        way = screen.steps_to(ticked) + steps
        yield the_selection_ends.on(screen.first, ticked, change.settled)
        yield from undoing(screen, way, change)
    for steps, ticked, change in _actions(screen)[:1]:
        if change.at_once.effect.writes_as("data"):
            ready = screen.fresh(*screen.steps_to(ticked), *steps[:-1])
            yield every_write.a_failure_is_told.on(ready, change.at_once, *every_write.fail(screen, steps[-1]))
        yield from every_write.pressed_twice(screen, screen.steps_to(ticked) + steps, change)


def _decline(screen: Screen) -> Iterator[Episode]:
    for steps, ticked, change in [action for action in _actions(screen) if len(action[0]) > 1][:1]:
        asked = screen.fresh(*screen.steps_to(ticked), *steps[:-1])
        yes = asked.view.find(steps[-1].target) if steps[-1].target else None
        others = [c for c in gestures.revealed(ticked.view, asked.view) if yes and c.group == yes.group and c != yes]
        answers = [control for control in others if not control.field]
        # A menu's two actions may both take the rows away.
        if yes and len(answers) == 1 and any(CANCELS.search(control.name) for control in (yes, *answers)):
            declined = conclude(screen, change.before, screen.then(click(asked, answers[0])))
            if declined.after.table.keys == change.after.table.keys:
                yield a_question_can_be_declined.on(yes.name, answers[0].name, asked)


def _count(screen: Screen) -> Iterator[Episode]:
    if _actions(screen):
        first, ticks = screen.first, _tick(screen.first, _chosen(screen.first))
        one = screen.fresh(ticks[0])
        yield the_count_says_how_many.on(first, one, screen.then(*ticks[1:], *ticks[2:]))


def _with_the_list_changed(screen: Screen) -> Iterator[Episode]:
    for steps, ticked, change in _actions(screen)[:1]:
        ticks, before = screen.steps_to(ticked), change.before
        nothing = ticked.model_copy(update={"table": ticked.table.model_copy(update={"rows": ()})})
        if use := shuffling(screen):
            yield ticks_stay_with_their_rows.on(ticked, screen.fresh(*ticks, *use.steps))
            page = use.pages[0]
            shown = screen.fresh(*use.steps, *_tick(page, page.table.rows[:2]))
            after = _act_again(screen, steps, before)
            yield only_ticked_rows_change.on(nothing, shown, before, after)
        for use in narrowing(screen)[:1]:
            page = screen.fresh(*ticks, *use.steps)
            shown = screen.then(*_tick(page, [row for row in page.table.rows if not row.ticked][:1]))
            after = _act_again(screen, steps, before)
            yield only_ticked_rows_change.on(nothing, shown, before, after)


def _on_the_next_page(screen: Screen) -> Iterator[Episode]:
    """Ticks may fairly be kept or dropped."""
    for steps, ticked, change in _actions(screen)[:1]:
        for second in first_pages(screen)[1:2]:
            page = screen.fresh(*screen.steps_to(ticked), *screen.steps_to(second))
            yield ticks_stay_with_their_rows.on(ticked, page)
            shown = screen.then(*_tick(page, [row for row in page.table.rows if not row.ticked][-1:]))
            allowed = ticked.model_copy(update={"table": Table(rows=tuple(_ticked(ticked)))})
            after = _act_again(screen, steps, change.before)
            yield only_ticked_rows_change.on(allowed, shown, change.before, after)


def _act_on_all(screen: Screen) -> Iterator[Episode]:
    for steps, _, change in _actions(screen)[:1]:
        first, every = screen.first, _tick_all(screen.first, screen)
        for use in narrowing(screen)[:2] if every else ():
            if _ticked(shown := screen.fresh(*use.steps, *every)):
                after = _act_again(screen, steps, change.before)
                yield only_ticked_rows_change.on(use.whole, shown, change.before, after)
        if every and len(first_pages(screen)) > 1:
            # It may tick the rows of the other pages too.
            shown = joined(list(pages_from(screen, screen.fresh(*every))))
            screen.fresh(*every)
            after = _act_again(screen, steps, change.before)
            yield only_ticked_rows_change.on(shown.model_copy(update={"table": Table()}), shown, change.before, after)
        if every and _ticked(screen.fresh(*every)):
            # The row to spare is one that the action was seen to change.
            shown = screen.then(*_tick(first, [row for row in first.table.rows if row in change.gone][:1]))
            after = _act_again(screen, steps, change.before)
            yield an_unticked_row_is_spared.on(shown, after)


BULK = FlowKind(
    "bulk",
    "One action changes the rows that are ticked.",
    (_act_on_some, _decline, _count, _with_the_list_changed, _on_the_next_page, _act_on_all, _save_the_selection),
    may_be=lambda control: control.role == "checkbox",
)
