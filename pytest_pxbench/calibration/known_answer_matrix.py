"""Comparing the scores of known answers with their labels."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Literal

from pytest_pxbench.records.base import Record, Verbatim
from pytest_pxbench.records.runs import Item
from pytest_pxbench.records.summary import BuildResult
from pytest_pxbench.scenario.known_answers import Flaw, KnownAnswers
from pytest_pxbench.scoring.agreement import agree

MOST_FOR_NO_ATTEMPT = 0.1
Result = Literal[
    "caught", "holds", "missed", "wrong category", "punished", "rewarded", "differs", "not tried", "not measured"
]
MISSES = ("missed", "wrong category", "punished", "rewarded", "differs")


class Row(Record):
    name: str
    kind: str
    result: Result
    items: tuple[str, ...] = ()
    """The items that the result is about."""


class Matrix(Record):
    scenario: Verbatim[str]
    rows: Verbatim[tuple[Row, ...]]
    uncovered: Verbatim[tuple[str, ...]]
    """Items that no flaw is labelled to lower."""


def rows(items: Sequence[Item], labels: KnownAnswers, builds: Mapping[str, BuildResult]) -> Iterator[Row]:
    """`builds` holds `reference`, and the variants that were tried."""
    reference = _points(builds["reference"])
    kinds: dict[str, Mapping[str, object]] = {
        "flaw": labels.flaws,
        "alternative": labels.alternatives,
        "non-attempt": labels.non_attempts,
        "graded": labels.graded,
    }
    for kind, name in ((kind, name) for kind, named in kinds.items() for name in named):
        build = builds.get(name)
        if build is None or not (build.complete and builds["reference"].complete):
            yield Row(name=name, kind=kind, result="not measured" if build else "not tried")
            continue
        points = _points(build)
        fell = [item for item in items if points.get(item.id, 1) < reference.get(item.id, 0)]
        result: Result
        if kind == "flaw":
            flaw = labels.flaws[name]
            result, about = _flaw(flaw, fell) if flaw.item in reference else ("not tried", [])
        elif kind == "alternative":
            result, about = "punished" if fell else "holds", [item.id for item in fell]
        elif kind == "graded":
            graded = labels.graded[name].scores
            about = [item for item, score in graded.items() if not agree(score, points.get(item, score))]
            result = "differs" if about else "holds"
        else:
            result, about = "rewarded" if (build.composite or 0) > MOST_FOR_NO_ATTEMPT else "holds", []
        yield Row(name=name, kind=kind, result=result, items=tuple(about))


def _points(build: BuildResult) -> dict[str, float]:
    return {item.id: item.points for item in build.items if item.points is not None}


def _flaw(flaw: Flaw, fell: Sequence[Item]) -> tuple[Result, list[str]]:
    if not (own := next((item for item in fell if item.id == flaw.item), None)):
        return "missed", [flaw.item]
    # A user task has no category of defect: any of them can stand in its way.
    others = (item for item in fell if item.category != own.category and not item.user_task)
    elsewhere = [item.id for item in others if not set(item.needs) & set(flaw.blocks)]
    return ("wrong category", elsewhere) if elsewhere else ("caught", [flaw.item])
