"""A noise study, from the builds of one cell in several runs."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from statistics import stdev

from pytest_pxbench.errors import Refusal
from pytest_pxbench.records.base import Record, Verbatim
from pytest_pxbench.records.cases import Case
from pytest_pxbench.records.noise import FULL_STUDY, Study
from pytest_pxbench.records.summary import BuildResult
from pytest_pxbench.scoring import statistics
from pytest_pxbench.scoring.sides import Side

_EPOCHS_SHOWN = (1, 2, 3, 5, 10, 20)
Scoring = tuple[Side, BuildResult]


class Movement(Record):
    """An item's sample standard deviation, over whole runs and over re-scorings."""

    item: Verbatim[str]
    total: float | None
    scorer: float | None


class Defect(Record):
    """A script that gave one frozen build two results."""

    item: Verbatim[str]
    cases: tuple[Case, Case]
    folders: Verbatim[tuple[str, str]]


class Analysis(Record):
    study: Study
    provisional: bool
    agent_sd: float | None
    floors: dict[int, float]
    gap: float
    epochs_for_floor: int | None
    epochs_advised: int | None
    moving: tuple[Movement, ...]
    defects: tuple[Defect, ...]


def analyse(sides: Sequence[Side], gap: float) -> Analysis:
    """The study, from sides that are one agent on one scenario, with one fingerprint and scope."""
    first = sides[0]
    for side in sides:
        if side.cell.mean is None:
            raise Refusal(f"{side.folder} is incomplete. Finish it: pytest --pxbench-resume={side.folder}")
    by_tree: defaultdict[str | None, list[Scoring]] = defaultdict(list)
    for side in sides:
        for build in side.cell.builds:
            by_tree[build.tree].append((side, build))
    # No scorer is asked about a build that changes nothing.
    repeated = [group for tree, group in by_tree.items() if tree not in (None, first.scenario.fingerprint.host)]
    rescorings = max(repeated, key=len, default=[])
    attempts = [] if first.agent.finished else _attempts(sides)
    total, scorer = (statistics.spread([build.composite or 0 for _, build in each]) for each in (attempts, rescorings))
    if not (main := total or scorer):
        raise Refusal(f"These runs hold one scoring of {first.cell.agent} on {first.cell.scenario}. Give two or more.")
    study = Study(
        scenario=first.cell.scenario,
        agent=first.cell.agent,
        scope=first.cell.scope,
        judges=first.scenario.fingerprint.judges,
        fingerprint=first.scenario.fingerprint.digest,
        runs=tuple(sorted(side.run.id for side in sides)),
        total=total,
        scorer=scorer,
        rescorings=tuple(build.composite or 0 for _, build in rescorings),
    )
    has_floor = bool(total) or first.agent.finished
    return Analysis(
        study=study,
        provisional=any(spread.count < FULL_STUDY for spread in (total, scorer) if spread),
        agent_sd=statistics.agent_sd(total.sd, scorer.sd) if total and scorer else None,
        floors={epochs: statistics.noise_floor(main.sd, epochs) for epochs in _EPOCHS_SHOWN if has_floor},
        gap=gap,
        epochs_for_floor=statistics.epochs_for_floor(main.sd, gap) if has_floor else None,
        epochs_advised=statistics.epochs_to_find(main.sd, gap) if has_floor else None,
        moving=tuple(_movements(first, attempts, rescorings)),
        defects=tuple({defect.item: defect for group in repeated for defect in _defects(group)}.values()),
    )


def _attempts(sides: Sequence[Side]) -> list[Scoring]:
    """Each attempt once, however often it was scored."""
    parents = {side.run.id: side.run.rescored_from for side in sides}
    attempts: dict[tuple[str, int], Scoring] = {}
    for side in sorted(sides, key=lambda side: (side.run.started, side.run.id)):
        origin = side.run.id
        while parent := parents.get(origin):
            origin = parent
        for build in side.cell.builds:
            attempts.setdefault((origin, build.epoch), (side, build))
    return list(attempts.values())


def _movements(side: Side, *groups: Sequence[Scoring]) -> list[Movement]:
    def sd(group: Sequence[Scoring], number: int) -> float | None:
        points = [value for _, build in group if (value := build.items[number].points) is not None]
        return statistics.tidy(stdev(points)) if len(points) > 1 else None

    movements = []
    for number, item in enumerate(side.scenario.items):
        total, scorer = (sd(group, number) for group in groups)
        if total or scorer:
            movements.append(Movement(item=item.id, total=total, scorer=scorer))
    return sorted(movements, key=lambda movement: -max(movement.total or 0, movement.scorer or 0))


def _defects(scorings: Sequence[Scoring]) -> Iterator[Defect]:
    (side, build), *others = scorings
    for other_side, other in others:
        for item, one, two in zip(side.scenario.items, build.items, other.items, strict=True):
            if not item.judged and one.cases and two.cases:
                case, again = one.cases[0], two.cases[0]
                if (case.state, case.score) != (again.state, again.score):
                    folders = side.cases_folder(build.epoch, item.id), other_side.cases_folder(other.epoch, item.id)
                    yield Defect(item=item.id, cases=(case, again), folders=folders)
