"""One published result from the votes of a panel."""

from collections.abc import Sequence
from statistics import median_low

from pytest_pxbench.records.cases import Case, State
from pytest_pxbench.records.summary import Flag

NOT_ATTEMPTED = -1.0
"""How `not_attempted` ranks among votes: below 0.0."""
DISSENT_GAP = 0.25
SPLIT_GAP = 0.5


def rank(case: Case) -> float:
    return NOT_ATTEMPTED if case.score is None else case.score


def votes(cases: Sequence[Case]) -> list[Case]:
    return [case for case in cases if case.state in (State.SCORED, State.NOT_ATTEMPTED)]


def median(cases: Sequence[Case]) -> float | None:
    """The panel's median rank, or None if a vote that is missing could have changed it."""
    lowest, highest = median_if(cases, NOT_ATTEMPTED), median_if(cases, 1.0)
    return lowest if lowest == highest else None


def median_if(cases: Sequence[Case], missing_vote: float) -> float:
    cast = [rank(case) for case in votes(cases)]
    return median_low(cast + [missing_vote] * (len(cases) - len(cast)))


def flags(cases: Sequence[Case], published: float, *, scripts_saw_no_attempt: bool) -> list[Flag]:
    raised = []
    cast = votes(cases)
    for case in cast:
        if not case.exercised:
            continue
        if case.score is not None and (published == NOT_ATTEMPTED or scripts_saw_no_attempt):
            who = "the majority calls" if published == NOT_ATTEMPTED else "scripts call"
            message = f"{case.scorer} used and scored {case.score:.2f} what {who} not attempted"
        elif published - rank(case) >= DISSENT_GAP:
            vote = "found no attempt" if case.score is None else f"voted {case.score:.2f}"
            message = f"{case.scorer} used the app and {vote}, under the median of {published:.2f}"
        else:
            continue
        raised.append(Flag(kind="dissent", message=f"{message}: {case.found}"))
    if len(cases) == len(cast) == 2 and abs((cast[0].score or 0) - (cast[1].score or 0)) >= SPLIT_GAP:
        raised.append(Flag(kind="split", message=f"{cast[0].scorer} and {cast[1].scorer} are 0.5 or more apart"))
    return raised


def task_flags(cases: Sequence[Case], published: float) -> list[Flag]:
    """For a user task. Judges always differ in their number of actions, so only a different outcome is dissent."""
    majority = "did" if published > 0 else "did not do"
    return [
        Flag(kind="dissent", message=f"The median judge {majority} the task, unlike {case.scorer}: {case.found}")
        for case in votes(cases)
        if case.exercised and bool(case.score) != (published > 0)
    ]
