"""The laws of every control that changes which rows a list shows."""

from collections.abc import Callable, Iterator
from itertools import permutations

from pytest_pxbench.exploration import values
from pytest_pxbench.exploration.experiments.saving import replaced_the_page
from pytest_pxbench.exploration.screens.changes import controls_of
from pytest_pxbench.exploration.screens.list_controls import Use, all_uses, family, narrowing, one_of_each
from pytest_pxbench.exploration.screens.paging import first_pages, joined, pages_from, whole_list
from pytest_pxbench.exploration.screens.screen import Screen, click, said
from pytest_pxbench.exploration.screens.variations import value_of
from pytest_pxbench.flows import breaches
from pytest_pxbench.flows.law import INTENT, PATHWAY, RESILIENCE, Exercise, law, listed, seen
from pytest_pxbench.records.steps import BACK, MEND, RELOAD, WAIT, fault
from pytest_pxbench.records.trace import Episode, Visit
from pytest_pxbench.records.view import Text

_MOST_PAIRS = 6


def setting_of(visit: Visit, name: str) -> str | None:
    """What the field with that name holds, if there is just one."""
    held = [value_of(c) for c in visit.view.controls if c.field and c.name == name and c.row is None]
    return held[0] if len(held) == 1 else None


def _counterpart(text: Text, here: Visit, there: Visit) -> Text | None:
    """The text in the same place of another state."""
    ours, theirs = (
        [t for t in each.view.texts if t.component == text.component and not t.in_row] for each in (here, there)
    )
    alike = [other for other in theirs if values.shape(other.text) == values.shape(text.text)]
    return theirs[ours.index(text)] if len(ours) == len(theirs) else alike[0] if len(alike) == 1 else None


def _counts(whole: Visit, narrowed: Visit) -> Iterator[tuple[Text, list[int], Text, list[int]]]:
    for text in whole.view.texts:
        if not text.in_row and text.kind != "control" and (other := _counterpart(text, whole, narrowed)):
            yield text, values.integers(text.text), other, values.integers(other.text)


@law(INTENT)
def the_count_is_right(page: Visit, whole: Visit, narrowed: Visit) -> str | None:
    """A count of the results says how many there are."""
    total, left, size = len(whole.table.rows), len(narrowed.table.rows), len(page.table.rows)
    if whole.is_cut_short or narrowed.is_cut_short or not 2 < left < total:
        return None
    counts = list(_counts(whole, narrowed))
    for text, before, other, after in counts:
        same_places = list(zip(before, after, strict=True)) if len(before) == len(after) else []
        if any(now == left and was > total for was, now in same_places):
            return f"“{text.text}” is said, and {total} rows can be reached."
        is_count = total in before and (len(before) == 1 or {1, size} <= set(before))
        is_wrong = after and not any(left in each for *_, each in counts)
        if is_count and is_wrong and (total not in after or text.live or len(before) > 1):
            return breaches.wrong_words(other.text, f"“{other.text}” is said of {left} rows.")
    return None


def _called(name: str) -> str:
    return f"“{name}”" if name else "the field"


def _differ(was: str | None, now: str | None) -> bool:
    """An app may put a query back in lower case."""
    return (was and was.casefold()) != (now and now.casefold())


@law(INTENT)
def it_holds_on_every_page(name: str, *pages: Visit) -> str | None:
    """A search, filter or order stays in force on the next page."""
    was, now = setting_of(pages[0], name), setting_of(pages[-1], name)
    if None not in (was, now) and _differ(was, now):
        return f"On the next page, {_called(name)} has gone from “{was}” to “{now}”."
    return None


@law(INTENT)
def it_starts_from_its_first_page(expected: Visit, shown: Visit) -> str | None:
    """A search or filter that is set on the last page still shows its results."""
    if expected.table.rows and not shown.table.rows:
        return breaches.missing(
            expected.table.rows,
            f"Set on the last page, it shows nothing. From the first, it finds {listed(expected.table.rows)}.",
        )
    return None


