"""Each view: its address, its template, and what the template needs."""

import re
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from difflib import SequenceMatcher
from math import ceil
from typing import Any, TypeVar

from markupsafe import Markup

from pytest_pxbench.errors import Refusal
from pytest_pxbench.lens import source_code
from pytest_pxbench.lens.run_view import BuildView, NotFound, RunView
from pytest_pxbench.lens.trace_map import flows_of, obstacles_of, screens_of
from pytest_pxbench.records.attempts import LeakCheck
from pytest_pxbench.records.cases import Category, State
from pytest_pxbench.records.feature import FeatureMap
from pytest_pxbench.records.screens import Gallery, Screen
from pytest_pxbench.records.summary import Cell, ItemResult
from pytest_pxbench.records.trace import Observations, Trace
from pytest_pxbench.records.transcript import Transcript, Turn
from pytest_pxbench.reports import wording
from pytest_pxbench.scoring.audits_and_reviews import as_reviewed, builds_of, disagrees, queue
from pytest_pxbench.scoring.summary import UNFILED

BUILDS_A_PAGE, STEPS_A_PAGE = 30, 200
_RIVALS, _ALIKE = 8, 0.6
Context = dict[str, Any]
T = TypeVar("T")


def is_pending(run: RunView, item: ItemResult) -> bool:
    return not run.finished and item.state is State.ERROR and any(case.found == UNFILED for case in item.cases)


def is_waiting(build: BuildView, category: Category) -> bool:
    errors = [item for item in build.result.items if item.category is category and item.state is State.ERROR]
    return bool(errors) and all(is_pending(build.run, item) for item in errors)


def is_flagged(item: ItemResult) -> bool:
    return bool(item.flags) or any(disagrees(item, opinion) for opinion in item.opinions)


def flag_count(cell: Cell) -> int:
    return sum(len(build.flags) + sum(map(is_flagged, build.items)) for build in cell.builds)


FILTERS: dict[str, tuple[str, Callable[[ItemResult], bool]]] = {
    "all": ("All", lambda item: item.state not in (State.SKIPPED, State.NOT_APPLICABLE)),
    "flags": ("Flagged", is_flagged),
    "losses": ("Lost points", lambda item: item.score is not None and item.score < 1),
    "dashes": ("Not attempted", lambda item: item.state is State.NOT_ATTEMPTED),
    "errors": ("Errors", lambda item: item.state is State.ERROR),
}


def _paged(things: Sequence[T], page: str, size: int) -> tuple[Sequence[T], Context]:
    number, pages = int(page), max(ceil(len(things) / size), 1)
    if not 1 <= number <= pages:
        raise NotFound
    return things[(number - 1) * size : number * size], {"page": number, "pages": pages}


def grid(run: RunView, shown: str, page: str) -> Context:
    if shown not in FILTERS:
        raise NotFound
    builds = [(run.build(c.scenario, c.label, b.epoch), b) for c in run.summary.cells for b in c.builds]

    def matches(item: ItemResult, name: str = shown) -> bool:
        return FILTERS[name][1](item) and (name == "all" or not is_pending(run, item))

    counts = {name: sum(matches(item, name) for _, result in builds for item in result.items) for name in FILTERS}

    chosen, paging = _paged([each for each in builds if any(map(matches, each[1].items))], page, BUILDS_A_PAGE)
    grids = {}
    for scenario in run.plan.scenarios:
        columns = [(build, result) for build, result in chosen if build.id.scenario == scenario.name]
        items = sorted(enumerate(scenario.items), key=lambda each: list(Category).index(each[1].category))
        rows = [(item, [(build, result.items[number]) for build, result in columns]) for number, item in items]
        grids[scenario.name] = columns, [row for row in rows if any(matches(result) for _, result in row[1])]
    return {"grids": grids, "shown": shown, "counts": counts, "waiting": len(queue(run.summary)), **paging}


def review_queue(run: RunView) -> Context:
    results = {(name, item.id): item for name, _, build in builds_of(run.summary) for item in build.items}
    return {"questions": queue(run.summary), "results": results}


def decisions(item: ItemResult) -> list[tuple[str, str]]:
    """The choices of a review's form. The first, which is its default, changes nothing."""
    uphold = f"Uphold the last review's {as_reviewed(item).shown}" if item.reviews else "Uphold the score"
    scores = {1, 0.75, 0.5, 0.25, 0, *([] if item.score is None else [item.score])}
    choices = [(str(score).removesuffix(".0"), f"{score:.2f}") for score in sorted(scores, reverse=True)]
    return [("uphold", uphold), *choices, ("not_attempted", "Not attempted")]


def overview(build: BuildView, runs: Mapping[str, RunView]) -> Context:
    plan, own = build.run.plan, build.id
    # The same epoch of other agents comes first, and then the nearest.
    others = sorted(plan.builds(build.scenario), key=lambda each: abs(each.epoch - own.epoch))
    rivals = [BuildView(build.run, each) for each in others if each != own][:BUILDS_A_PAGE]
    for other in [run for run in runs.values() if run.name != build.run.name][:_RIVALS]:
        with suppress(NotFound, Refusal):
            rivals.append(other.build(own.scenario, own.agent, 1))
    return {"rivals": rivals}


