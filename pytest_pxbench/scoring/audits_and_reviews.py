"""Audits and reviews beside the published results, which they never replace."""

from collections.abc import Iterator, Sequence
from statistics import fmean

from pytest_pxbench.records.audits import Audit, Opinion, Review
from pytest_pxbench.records.base import Record, Verbatim
from pytest_pxbench.records.cases import State
from pytest_pxbench.records.runs import Run
from pytest_pxbench.records.summary import BuildResult, Cell, ItemResult, Summary
from pytest_pxbench.scoring import panel
from pytest_pxbench.scoring.agreement import agree
from pytest_pxbench.scoring.composite import weighted_mean

_URGENCY = ("unanimous disagreement", "dissent", "disagreement", "unreached", "contested")


class Question(Record):
    """An item that needs a person."""

    build: Verbatim[str]
    item: Verbatim[str]
    kind: Verbatim[str]
    published: str
    detail: str


class Lean(Record):
    """A judge's mean distance from the median, with the number of votes behind it."""

    judge: str
    overall: tuple[float, int]
    own_lab: tuple[float, int] | None
    other_labs: tuple[float, int] | None


def builds_of(summary: Summary) -> Iterator[tuple[str, Cell, BuildResult]]:
    for cell in summary.cells:
        for build in cell.builds:
            yield f"{cell.scenario}/{cell.label}/e{build.epoch}", cell, build


def disagrees(item: ItemResult, opinion: Opinion) -> bool:
    if item.state is State.ERROR:
        return opinion.missing == "scorer_missed_it"
    return item.points is not None and opinion.points is not None and not agree(item.points, opinion.points)


def with_opinions(item: ItemResult, audits: Sequence[Audit], reviews: Sequence[Review]) -> ItemResult:
    if not (audits or reviews):
        return item
    opinions = tuple(audit.opinions[item.id] for audit in audits if item.id in audit.opinions)
    own = tuple(review for review in reviews if review.item == item.id)
    return item.model_copy(update={"opinions": opinions, "reviews": own})


def as_reviewed(item: ItemResult) -> ItemResult:
    if not item.reviews:
        return item
    score = item.reviews[-1].score
    return item.model_copy(update={"score": score, "state": State.NOT_ATTEMPTED if score is None else State.SCORED})


def reviewed_mean(builds: Sequence[BuildResult]) -> float | None:
    scores = [build.composite if build.reviewed_composite is None else build.reviewed_composite for build in builds]
    if None in scores or all(build.reviewed_composite is None for build in builds):
        return None
    return weighted_mean((score, 1) for score in scores)


def queue(summary: Summary) -> list[Question]:
    """The items that still need a review, most urgent first."""
    questions = [
        Question(build=name, item=item.id, published=item.shown, kind=doubt[0], detail=doubt[1])
        for name, _, build in builds_of(summary)
        for item in build.items
        if not item.reviews and (doubt := next(_doubts(item), None))
    ]
    return sorted(questions, key=lambda question: _URGENCY.index(question.kind))


def _doubts(item: ItemResult) -> Iterator[tuple[str, str]]:
    against = [opinion for opinion in item.opinions if disagrees(item, opinion)]
    said = " ".join(f"{opinion.auditor} gives {opinion.verdict}: {opinion.reason}" for opinion in against)
    sides = {(opinion.points or 0) > (item.points or 0) for opinion in against}
    if len(against) == len(item.opinions) > 1 and len(sides) == 1:
        yield "unanimous disagreement", said
    yield from (("dissent", flag.message) for flag in item.flags if flag.kind == "dissent")
    if against:
        yield "disagreement", said
    if item.state is State.ERROR:
        yield from (("unreached", case.found) for case in item.cases if case.unreached)
    votes = {case.scorer: case.score or 0 for case in panel.votes(item.cases)}
    if votes and max(votes.values()) - min(votes.values()) >= panel.SPLIT_GAP:
        yield "contested", ", ".join(f"{judge} {score:.2f}" for judge, score in votes.items())


def leans(run: Run, summary: Summary) -> Iterator[Lean]:
    def mean(values: list[float]) -> tuple[float, int] | None:
        return (round(fmean(values), 4), len(values)) if values else None

    for judge in run.judges if len(run.judges) > 1 else ():
        by_kinship: dict[bool | None, list[float]] = {True: [], False: [], None: []}
        for _, _, build in builds_of(summary):
            effort = build.attempt and build.attempt.effort
            labs = {model.partition("/")[0] for model in effort.models} if effort else set()
            by_kinship[judge.provider in labs if labs else None] += [
                (case.score or 0) - item.points
                for item in build.items
                for case in panel.votes(item.cases)
                if case.scorer == judge.label and item.points is not None
            ]
        if overall := mean([value for values in by_kinship.values() for value in values]):
            own, others = mean(by_kinship[True]), mean(by_kinship[False])
            yield Lean(judge=judge.label, overall=overall, own_lab=own, other_labs=others)
