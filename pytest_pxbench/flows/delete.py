"""Deleting: one row goes."""

from collections.abc import Iterator
from itertools import combinations

from pytest_pxbench.assertions import content
from pytest_pxbench.assertions.calls import that
from pytest_pxbench.exploration.gestures import CHOICES, revealed
from pytest_pxbench.exploration.screens.changes import Action, Change, conclude, row_actions
from pytest_pxbench.exploration.screens.choosing import creation_in_a_short_list
from pytest_pxbench.exploration.screens.paging import first_pages, joined
from pytest_pxbench.exploration.screens.screen import Screen, click
from pytest_pxbench.exploration.trials import prefixes
from pytest_pxbench.exploration.words import DESTROYS, STAMPS, UNDOES
from pytest_pxbench.flows import every_list, every_write
from pytest_pxbench.flows.breaches import Breach
from pytest_pxbench.flows.kind import FlowKind, Searched, held_to, lost_the_bystander
from pytest_pxbench.flows.law import INTENT, PATHWAY, law, listed, seen
from pytest_pxbench.records.feature import Flow
from pytest_pxbench.records.steps import WAIT, Steps
from pytest_pxbench.records.trace import Episode, Move, Trace, Trial, Visit
from pytest_pxbench.records.view import BYSTANDER, TARGET, mentions

_MOST_TO_EMPTY = 10
_MOST_TO_EMPTY_WHOLE = 15
_MOST_SCREENS = 3


def it_stays_gone(_: Trace, trial: Trial) -> str | None:
    return "the entry is still there afterwards" if TARGET in trial.shown else None


def nothing_else_goes(trace: Trace, trial: Trial) -> str | None:
    return "another entry went too" if lost_the_bystander(trace, trial) else None


LAWS = (it_stays_gone, nothing_else_goes)


def _recognise(search: Searched) -> Iterator[Flow]:
    trace = search.trace
    moves = {move.steps: move for move in trace.moves if move.visit.populated}
    flows: list[tuple[bool, bool, int, int, Flow]] = []
    for trial in (trial for trial in trace.trials if not trial.typed and not trial.failure):
        steps = (*trial.opening, trial.commit)
        flow = held_to(LAWS, trace, trial).model_copy(update={"confirmed": _is_confirmed(moves, steps)})
        control, effect = moves[steps].control, trial.result.effect
        about_target = _concerns_the_target(moves, steps)
        # With no reload to tell them apart, a tick or a filter that hides a row would pass for deleting it.
        only_hides = trial.lasting is None and (
            trial.before.view.address != trial.result.view.address or not about_target
        )
        if only_hides or (control and control.role in CHOICES) or trial.commit.action != "click":
            continue
        went = TARGET not in trial.shown or (
            TARGET in trial.before.view.tokens
            and TARGET not in trial.result.view.tokens
            and BYSTANDER in trial.result.view.tokens
        )
        tried = any(request.method == "DELETE" or request.failed for request in effect.writes)
        if flow.status == "works" or (about_target and (went or tried)):
            guarded = flow.confirmed or effect.asked("confirm") is not None
            # Archiving takes a row away too. Where there are both, deleting is the one that asks first.
            flows.append((not guarded, not (control and DESTROYS.search(control.name)), len(steps), len(flows), flow))
    yield from (flow for *_, flow in sorted(flows))


def _concerns_the_target(moves: dict[Steps, Move], steps: Steps) -> bool:
    on_the_way = (move for path in prefixes(steps) if (move := moves.get(path)) and move.depth)
    return any(
        (move.control and move.control.owner == TARGET) or ((target := move.steps[-1].target) and target.name == TARGET)
        for move in on_the_way
    )


