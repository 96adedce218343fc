"""Filtering: a choice leaves some of the rows."""

import re
from collections.abc import Iterator
from itertools import combinations, islice

from pytest_pxbench.exploration import values
from pytest_pxbench.exploration.screens.list_controls import Use, family, is_a_bound, narrowing, uses
from pytest_pxbench.exploration.screens.paging import joined, pages_from
from pytest_pxbench.exploration.screens.screen import Screen, click
from pytest_pxbench.exploration.screens.variations import value_of
from pytest_pxbench.flows import breaches, every_read
from pytest_pxbench.flows.kind import FlowKind
from pytest_pxbench.flows.law import INTENT, law, listed, seen
from pytest_pxbench.records.steps import MEND, Step
from pytest_pxbench.records.table import Row
from pytest_pxbench.records.trace import Episode, Visit

_MOST_BUTTONS = 4
_MOST_OTHERS = 2


def _has(row: Row, column: int, choice: str) -> bool:
    return values.plain(choice) in map(
        values.plain, re.split(r"[\n,·]", row.cell(column)) + row.cell(column).splitlines()
    )


@law(INTENT)
def it_shows_the_rows_with_that_value(choice: str, column: str, whole: Visit, found: Visit) -> str | None:
    """Choosing a value of a column shows the rows that have it, and no others."""
    extra = [row for row in found.table.rows if not _has(row, int(column), choice)]
    # "Unpaid" may include all that is "Overdue", but not everything.
    others = {row.cell(int(column)) for row in extra}
    left_out = whole.table.lacking_in(found.table)
    if extra and (not left_out or any(row.cell(int(column)) in others for row in left_out)):
        return breaches.unwanted(extra, f"“{choice}” shows {listed(extra)}, where that column says otherwise.")
    missed = [row for row in whole.table.lacking_in(found.table) if _has(row, int(column), choice)]
    return (
        breaches.missing(missed, f"“{choice}” leaves out {listed(missed)}.")
        if missed and not found.is_cut_short
        else None
    )


@law(INTENT)
def a_range_includes_its_ends(value: str, found: Visit) -> str | None:
    """A range from a row's own value to that same value shows the row."""
    return None if found.table.rows else f"From {value} to {value} shows nothing, though a row has that value."


@law(INTENT)
def clearing_restores(first: Visit, filtered: Visit, cleared: Visit) -> str | None:
    """After the filters are cleared, the rows and the fields agree that none is set."""

    def settings(visit: Visit) -> dict[str, str]:
        return {c.name: value_of(c) for c in visit.view.controls if c.field and c.row is None}

    was, set_, now = settings(first), settings(filtered), settings(cleared)
    used = [name for name in was if set_.get(name, was[name]) != was[name] and name in now]
    if not used or cleared.view.page != first.view.page or cleared.effect.writes:
        return None
    if all(now[name] == was[name] for name in used) and cleared.table.keys == filtered.table.keys != first.table.keys:
        return breaches.other_rows(
            first, cleared, f"{listed(f'“{name}”' for name in used)} is cleared, and the rows are still filtered."
        )
    still = [name for name in used if now[name] == set_[name]]
    if still and cleared.table.keys == first.table.keys != filtered.table.keys:
        return f"All rows are back, and “{still[0]}” still reads “{now[still[0]]}”."
    return None


def _filters(screen: Screen) -> list[Use]:
    return [use for use in uses(screen) if use.narrows and (not use.is_typed or is_a_bound(use.control))]


def _filter_by_typing(screen: Screen) -> Iterator[Episode]:
    """A box to type in is a filter too. Where a search is also asked for, the list must have a choice besides."""
    asked = screen.setting.build.scenario.settings.flows
    typed = [use for use in uses(screen) if use.is_typed and use.narrows] if "filter" in asked else []
    if typed and ("search" not in asked or any(not use.is_typed for use in narrowing(screen))):
        yield seen(typed[0].pages[0])