@law(INTENT)
def they_combine(name: str, heading: str, whole: Visit, one: Visit, other: Visit, both: Visit) -> str | None:
    """Two filters together show the rows that both allow, and sorting keeps a filter."""
    if any(each.is_cut_short for each in (one, other, both)):
        return None
    was, now = setting_of(one, name), setting_of(both, name)
    if _differ(was, now):
        return (
            f"Sorting by “{heading}” has changed {_called(name)} from “{was}” to “{now}”."
            if heading and now is not None
            else None
        )
    allowed = set(one.table.keys) & set(other.table.keys)
    if was is not None and (
        extra := [row for row in both.table.rows if row.key not in allowed and row.key in whole.table.keys]
    ):
        return breaches.unwanted(extra, f"Together they show {listed(extra)}, which one of them alone leaves out.")
    lost = [row for row in one.table.lacking_in(both.table) if row.key in allowed]
    return (
        breaches.missing(lost, f"Together they leave out {listed(lost)}, which each of them alone shows.")
        if lost
        else None
    )


@law(PATHWAY)
def its_address_reloads(shown: Visit, reloaded: Visit) -> str | None:
    """Where a search, filter or order is put into the address, a reload shows the same rows."""
    return (
        None
        if shown.table.keys == reloaded.table.keys
        else breaches.other_rows(shown, reloaded, f"A reload of {shown.view.address} shows other rows.")
    )


@law(PATHWAY)
def back_returns_to_it(name: str, other: str, shown: Visit, back: Visit) -> str | None:
    """After a row is opened, Back returns to the list as it was, if the screen's other controls do."""
    if shown.table.keys == back.table.keys or not back.table.rows:
        return None
    if (was := setting_of(shown, name)) is not None and was == setting_of(back, name):
        return breaches.other_rows(
            shown, back, f"After Back, {_called(name)} still reads “{was}”, and the list ignores it."
        )
    return (
        breaches.other_rows(shown, back, f"After Back, {_called(name)} is lost, though “{other}” is kept.")
        if other
        else None
    )


@law(PATHWAY)
def its_field_says_what_is_set(name: str, choice: str, first: Visit, narrowed: Visit, shown: Visit) -> str | None:
    """While a search or filter is in force its field says so, also after another page was opened, and not otherwise."""
    unset, now = setting_of(first, name), setting_of(shown, name)
    if now is None or first.table.keys == narrowed.table.keys:
        return None
    # A choice may move from its field into a chip.
    had = {each.text for each in first.view.texts} | {each.name for each in first.view.controls}
    others = [text.text for text in shown.view.texts if not text.in_row]
    others += [control.name for control in shown.view.controls if control.row is None]
    is_a_chip = any(choice.casefold() in text.casefold() for text in others if text not in had)
    if now == unset and shown.table.keys == narrowed.table.keys and not is_a_chip:
        return f"The rows are those for “{choice}”, and {_called(name)} reads “{now}”."
    is_ignored = now != unset and shown.table.keys == first.table.keys
    return f"The list ignores that {_called(name)} reads “{now}”." if is_ignored else None


@law(PATHWAY)
def a_failed_read_is_told(ready: Visit, waiting: Visit, failed: Visit) -> str | None:
    """When the server fails to send the rows, the page says so, and stops waiting."""
    is_the_pages_to_tell = failed.effect.met_a_fault and not replaced_the_page(failed.effect)
    if not is_the_pages_to_tell or set(said(ready, failed)) - set(said(ready, waiting)):
        return None
    return breaches.silence(ready, failed, "The server failed to send the rows, and nothing says so.")


@law(RESILIENCE)
def the_last_request_wins(expected: Visit, shown: Visit) -> str | None:
    """When replies come out of order, the list shows the one for what was asked last."""
    return (
        None
        if shown.table.keys == expected.table.keys
        else breaches.other_rows(expected, shown, "A late reply to an earlier request replaced the rows.")
    )


def of_every_use(screen: Screen, some: list[Use]) -> Iterator[Episode]:
    for use in some:
        yield seen(use.pages[0])
        if len(use.pages) > 1:
            yield it_holds_on_every_page.on(use.control.name, *use.pages[:2])
        if use.narrows:
            yield the_count_is_right.on(screen.first, whole_list(screen), use.whole)


def from_the_last_page(screen: Screen, some: list[Use]) -> Iterator[Episode]:
    pages = first_pages(screen)
    for use in one_of_each([use for use in some if use.narrows]) if len(pages) > 1 else ():
        onward = screen.steps_to(pages[-1])
        yield it_starts_from_its_first_page.on(use.whole, screen.fresh(*onward, *use.steps))


