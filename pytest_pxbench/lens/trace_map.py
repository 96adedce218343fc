"""A trace as a map: the screens that scripts reached, what they tried on each, and what they could not operate."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from pytest_pxbench.flows.exercising import BROWSING, CHANGING
from pytest_pxbench.records.feature import FeatureMap, Flow
from pytest_pxbench.records.runs import FlowName
from pytest_pxbench.records.steps import Steps, begins_with
from pytest_pxbench.records.trace import Move, Observations, Trace, Trial, Visit
from pytest_pxbench.records.view import RENAMED, TARGET

_UNSEEN = Flow(status="absent")


@dataclass
class Way:
    """Something that was tried from a screen."""

    steps: Steps
    outcome: str
    leads_to: int | None = None
    failed: bool = False


@dataclass
class MappedScreen:
    number: int
    visit: Visit
    picture: str | None
    ways: list[Way] = field(default_factory=list)


@dataclass(frozen=True)
class Obstacle:
    why: str
    during: str
    steps: Steps
    picture: str | None


def screens_of(trace: Trace, experiments: Mapping[str, Observations]) -> list[MappedScreen]:
    inspected = (visit for each in experiments.values() for visit in each.trails.get("wide", ()))
    pictures = {_place(visit): _picture(visit) for visit in (*trace.visits, *inspected) if visit.pictures}
    tried_from = {(move.visit.populated, move.steps[:-1]) for move in trace.moves if move.depth == 1}
    shown = (
        move.visit for move in trace.moves if move.is_surface or (not move.depth and _place(move.visit) in tried_from)
    )
    screens = [MappedScreen(number, visit, pictures.get(_place(visit))) for number, visit in enumerate(shown, 1)]
    numbers = {_place(screen.visit): screen.number for screen in screens}

    alike = {(s.visit.populated, s.visit.view.page, s.visit.view.marks): s.number for s in reversed(screens)}

    def add(visit: Visit, outcome: str, failure: str) -> None:
        before = (
            s for s in screens if s.visit.populated == visit.populated and begins_with(visit.steps[:-1], s.visit.steps)
        )
        if origin := max(before, key=lambda screen: len(screen.visit.steps), default=None):
            steps = visit.steps[len(origin.visit.steps) :]
            number = numbers.get(_place(visit)) or alike.get((visit.populated, visit.view.page, visit.view.marks))
            origin.ways.append(
                Way(steps, failure or outcome, None if failure or number == origin.number else number, bool(failure))
            )

    concluded = {_place(trial.result) for trial in trace.trials}
    for move in (move for move in trace.moves if move.depth and _place(move.visit) not in concluded):
        add(move.visit, _of_move(move), move.visit.failure)
    for trial in trace.trials:
        add(trial.result, _of_trial(trial), trial.failure)
    return screens


def flows_of(found: FeatureMap | None, experiments: Mapping[str, Observations]) -> dict[FlowName, Flow]:
    """Those of the search, and those that were seen on the feature's screens."""
    flows = dict(found.flows) if found else {}
    for episode in (
        episode
        for each in (BROWSING, CHANGING)
        if each.name in experiments
        for episode in experiments[each.name].episodes
    ):
        if not (episode.law or flows.get(episode.flow, _UNSEEN).commit):
            flows[episode.flow] = Flow(status="works", commit=episode.visits[0].steps)
    return flows


def obstacles_of(trace: Trace, experiments: Mapping[str, Observations]) -> list[Obstacle]:
    sources = {"the search": trace.visits} | {name.replace("-", " "): each.visits for name, each in experiments.items()}
    obstacles = {
        (visit.failure, during): Obstacle(visit.failure, during, visit.steps, _picture(visit))
        for during, visits in sources.items()
        for visit in visits
        if visit.failure
    }
    for why, visit in trace.inoperable:
        obstacles.setdefault((why, ""), Obstacle(why, "the search", visit.steps, _picture(visit)))
    return list(obstacles.values())


def _place(visit: Visit) -> tuple[bool, Steps]:
    return visit.populated, visit.steps


def _picture(visit: Visit) -> str | None:
    return visit.pictures[0].path if visit.pictures else None


def _of_move(move: Move) -> str:
    if move.is_surface:
        return ""
    return "shows other rows" if move.turns_page else "shows nothing new" if move.changed else "has no effect"


def _of_trial(trial: Trial) -> str:
    if trial.continued:
        return "goes on to the form's next page"
    if trial.typed:
        when = "after a reload" if trial.home else "at once" if trial.typed in trial.result.view.tokens else ""
        return f"shows “{trial.typed}” {when}" if when else "saves nothing that shows"
    return "leaves the entry" if {TARGET, RENAMED} & set(trial.shown) else f"takes “{TARGET}” away"