def _choose_values(screen: Screen) -> Iterator[Episode]:
    filters = [use for use in _filters(screen) if not use.is_typed]
    for use in filters:
        whole = use.baseline

        def fits(other: Use, column: int) -> bool:
            rows = other.pages[0].table.rows
            return len(rows) > 1 and all(_has(row, column, other.label) for row in rows)

        # One choice that matches a column shows what the control is for. A choice with other words is not held to it.
        fellows = [other for other in filters if family(other.control) == family(use.control)]
        for column in range(whole.table.width):
            if any(_has(row, column, use.label) for row in whole.table.rows) and any(fits(o, column) for o in fellows):
                yield it_shows_the_rows_with_that_value.on(use.label, str(column), whole, use.whole)
                yield from _choose_the_others(screen, fellows, column) if use is fellows[-1] else ()
                break


def _choose_the_others(screen: Screen, fellows: list[Use], column: int) -> Iterator[Episode]:
    """The values of the column that had no effect when they were chosen, or were not tried."""
    use, field = fellows[0], fellows[0].control.field
    untried = [o for o in field.options if o not in (field.shown, *(f.label for f in fellows))] if field else []
    choices = [option for option in untried if any(_has(row, column, option) for row in use.baseline.table.rows)]
    # Where a choice takes in other values, as "at least" does, its lowest rightly leaves all rows.
    is_exact = all(_has(row, column, each.label) for each in fellows for row in each.whole.table.rows)
    for choice in choices[:_MOST_OTHERS] if is_exact and len(fellows) > 1 and use.steps[0].action == "select" else ():
        found = joined(list(pages_from(screen, screen.fresh(*use.typing(choice)))))
        yield it_shows_the_rows_with_that_value.on(choice, str(column), use.baseline, found)


def _close_ranges(screen: Screen) -> Iterator[Episode]:
    for one, other in combinations([use for use in _filters(screen) if is_a_bound(use.control)], 2):
        if (one.column, one.label) == (other.column, other.label) and one.whole.table.keys != other.whole.table.keys:
            yield a_range_includes_its_ends.on(one.label, screen.fresh(*one.steps, *other.steps))


def _clear(screen: Screen) -> Iterator[Episode]:
    """Press each other button once all filters are set, since a way to clear them has no effect before."""
    if not any(use.narrows for use in uses(screen)):
        return
    steps = tuple(step for use in narrowing(screen) if use.control.field for step in use.steps)
    filtered = screen.fresh(*steps)
    known = {step.target.name for use in uses(screen) for step in use.steps if step.target}
    buttons = [c for c in screen.controls(filtered) if not c.field and c.column is None and c.name not in known]
    groups = {control.group for control in filtered.view.controls if control.field}
    had = {control.literal for control in screen.first.view.controls}
    buttons = [
        c for c in buttons if screen.is_ours(c) and not c.name.isdigit() and (c.group in groups or c.literal not in had)
    ]
    for button in buttons[:_MOST_BUTTONS] if steps else ():
        yield clearing_restores.on(screen.first, filtered, screen.fresh(*steps, click(filtered, button)))


def _answer_late(screen: Screen) -> Iterator[Episode]:
    selects = [use for use in _filters(screen) if use.steps[0].action == "select"]
    pairs = (pair for pair in combinations(selects, 2) if pair[0].control == pair[1].control)
    for slow, last in islice(pairs, 1):
        waiting = screen.fresh(Step(action="delay"), *slow.steps)
        # An app may lock its controls while it loads.
        controls = [waiting.view.find(step.target) for step in last.steps if step.target]
        if waiting.effect.met_a_fault and all(control and not control.disabled for control in controls):
            shown = screen.then(*last.steps, MEND)
            # A second choice may add to the first.
            yield every_read.the_last_request_wins.on(screen.fresh(*slow.steps, *last.steps), shown)
        screen.then(MEND)


FILTER = FlowKind(
    "filter",
    "A choice leaves some of the rows.",
    (*every_read.exercises_for(_filters), _filter_by_typing, _choose_values, _close_ranges, _clear, _answer_late),
    writes=False,
)