def _is_confirmed(moves: dict[Steps, Move], steps: Steps) -> bool:
    """Whether the step before the last only asked: all else that it offered leads back."""
    question, answer = moves.get(steps[:-1]), moves[steps].control
    if not (question and question.control and answer and question.steps[-1].action == "click"):
        return False
    offered = question.offered
    if answer.literal not in {control.literal for control in offered} or question.visit.view.holding(TARGET) in offered:
        return False
    before = moves.get(steps[:-2])
    was_editing = bool(before and before.visit.view.holding(TARGET))
    name = question.control.name
    # "NAME, 3 items" leads to its page. "NAME: delete" leads to a question, which says the same again.
    repeats = bool((set(name.lower().split()) - {TARGET.lower()}) & set(answer.name.lower().split()))
    asks_outright = any(text.is_ours and text.text.endswith(("?", "？", "؟")) for text in question.visit.view.texts)
    opens_it = name.startswith(TARGET) and question.control.role != "button" and not (repeats or asks_outright)
    opens_it = opens_it or name == TARGET
    opens_it = opens_it or question.control.role in CHOICES
    if opens_it or answer.container == "menu" or any(control.owner == BYSTANDER for control in offered):
        return False
    others = [move for path, move in moves.items() if path[:-1] == question.steps and path != steps and move.control]
    does_more = any(
        move.visit.effect.may_have_written
        or move.visit.effect.dialogs
        or (move.visit.view.holding(TARGET) and not was_editing)
        or (move.visit.view.is_covered and not question.visit.view.is_covered)
        for move in others
    )
    had = {text.text for text in before.visit.view.texts} if before else set()
    asks = any(text.kind != "control" and text.text not in had for text in question.visit.view.texts)
    still_there = any(
        mentions(control.name, question.control.name)
        for control in question.visit.view.controls
        if control.owner == TARGET
    )
    return not does_more and (asks or not still_there or (len(offered) > 1 and not answer.container))


@law(PATHWAY, "blocker")
def declining_keeps_it(label: str, after: Visit) -> str | None:
    """Answering no to the question deletes nothing."""
    return (
        None
        if after.table.holding(label)
        else Breach(f"The question was declined, and “{label}” is gone.", that(content.shows, label))
    )


@law(PATHWAY, "blocker")
def undo_restores_it_whole(before: Visit, undone: Visit, after: Visit) -> str | None:
    """Undo brings back all that was deleted, as it was, and it is still there after a reload."""
    stamped = [row for row in after.table.lacking_in(before.table) if STAMPS.search(" ".join(row.cells))]
    missing = [
        row for row in before.table.lacking_in(after.table) if not any(row.label in each.lines for each in stamped)
    ]
    return (
        f"After undo and a reload, {listed(missing)} is missing or altered." if missing and undone.table.rows else None
    )


@law(PATHWAY)
def emptying_a_page_strands_nobody(whole: Visit, emptied: Visit) -> str | None:
    """When the last page loses its last row, the list shows the page before."""
    is_stranded = emptied.view.page == whole.view.page and not (emptied.table.rows or emptied.view.is_covered)
    problem = "The last page was emptied, and the list shows no rows, though it has others."
    return Breach(problem, that(content.shows, *(row.label for row in whole.table.rows[::-1]))) if is_stranded else None


def _deletions(screen: Screen, most: int = 1) -> list[Action]:
    def removes(action: Action) -> bool:
        shown = action.result.table
        left_the_screen = bool(
            action.row and shown.rows and not shown.holding(action.row.label) and not action.result.view.is_covered
        )
        return bool(action.change and (action.change.growth < 0 or (left_the_screen and not action.change.come)))

    is_reported = screen.setting.found.flows["delete"].status == "broken"
    return [action for action in row_actions(screen) if removes(action) and not is_reported][:most]


@law(INTENT, "blocker")
def it_is_gone_after_a_reload(label: str, before: Visit, after: Visit) -> str | None:
    """A deleted row stays gone."""
    return (
        Breach(f"“{label}” left the list, and is back after a reload.", that(content.lacks, label))
        if before.table.keys == after.table.keys
        else None
    )


def undoing(screen: Screen, steps: Steps, change: Change) -> Iterator[Episode]:
    """Press what a change offers, if that brings anything back."""
    shown = revealed(screen.first.view, change.at_once.view)
    had = {control.name for control in screen.first.view.controls}
    offers = [
        c for c in shown if c.row is None and c.role in ("button", "link") and c.name not in had and c.place != "chrome"
    ]
    for offer in sorted(offers, key=lambda control: (not UNDOES.search(control.name), not control.live))[:1]:
        changed = screen.fresh(*steps)
        undone = screen.then(click(change.at_once, offer))
        is_back = [
            row
            for row in change.gone
            if row.key in undone.table.keys or (change.growth < 0 and undone.table.holding(row.label))
        ]
        if UNDOES.search(offer.name) or (is_back and changed.table.keys != undone.table.keys and changed.table.rows):
            yield undo_restores_it_whole.on(change.before, undone, conclude(screen, change.before, undone).after)


@law(PATHWAY, "blocker")
def a_question_can_be_declined(one: str, other: str, asked: Visit) -> str | None:
    """Of a question's two answers, one changes nothing."""
    own = next((control.group for control in asked.view.controls if control.name == one), None)
    answers = {c.name for c in asked.view.controls if c.group == own and not c.field}
    return f"Both “{one}” and “{other}” go ahead." if answers == {one, other} else None


