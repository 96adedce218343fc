"""The laws of every flow that changes data."""

import re
from collections.abc import Iterator

from pytest_pxbench.assertions import content
from pytest_pxbench.assertions.calls import that
from pytest_pxbench.exploration import values
from pytest_pxbench.exploration.experiments.saving import replaced_the_page
from pytest_pxbench.exploration.screens.changes import Action, Change, conclude
from pytest_pxbench.exploration.screens.list_controls import elsewhere
from pytest_pxbench.exploration.screens.paging import whole_list
from pytest_pxbench.exploration.screens.screen import Screen, said
from pytest_pxbench.flows import breaches
from pytest_pxbench.flows.arithmetic import a_product_follows, a_sum_stays_the_sum, around_the_list
from pytest_pxbench.flows.breaches import Breach
from pytest_pxbench.flows.law import INTENT, PATHWAY, law, listed
from pytest_pxbench.records.steps import MEND, WAIT, Step, Steps, fault
from pytest_pxbench.records.trace import Episode, Visit

_A_TIME = re.compile(r"\d:\d\d")


def _is_in_view(visit: Visit, after: Visit) -> bool:
    return visit.view.page == after.view.page and not visit.view.is_covered


@law(INTENT, "blocker")
def it_is_saved(before: Visit, settled: Visit, after: Visit) -> str | None:
    """What a change shows is still there after a reload."""
    if before.table.keys != after.table.keys or not _is_in_view(settled, after):
        return None
    unsaved = [row for row in settled.table.lacking_in(before.table) if len(row.key) > 1]
    return (
        breaches.other_rows(settled, after, f"{listed(unsaved)} changed on screen, and a reload takes that back.")
        if unsaved
        else None
    )


@law(INTENT)
def the_list_follows(before: Visit, after: Visit, settled: Visit) -> str | None:
    """The list shows a change at once, as it does after a reload."""
    if not _is_in_view(settled, after) or after.is_cut_short:
        return None
    gone = {row.key for row in before.table.lacking_in(after.table)}
    if stale := [row for row in settled.table.rows if row.key in gone and not _A_TIME.search(" ".join(row.cells))]:
        return breaches.other_rows(
            after, settled, f"{listed(stale)} still reads as before, and changes only with a reload."
        )
    is_same_view = settled.table.keys == before.table.keys and settled.view.address == after.view.address
    missing = after.table.lacking_in(before.table) if is_same_view and not gone else []
    return breaches.missing(missing, f"{listed(missing)} shows only after a reload.") if missing else None


@law(INTENT)
def totals_follow(before: Visit, after: Visit, settled: Visit) -> str | None:
    """Counts and totals agree with what a reload shows."""
    shown = settled.table.keys
    if not _is_in_view(settled, after) or after.table.keys[: len(shown)] != shown:
        return None
    old, now, true = ({(t.component, t.text) for t in around_the_list(each)} for each in (before, settled, after))
    for component, text in sorted((old & now) - true):
        later = (t for c, t in sorted(true - now) if c == component and values.shape(t) == values.shape(text))
        if not _A_TIME.search(text) and (right := next(later, None)) and settled.view.address == after.view.address:
            return Breach(f"“{text}” stays as it was, and reads “{right}” after a reload.", that(content.shows, right))
    return None


@law(INTENT, "blocker")
def the_right_row_changes(label: str, before: Visit, after: Visit) -> str | None:
    """An action on a row changes that row, and removes no other."""
    gone = before.table.lacking_in(after.table)
    others = [row for row in gone if label not in row.lines]
    if after.is_cut_short or not others:
        return None
    # Shares, ranks and a default that moves change other rows too, and fairly.
    if len(others) == len(gone) == 1:
        return f"The action was taken on “{label}”, and changed {others[0]} instead."
    lost = len(before.table.rows) - len(after.table.rows) > 1
    return (
        breaches.missing(others, f"The action was taken on “{label}”, and {listed(others)} went too.") if lost else None
    )


