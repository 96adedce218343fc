"""Renaming: one row's name gives way to what was typed."""

from collections.abc import Iterator

from pytest_pxbench.flows.kind import FlowKind, Searched, held_to, lost_the_bystander
from pytest_pxbench.records.feature import Flow
from pytest_pxbench.records.trace import Trace, Trial
from pytest_pxbench.records.view import RENAMED, TARGET


def the_new_name_lasts(_: Trace, trial: Trial) -> str | None:
    return None if RENAMED in trial.shown else "the new name is not there afterwards"


def the_old_name_goes(_: Trace, trial: Trial) -> str | None:
    return "the old name is still there beside the new one" if TARGET in trial.shown else None


def nothing_else_changes(trace: Trace, trial: Trial) -> str | None:
    return "another entry changed too" if lost_the_bystander(trace, trial) else None


LAWS = (the_new_name_lasts, the_old_name_goes, nothing_else_changes)


def _was_refused(trial: Trial) -> bool:
    """A field is marked, or a form in which we guessed stays open and says something."""
    view, had = trial.result.view, {text.text for text in trial.before.view.texts}
    says_why = any(text.kind == "text" and not text.is_ours and text.text not in had for text in view.texts)
    is_marked = any(control.field and control.field.invalid for control in view.controls)
    return is_marked or bool(trial.guessed and says_why and view.holding(RENAMED))


def _recognise(search: Searched) -> Iterator[Flow]:
    trials = [trial for trial in search.trace.trials if trial.typed == RENAMED and not trial.continued]
    for trial in sorted(trials, key=lambda trial: not trial.result.effect.writes):
        flow = held_to(LAWS, search.trace, trial)
        if trial.failure or (flow.status == "broken" and _was_refused(trial) and not flow.failed_requests):
            detail = trial.failure or "its form refused our plausible values."
            yield flow.model_copy(update={"status": "unreached", "detail": detail})
        # A field that did not hold the old name may be for something else, such as a comment.
        elif flow.status == "works" or trial.replaces or not trial.filling:
            yield flow


RENAME = FlowKind(
    "rename", "The new name replaced the old one, and no other entry changed.", recognise=_recognise, needs="create"
)
