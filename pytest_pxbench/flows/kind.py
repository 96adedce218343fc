"""What a kind of flow consists of."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass

from pytest_pxbench.records.feature import Flow
from pytest_pxbench.records.runs import FlowName
from pytest_pxbench.records.trace import Trace, Trial
from pytest_pxbench.records.view import BYSTANDER

Law = Callable[[Trace, Trial], str | None]
"""Says how a trial breaks it, if it does."""


@dataclass(frozen=True)
class Search:
    """What a kind is recognised in."""

    trace: Trace
    declared: tuple[FlowName, ...]
    earlier: Mapping[FlowName, Flow]
    """The kinds that come before it in the table."""


@dataclass(frozen=True)
class FlowKind:
    name: FlowName
    outcome: str
    """What can be said when it works."""
    recognise: Callable[[Search], Iterable[Flow]]
    """Everything in the trace that is this flow or an attempt at it, the plainest first."""
    needs: FlowName | None = None
    """The flow that makes the things which this one acts on."""


def held_to(laws: Iterable[Law], trace: Trace, trial: Trial) -> Flow:
    """The trial as a flow, which is broken if it breaks a law."""
    effect = trial.result.effect
    problem = next(filter(None, (law(trace, trial) for law in laws)), "")
    return Flow(
        status="broken" if problem else "works",
        detail="; ".join(dict.fromkeys([problem, *effect.failures()])) if problem else "",
        opening=trial.opening,
        filling=trial.filling,
        commit=(trial.commit,),
        containers=trial.containers,
        failed_requests=tuple(effect.failures()),
        exceptions=effect.exceptions,
        populated=trial.before.populated,
    )


def lost_the_bystander(trace: Trace, trial: Trial) -> bool:
    return BYSTANDER in trace.created and BYSTANDER not in trial.shown


def trial_of(trace: Trace, flow: Flow) -> Trial | None:
    steps = flow.opening, flow.filling, flow.commit, flow.populated
    return next(
        (t for t in reversed(trace.trials) if (t.opening, t.filling, (t.commit,), t.before.populated) == steps), None
    )