@law(PATHWAY)
def a_failure_is_told(ready: Visit, success: Visit, *failed: Visit) -> str | None:
    """When the server fails or refuses a change, the user is told, and is not shown success."""
    effect = failed[0].effect
    if not (effect.met_a_fault or any(request.refused for request in effect.writes)) or replaced_the_page(effect):
        return None
    usual = {values.shape(text) for text in (*said(ready, success), *success.effect.flashed)}
    told = [text for visit in failed for text in said(ready, visit)]
    if any(values.shape(text) not in usual for text in told):
        return None
    problem = (
        f"The server failed, and the page says “{told[0]}”." if told else "The server failed, and nothing says so."
    )
    return breaches.silence(ready, failed[0], problem)


@law(PATHWAY)
def a_double_press_acts_once(before: Visit, once: Visit, twice: Visit) -> str | None:
    """Pressing twice while the server is slow adds or removes no more rows than pressing once."""
    usual, now = (abs(len(each.table.rows) - len(before.table.rows)) for each in (once, twice))
    return f"A double press acted on {now} rows, and a single one on {usual}." if 0 < usual < now else None


def after_writing(change: Change, label: str = "") -> Iterator[Episode]:
    """`label` is that of the row that was acted on."""
    before, settled, after = change.before, change.settled, change.after
    if label:
        yield the_right_row_changes.on(label, before, after)
    yield it_is_saved.on(before, settled, after)
    yield the_list_follows.on(before, after, change.returned or settled)
    yield totals_follow.on(before, after, change.returned or settled)
    yield a_sum_stays_the_sum.on(before, after)
    yield a_product_follows.on(before, after)


def fail(screen: Screen, commit: Step) -> list[Visit]:
    """Take the step while the server fails. It is mended afterwards."""
    visits = [screen.walker.pictured(screen.then(fault("status"), commit))]
    while screen.walker.tab.has_timers and len(visits) < 4:
        visits.append(screen.then(WAIT))
    screen.then(MEND)
    return visits


def under_a_fault(screen: Screen, action: Action) -> Iterator[Episode]:
    if action.result.effect.writes_as("data"):
        ready = screen.fresh(*action.steps[:-1])
        yield a_failure_is_told.on(ready, action.result, *fail(screen, action.steps[-1]))


def pressed_twice(screen: Screen, steps: Steps, change: Change) -> Iterator[Episode]:
    *way, last = steps
    effect = change.at_once.effect
    if last.action == "click" and change.growth and effect.writes and not effect.dialogs:
        pressed = screen.fresh(*way, fault("hold"), last.model_copy(update={"action": "twice"}))
        pressed = pressed.model_copy(update={"effect": pressed.effect + screen.then(MEND).effect})
        sent = [(r.method, r.path, _without_boundaries(r.body)) for r in pressed.effect.writes]
        # The second press may have landed on the next row, which is another request and a fair one.
        if sent and sent.count(sent[0]) > 1:
            twice = conclude(screen, change.before, pressed)
            yield a_double_press_acts_once.on(change.before, change.after, twice.after)


def _without_boundaries(body: str) -> str:
    """The browser separates the parts of each upload with another random line."""
    return re.sub(r"-+WebKitFormBoundary\w+", "", body)


def in_another_order(screen: Screen, action: Action) -> Iterator[Episode]:
    """Take the action again on a list that is sorted or filtered."""
    if action.row and (moved := elsewhere(screen)):
        way, rows = moved[0], moved[1].table.rows
        own = whole_list(screen).table
        fitting = [row for row in rows if len(own.holding(row.label)) == 1] or list(rows)
        row = next(
            (row for n, row in enumerate(rows) if row in fitting and row.key not in own.keys[n : n + 1]), fitting[0]
        )
        change = conclude(screen, whole_list(screen), screen.fresh(*way, *action.on(row)))
        yield the_right_row_changes.on(row.label, change.before, change.after)
