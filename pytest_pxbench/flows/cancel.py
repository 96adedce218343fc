"""Cancelling: a control closes the editor, and nothing is saved."""

from collections.abc import Iterator

from pytest_pxbench.exploration.forms import PROMPT
from pytest_pxbench.exploration.trials import left_the_editor, took
from pytest_pxbench.flows.kind import FlowKind, Searched, held_to
from pytest_pxbench.records.feature import Flow
from pytest_pxbench.records.trace import Trace, Trial


def it_saves_nothing(_: Trace, trial: Trial) -> str | None:
    return "it saves what was typed" if took(trial) else None


def it_does_something(_: Trace, trial: Trial) -> str | None:
    return None if trial.changed or trial.result.effect.said else "the editor stays open"


def _recognise(search: Searched) -> Iterator[Flow]:
    create = search.earlier["create"]
    if PROMPT in create.containers:
        yield Flow(status="works", opening=create.opening, commit=(create.commit[0].model_copy(update={"value": ""}),))
    for trial in search.trace.trials:
        if not (trial.leaving and trial.opening == create.opening and trial.commit.target) or trial.failure:
            continue
        flow = held_to((it_saves_nothing, it_does_something), search.trace, trial)
        # By its effect, a Cancel that saves is a second Save. Only its name shows that it is wrong.
        if left_the_editor(trial) or (flow.status == "broken" and trial.commit.target.name.lower() == "cancel"):
            yield flow
            return


CANCEL = FlowKind("cancel", "The editor closed, and nothing was saved.", recognise=_recognise)
