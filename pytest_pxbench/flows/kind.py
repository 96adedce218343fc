"""What a kind of flow consists of."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass

from pytest_pxbench.flows.law import Exercise
from pytest_pxbench.records.feature import Flow
from pytest_pxbench.records.runs import FlowName
from pytest_pxbench.records.trace import Trace, Trial
from pytest_pxbench.records.view import BYSTANDER, Control

TrialLaw = Callable[[Trace, Trial], str | None]
"""Says how a trial of the search breaks it, if it does."""


@dataclass(frozen=True)
class Searched:
    """What a kind is recognised in."""

    trace: Trace
    declared: tuple[FlowName, ...]
    earlier: Mapping[FlowName, Flow]
    """The kinds that come before it in the table."""


@dataclass(frozen=True)
class FlowKind:
    """A kind of flow. One of your own has a name with a dot, such as `acme.approve`."""

    name: FlowName
    outcome: str
    """What can be said when it works."""
    exercises: Sequence[Exercise] = ()
    """Each is given every screen of the feature, and yields episodes. A failed step ends it."""
    writes: bool = True
    may_be: Callable[[Control], bool] = lambda _: True
    """Whether a new control that no flow accounts for could be this one, which is then not called absent."""
    recognise: Callable[[Searched], Iterable[Flow]] | None = None
    """For kinds that the search itself tries: each attempt in the trace, the plainest first."""
    needs: FlowName | None = None
    """The flow that makes the things on which the search tries this one."""


def held_to(laws: Iterable[TrialLaw], trace: Trace, trial: Trial) -> Flow:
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
