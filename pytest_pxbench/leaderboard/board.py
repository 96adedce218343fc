"""The rows: an agent and a model, with three scores that are never blended."""

from collections.abc import Mapping, Sequence
from itertools import combinations
from math import sqrt
from statistics import fmean

from pytest_pxbench.errors import Refusal
from pytest_pxbench.leaderboard.outside_figures import Figure, conflict, key
from pytest_pxbench.leaderboard.tested_score import V2, Pack, pack, weighted
from pytest_pxbench.records.base import Record, Verbatim
from pytest_pxbench.records.noise import Floor, Interval
from pytest_pxbench.scoring.comparison import compare
from pytest_pxbench.scoring.sides import Side
from pytest_pxbench.scoring.significance import mean_floor
from pytest_pxbench.scoring.statistics import critical_t, satterthwaite, tidy

Name = tuple[str, str]
Cells = dict[str, Side]
"""Keyed by scenario."""


class Px(Record):
    composite: float
    interval: Interval | None
    floor: Floor | None
    scope: str
    intent_checked: bool
    dollars: float | None
    """The cost of one attempt."""
    runs: Verbatim[tuple[str, ...]]


class Row(Record):
    rank: int | None = None
    agent: Verbatim[str]
    model: Verbatim[str]
    available: bool
    px: Px | None
    legacy_arscore_proxy: float | None
    tested_score_v2: float | None
    lacking: tuple[str, ...]
    """The inputs of Tested Score v2 that are missing."""
    pack: Pack
    pack_runs: Verbatim[tuple[str, ...]]
    figures: tuple[Figure, ...]
    notes: tuple[str, ...]


class Board(Record):
    ranked_by: str
    rows: tuple[Row, ...]


def make_board(sides: Sequence[Side], figures: Sequence[Figure]) -> Board:
    cells = _row_cells(sides, figures)
    apps, tasks = ({side.cell.scenario for side in sides if bool(side.scenario.task) == task} for task in (False, True))
    rows = {name: _row(name, own, apps, tasks, figures) for name, own in cells.items()}
    contested = sorted(apps or tasks)
    entrants = {name: _whole(own, contested) for name, own in cells.items() if rows[name].available}
    checked = {name: own for name, own in entrants.items() if own and all(side.cell.intent_checked for side in own)}
    ranks = _ranks(checked)
    ranked = [rows[name].model_copy(update={"rank": rank}) for name, rank in ranks.items()]
    rest = [row for name, row in rows.items() if name not in ranks]
    rest.sort(key=lambda row: (not row.available, -(row.legacy_arscore_proxy or 0)))
    ranked_by = "PX composite" if apps else "mean composite of the tasks" if tasks else "nothing"
    return Board(ranked_by=ranked_by, rows=(*ranked, *rest))


def _row_cells(sides: Sequence[Side], figures: Sequence[Figure]) -> dict[Name, Cells]:
    cells: dict[Name, Cells] = {}
    for side in sides:
        own = cells.setdefault(_name(side, sides), {})
        if (earlier := own.setdefault(side.cell.scenario, side)) is not side:
            raise Refusal(
                f"{side.cell.agent} on {side.cell.scenario} is in {earlier.folder} and again in {side.folder}. "
                "Give one of them; --pxbench-resume adds epochs to a run."
            )
    for rumours in (False, True):  # Agents with only outside figures are added last, so that they move no other row.
        cells = _with_rows_for(cells, [figure for figure in figures if (figure.source == "rumor") == rumours])
    return cells


def _with_rows_for(cells: dict[Name, Cells], figures: Sequence[Figure]) -> dict[Name, Cells]:
    for figure in figures:
        if figure.agent and figure.model and not any(figure.covers(*name) for name in cells):
            cells[figure.agent, figure.model] = {}
    # As in the legacy score, an agent's figure that fits no row is paired with a model's, and the reverse.
    unplaced = [figure for figure in figures if not any(figure.covers(*name) for name in cells)]
    agents = {key(each.agent): each.agent for each in figures if each.agent and not each.model}
    models = {key(each.model): each.model for each in figures if each.model and not each.agent}
    pairs = [(agent, model) for agent in agents.values() or [""] for model in models.values() or [""] if agent or model]
    return cells | {pair: {} for pair in pairs if any(each.covers(*pair) for each in unplaced)}


def _name(side: Side, sides: Sequence[Side]) -> Name:
    agent = side.agent
    builds = (build for each in sides if each.agent == agent for build in each.cell.builds)
    efforts = (build.attempt.effort for build in builds if build.attempt and build.attempt.effort)
    model = agent.model or " + ".join(sorted({model for effort in efforts for model in effort.models}))
    return agent.kind if agent.model else agent.label, model