def screens(build: BuildView) -> Context:
    return {"gallery": build.record(Gallery, build.files.screens_file)}


def trace_map(build: BuildView) -> Context:
    if (trace := build.record(Trace, build.files.trace_file)) is None:
        return {"trace": None}
    stored = ((path.stem, build.record(Observations, path)) for path in build.files.experiment_files())
    experiments = {name: observations for name, observations in stored if observations}
    return {
        "trace": trace,
        "flows": flows_of(build.record(FeatureMap, build.files.feature_file), experiments),
        "screens": screens_of(trace, experiments),
        "obstacles": obstacles_of(trace, experiments),
    }


def diff(build: BuildView) -> Context:
    return {"files": list(source_code.diff_files(build.text(build.files.patch)))}


def logs(build: BuildView) -> Context:
    files = {"The agent's output": build.files.agent_log, "Building and starting": build.files.boot_log}
    texts = {title: build.text(path) for title, path in files.items()}
    return {"logs": texts, "leak_check": build.record(LeakCheck, build.files.leaks_file)}


def transcript(build: BuildView, page: str, search: str) -> Context:
    def holds(step: Turn) -> bool:
        texts = [step.message, step.reasoning_content or ""]
        for call in step.tool_calls or ():
            texts.append(f"{call.function_name} {' '.join(map(str, call.arguments.values()))}")
        texts += [result.content for result in (step.observation.results if step.observation else ())]
        return any(search.lower() in text.lower() for text in texts)

    record = build.record(Transcript, build.files.transcript_file)
    found = [step for step in (record.steps if record else ()) if not search or holds(step)]
    steps, paging = _paged(found, page, STEPS_A_PAGE)
    return {"recorded": bool(record), "steps": steps, "count": len(found), "search": search, **paging}


def item(build: BuildView, name: str) -> Context:
    declared, result = build.item(name)
    return {"item": declared, "result": result}


def steps(build: BuildView, name: str, scorer: str) -> Context:
    return item(build, name) | {"case": build.case(name, scorer)}


def request(build: BuildView, name: str, scorer: str, turn: str) -> Context:
    (parts,), _ = _paged(build.case(name, scorer).requests or [()], turn, 1)
    texts = [build.text(build.run.folder.path / part) for part in parts if re.fullmatch(r"evidence/\w+\.txt", part)]
    return item(build, name) | {"scorer": scorer, "turn": turn, "parts": texts}


def source(build: BuildView, key: str) -> Context:
    cases = (case for each in build.result.items for case in each.cases)
    cited = (each for case in cases for each in source_code.cited_by(case))
    if not (found := next((each for each in cited if each.path and each.key == key), None)):
        raise NotFound
    lines = build.source(found.side, found.path).split("\n")
    return {"cited": found, "lines": source_code.highlighted(found.path, lines)}


def versus(build: BuildView, other: BuildView) -> Context:
    theirs = {result.id: result for result in other.result.items}
    ours = zip(build.scenario.items, build.result.items, strict=True)
    rows = [(item, result, theirs[item.id]) for item, result in ours if item.id in theirs]
    rows = [row for row in rows if any(map(FILTERS["all"][1], row[1:]))]
    labels = {build.id.agent, other.id.agent}
    return {
        "other": other,
        "rows": sorted(rows, key=lambda row: row[1].points == row[2].points),
        "comparable": build.scenario.fingerprint == other.scenario.fingerprint,
        "verdicts": [
            wording.verdict(each)
            for each in (build.run.summary.comparisons if build.run.name == other.run.name else ())
            if {each.first, each.second} == labels and each.scenarios == (build.id.scenario,)
        ],
        "pairs": paired(*(gallery.screens if (gallery := screens(side)["gallery"]) else () for side in (build, other))),
    }


def paired(ours: Sequence[Screen], theirs: Sequence[Screen]) -> list[tuple[Screen | None, Screen | None]]:
    """Each screen with the one that the most alike steps lead to. Two builds name their controls differently."""

    def likeness(one: Screen, other: Screen) -> float:
        first, second = (re.findall(r"\w+|/\S*", " ".join(each.steps).lower()) for each in (one, other))
        return SequenceMatcher(None, first, second).ratio()

    partners: dict[int, int] = {}
    scored = ((likeness(a, b), m, n) for m, a in enumerate(ours) for n, b in enumerate(theirs))
    for ratio, own, other in sorted(scored, key=lambda each: -each[0]):
        if ratio >= _ALIKE and own not in partners and other not in partners.values():
            partners[own] = other
    pairs = [(screen, theirs[partners[n]] if n in partners else None) for n, screen in enumerate(ours)]
    return [*pairs, *((None, screen) for n, screen in enumerate(theirs) if n not in partners.values())]


def marked(text: object, search: str) -> Markup:
    """Escaped text, with each match marked."""
    parts = re.split(f"({re.escape(search)})", str(text), flags=re.IGNORECASE) if search else [str(text)]
    return Markup().join(Markup("<mark>%s</mark>") % part if n % 2 else part for n, part in enumerate(parts))
