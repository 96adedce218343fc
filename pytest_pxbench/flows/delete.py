"""Deleting: one row goes."""

from collections.abc import Iterator

from pytest_pxbench.exploration.gestures import CHOICES
from pytest_pxbench.exploration.trials import prefixes
from pytest_pxbench.exploration.words import DESTROYS
from pytest_pxbench.flows.kind import FlowKind, Search, held_to, lost_the_bystander
from pytest_pxbench.records.feature import Flow
from pytest_pxbench.records.steps import Steps
from pytest_pxbench.records.trace import Move, Trace, Trial
from pytest_pxbench.records.view import BYSTANDER, TARGET, mentions


def it_stays_gone(_: Trace, trial: Trial) -> str | None:
    return "the entry is still there afterwards" if TARGET in trial.shown else None


def nothing_else_goes(trace: Trace, trial: Trial) -> str | None:
    return "another entry went too" if lost_the_bystander(trace, trial) else None


LAWS = (it_stays_gone, nothing_else_goes)


def _recognise(search: Search) -> Iterator[Flow]:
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


DELETE = FlowKind("delete", "The entry is gone, and no other went with it.", _recognise, "create")