def _whole(own: Cells, scenarios: Sequence[str]) -> list[Side]:
    """The sides of these scenarios, or none unless each has a composite: a partial mean is not comparable."""
    sides = [own[name] for name in scenarios if name in own and own[name].sample]
    return sides if len(sides) == len(scenarios) else []


def _row(name: Name, own: Cells, apps: set[str], tasks: set[str], figures: Sequence[Figure]) -> Row:
    about = [figure for figure in figures if figure.covers(*name)]
    outside, on_tasks = _outside(name, about), _whole(own, sorted(tasks))
    result = pack(on_tasks) if on_tasks else Pack(parts={}, lacking=("a whole run of the test pack",))
    absent = (metric for metric in ("swe_bench", "terminal_bench", "availability") if metric not in outside)
    lacking = (*result.lacking, *absent)
    ours = {"real_task_pass": result.real_task_pass, "cost_efficiency": result.cost_efficiency}
    inputs = outside | ours | {"maintainability": result.parts.get("maintainability")}
    has_legacy = {"architecture", "swe_bench"} <= set(outside)
    legacy = tidy(outside["architecture"] * outside["swe_bench"] / 100) if has_legacy else None
    notes = [f"No composite on {each}." for each in sorted(apps) if own and not _whole(own, [each])]
    if unchecked := [scenario for scenario, side in own.items() if not side.cell.intent_checked]:
        notes.append(f"Intent was not checked on {', '.join(unchecked)}, so it takes no rank.")
    if any(side.cell.public_host for side in own.values()):
        notes.append("Scored on public samples.")
    if any(flag.kind == "leak" for side in own.values() for build in side.cell.builds for flag in build.flags):
        notes.append("A leak check failed.")
    return Row(
        agent=name[0],
        model=name[1],
        available=outside.get("availability") != 0,
        px=_px(sides) if (sides := _whole(own, sorted(apps))) else None,
        legacy_arscore_proxy=legacy,
        tested_score_v2=None if lacking else weighted(V2, inputs),
        lacking=lacking,
        pack=result,
        pack_runs=tuple(dict.fromkeys(side.folder for side in on_tasks)),
        figures=tuple(about),
        notes=tuple(notes),
    )


def _outside(name: Name, about: Sequence[Figure]) -> dict[str, float]:
    """For each metric, the outside figure that matches the row most closely."""

    def named(figure: Figure) -> int:
        return bool(figure.agent) + bool(figure.model)

    chosen: dict[str, Figure] = {}
    for figure in sorted((each for each in about if each.source != "rumor"), key=named, reverse=True):
        if named(first := chosen.setdefault(figure.metric, figure)) == named(figure) and first.value != figure.value:
            raise Refusal(f"For {' with '.join(name)}, {conflict(first, figure)}, or name both agent and model.")
    return {metric: figure.value for metric, figure in chosen.items()}


def _mean(sides: Sequence[Side]) -> float:
    return tidy(fmean(side.cell.mean or 0 for side in sides))


def _px(sides: Sequence[Side]) -> Px:
    samples, mean, interval, floor = [side.sample for side in sides if side.sample], _mean(sides), None, None
    has_spread = any(sample.sd for sample in samples) or all(sample.exact for sample in samples)
    if has_spread and all(len(sample.scores) > 1 for sample in samples):
        parts = [(sample.sd**2 / len(sample.scores), len(sample.scores) - 1) for sample in samples]
        half = critical_t(satterthwaite(parts)) * sqrt(sum(variance for variance, _ in parts)) / len(sides)
        interval = tidy(max(mean - half, 0)), tidy(min(mean + half, 1))
    if len(floors := [sample.floor for sample in samples if sample.floor]) == len(sides):
        floor = mean_floor(floors)
    costs = [side.dollars for side in sides if side.dollars is not None]
    return Px(
        composite=mean,
        interval=interval,
        floor=floor,
        scope=", ".join(sorted({side.cell.scope for side in sides})),
        intent_checked=all(side.cell.intent_checked for side in sides),
        dollars=fmean(costs) if len(costs) == len(sides) else None,
        runs=tuple(dict.fromkeys(side.folder for side in sides)),
    )


def _ranks(entrants: Mapping[Name, Sequence[Side]]) -> dict[Name, int]:
    """A new rank begins only where every row above is really better than every row below."""
    order = sorted(entrants, key=lambda name: -_mean(entrants[name]))
    pairs = list(combinations(range(len(order)), 2))
    verdicts = compare([list(zip(entrants[order[a]], entrants[order[b]], strict=True)) for a, b in pairs])
    unseparated = [pair for pair, found in zip(pairs, verdicts, strict=True) if found.verdict != "worse"]
    ranks, rank = {}, 1
    for place, name in enumerate(order):
        rank = rank if any(above < place <= below for above, below in unseparated) else place + 1
        ranks[name] = rank
    return ranks