@law(INTENT, "blocker")
def what_referred_to_it_still_opens(before: Visit, after: Visit) -> str | None:
    """After a deletion, the app's other screens still open."""
    is_broken = after.effect.exceptions or any((request.status or 0) >= 500 for request in after.effect.requests)
    is_blank = before.view.content_size > 3 and after.view.content_size * 4 < min(before.view.content_size, 12)
    return (
        f"{after.view.address} no longer opens." if (is_broken and not before.effect.exceptions) or is_blank else None
    )


def _open_the_other_screens(screen: Screen) -> Iterator[Episode]:
    links = [
        c for c in screen.first.view.controls if c.place == "chrome" and c.leads_to and not (c.leaves_app or c.chosen)
    ]
    pages = {state.page for state in screen.setting.host_map.states} - {screen.first.view.page}
    links = list({c.leads_to: c for c in links if c.leads_to.partition("?")[0] in pages}.values())[:_MOST_SCREENS]
    for action in _deletions(screen) if links else ():
        before = [screen.fresh(click(screen.first, link)) for link in links]
        screen.fresh(*action.steps, WAIT)
        for link, earlier in zip(links, before, strict=True):
            yield what_referred_to_it_still_opens.on(earlier, screen.reopen(click(screen.first, link)))


def _delete(screen: Screen) -> Iterator[Episode]:
    for action in _deletions(screen):
        assert action.change and action.row  # noqa: PT018
        yield seen(action.result)
        yield it_is_gone_after_a_reload.on(action.row.label, action.change.before, action.change.after)
        yield from every_write.after_writing(action.change, action.row.label)
        if action.result.effect.asked("confirm") is not None:
            declined = screen.fresh(*action.steps[:-1], action.steps[-1].model_copy(update={"action": "decline"}))
            yield declining_keeps_it.on(action.row.label, conclude(screen, action.change.before, declined).after)
        yield from undoing(screen, action.steps, action.change)
        yield from every_write.under_a_fault(screen, action)
        yield from every_write.pressed_twice(screen, action.steps, action.change)
        yield from every_write.in_another_order(screen, action)
        if len(rows := screen.first.table.rows) == 3:  # The middle one of three is in its place from either end.
            change = conclude(screen, action.change.before, screen.fresh(*action.on(rows[0])))
            yield every_write.the_right_row_changes.on(rows[0].label, change.before, change.after)


def _answer_both_ways(screen: Screen) -> Iterator[Episode]:
    for one, other in combinations(_deletions(screen, most=3), 2):
        if len(one.steps) > 1 and one.steps[:-1] == other.steps[:-1] and other.control.container != "menu":
            yield a_question_can_be_declined.on(one.control.name, other.control.name, other.origin)


def _empty_the_last_page(screen: Screen) -> Iterator[Episode]:
    for action in _deletions(screen):
        pages = first_pages(screen)
        last = pages[-1]
        if len(pages) > 1 and len(last.table.rows) <= min(_MOST_TO_EMPTY, len(pages[0].table.rows)):
            visit = screen.fresh(*screen.steps_to(last))
            for row in last.table.rows:
                if row.key not in visit.table.keys:
                    return  # Deleting has led to another page, which strands nobody.
                visit = screen.then(*action.on(row), WAIT)
            yield emptying_a_page_strands_nobody.on(joined([pages[0], pages[-2]]), visit)


def _empty_the_list(screen: Screen) -> Iterator[Episode]:
    """A short list that comes with rows. One that starts empty is grown instead."""
    first = screen.first
    is_short = 1 < len(first.table.rows) <= _MOST_TO_EMPTY_WHOLE and not creation_in_a_short_list(screen.setting)
    for action in _deletions(screen) if is_short and len(first_pages(screen)) == 1 else ():
        usual, visit = len(first.table.rows), screen.fresh()
        looks = {usual: every_list.at_each_width(screen.walker, visit)}
        for left, row in reversed(list(enumerate(first.table.rows))):
            steps = action.on(row)
            if not (steps[0].target and visit.view.find(steps[0].target)):
                break  # A row that is in use may rightly offer no way to delete it, or refuse.
            screen.then(*steps, WAIT)
            if len((visit := screen.reopen()).table.rows) != left:
                break
            if left < 2:
                looks[left] = every_list.at_each_width(screen.walker, visit)
        if 1 in looks:
            yield from every_list.compared(looks, usual)


DELETE = FlowKind(
    "delete",
    "The entry is gone, and no other went with it.",
    (_delete, _answer_both_ways, _empty_the_last_page, _empty_the_list, _open_the_other_screens),
    recognise=_recognise,
    needs="create",
)