def together(screen: Screen, some: list[Use]) -> Iterator[Episode]:
    """Each of these with each other kind of control. A filter comes first, since it is the one that gets lost."""
    if not some:
        return
    own = one_of_each(some)
    others = [
        use for use in one_of_each(all_uses(screen)) if family(use.control) not in {family(o.control) for o in own}
    ]
    pairs = [(a, b) for a, b in permutations([*own, *others], 2) if a.narrows and (a in own or b in own)]
    for one, other in [pair for pair in pairs if pair[0].control.field and pair[0].whole.table.rows][:_MOST_PAIRS]:
        both = joined(list(pages_from(screen, screen.fresh(*one.steps, *other.steps))))
        yield they_combine.on(
            one.control.name, other.label if other.reorders else "", one.baseline, one.whole, other.whole, both
        )


def leaving_and_returning(screen: Screen, some: list[Use]) -> Iterator[Episode]:
    for use in [use for use in one_of_each(some) if use.whole.table.rows]:
        shown = use.pages[0]
        if shown.view.address != screen.first.view.address:
            screen.fresh(*use.steps)
            yield its_address_reloads.on(shown, screen.then(RELOAD))
        if (back := _there_and_back(screen, use)) is None:
            continue
        others = [other for other in narrowing(screen) if family(other.control) != family(use.control)]
        is_lost = use.narrows and back.table.keys != shown.table.keys
        kept = (
            o.control.name
            for o in others
            if is_lost and (b := _there_and_back(screen, o)) and b.table.keys == o.pages[0].table.keys
        )
        yield back_returns_to_it.on(use.control.name, next(kept, ""), shown, back)


def by_way_of_another_page(screen: Screen, some: list[Use]) -> Iterator[Episode]:
    first = screen.first
    links = [c for c in first.view.controls if c.place == "chrome" and c.leads_to and not (c.leaves_app or c.chosen)]
    pages = {state.page for state in screen.setting.host_map.states} - {first.view.page}
    away = next((link for link in reversed(links) if link.leads_to.partition("?")[0] in pages), None)
    # An address may be another name for this page, so the way back is the link that is marked as the current one.
    back = next((c for c in first.view.controls if c.place == "chrome" and c.leads_to and c.chosen), None)
    for use in one_of_each([use for use in some if use.narrows and use.control.field and use.whole.table.rows]):
        if use.steps[0].action in ("select", "fill"):
            evidence = use.control.name, use.label, first, use.pages[0]
            yield its_field_says_what_is_set.on(*evidence, use.pages[0])
            if away and back and screen.claim((by_way_of_another_page, use.is_typed)):
                shown = screen.fresh(*use.steps, click(first, away), click(first, back))
                yield its_field_says_what_is_set.on(*evidence, shown)


def _there_and_back(screen: Screen, use: Use) -> Visit | None:
    shown = use.pages[0]
    link = next((c for c in controls_of(shown, shown.table.rows[0]) if c.leads_to), None)
    if link is None:
        return None
    opened = screen.fresh(*use.steps, click(shown, link))
    return screen.then(BACK) if opened.view.page != shown.view.page and not screen.walker.has_written else None


def under_a_fault(screen: Screen, some: list[Use]) -> Iterator[Episode]:
    """A screen's controls mostly share one way to load, so one of them is tried."""
    if not some or not screen.claim("failing reads"):
        return
    steps = some[0].steps
    ready, usual = screen.fresh(), screen.then(*steps)
    if reads := tuple(request.key for request in usual.effect.requests if request.kind == "data"):
        waiting = screen.fresh(fault("hold", reads), *steps)
        screen.then(MEND)
        failed = screen.fresh(fault("status", reads), *steps)
        if failed.table.rows and failed.table.keys == usual.table.keys != ready.table.keys:
            return  # The rows came all the same, so that request was for something else.
        for _ in range(3):
            if screen.walker.tab.has_timers and not set(said(ready, failed)) - set(said(ready, waiting)):
                failed = screen.then(WAIT).model_copy(update={"effect": failed.effect})
        yield a_failed_read_is_told.on(ready, waiting, failed)


def exercises_for(find: Callable[[Screen], list[Use]]) -> list[Exercise]:
    """Showing that the flow is there, and all of the above, for the uses that `find` gives."""

    def bound(exercise: Callable[[Screen, list[Use]], Iterator[Episode]]) -> Exercise:
        return lambda screen: exercise(screen, find(screen))

    leaving = leaving_and_returning, by_way_of_another_page
    return [bound(each) for each in (of_every_use, from_the_last_page, together, *leaving, under_a_fault)]
