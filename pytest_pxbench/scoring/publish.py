"""The summary of a run, from its plan and its cases."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby

from pytest_pxbench.records.audits import Audit, Review
from pytest_pxbench.records.cases import Case, Category, State, Usage
from pytest_pxbench.records.runs import PANEL, AgentPlan, BuildId, Item, Run, ScenarioPlan, Slot
from pytest_pxbench.records.summary import BuildResult, Cell, Flag, ItemResult, Making, Scope, Summary
from pytest_pxbench.scoring import panel
from pytest_pxbench.scoring.composite import score_build, weighted_mean
from pytest_pxbench.scoring.second_opinions import reviewed_mean, with_opinions
from pytest_pxbench.text import counted

UNFILED = "No case was filed."
_ABSENT = {"state": State.NOT_ATTEMPTED, "score": None}


@dataclass(frozen=True)
class BuildFacts:
    """What is known of a build, apart from its cases."""

    flags: Sequence[Flag] = ()
    attempt: Making | None = None
    tree: str | None = None
    audits: Sequence[Audit] = ()
    reviews: Sequence[Review] = ()


def summarize(run: Run, cases: Mapping[Slot, Case], facts: Mapping[BuildId, BuildFacts], judge_usage: Usage) -> Summary:
    def result(build: BuildId) -> BuildResult:
        return summarize_build(run, build, cases.get, facts.get(build, BuildFacts()))

    return Summary(run=run.id, judge_usage=judge_usage, cells=tuple(cells_of(run, result)))


def cells_of(run: Run, result: Callable[[BuildId], BuildResult]) -> Iterator[Cell]:
    for scenario in run.scenarios:
        judged = run.judges and any(item.judged for item in scenario.items)
        for label, ids in groupby(run.builds(scenario), key=lambda build: build.agent):
            agent = next(agent for agent in run.agents if agent.label == label)
            builds = [result(build) for build in ids]
            partial = any(
                sum(case.state is not State.SKIPPED for case in filed.cases) < (len(run.judges) if item.judged else 1)
                for build in builds
                for item, filed in zip(scenario.items, build.items, strict=True)
                if scenario.applies(item)
            )
            yield _cell(run, scenario, agent, "subset" if partial else "full" if judged else "scripts", builds)


def summarize_build(run: Run, build: BuildId, case: Callable[[Slot], Case | None], facts: BuildFacts) -> BuildResult:
    scenario = run.scenario(build.scenario)
    asked = {
        item: [case(slot) or unfiled(scenario, slot) for slot in run.slots_of(build, item) if run.selects(slot)]
        for item in scenario.items
    }
    overrides = {item: case(Slot(build=build, item=item.id, scorer=PANEL)) if item.judged else None for item in asked}
    return _build(build, scenario, _items(scenario, asked, overrides), facts)


def unfiled(scenario: ScenarioPlan, slot: Slot) -> Case:
    if problem := scenario.unfit.get(slot.item):
        return Case(scorer=slot.scorer, state=State.SKIPPED, found=f"The item needs a fix. {problem}")
    return Case(scorer=slot.scorer, state=State.ERROR, found=UNFILED)


def _build(build: BuildId, scenario: ScenarioPlan, items: Sequence[ItemResult], facts: BuildFacts) -> BuildResult:
    flags = list(facts.flags or _addresses_on_pages(items))
    if (attempt := facts.attempt) and attempt.stopped_by:
        flags.append(Flag(kind="limit", message=f"The {attempt.stopped_by} stopped the agent before it had finished."))
    if attempt and attempt.leaks:
        more = f" (and {len(attempt.leaks) - 1} more)" * (len(attempt.leaks) > 1)
        flags.append(Flag(kind="leak", message=f"The leak check failed{more}: {attempt.leaks[0].detail}"))
    result = score_build(build.epoch, items, scenario.weights, flags)
    result = result.model_copy(update={"attempt": attempt, "tree": facts.tree})
    return with_opinions(result, scenario.weights, facts.audits, facts.reviews)


def _addresses_on_pages(items: Sequence[ItemResult]) -> list[Flag]:
    passages = [passage for item in items for case in item.cases for passage in case.addressed]
    return [
        Flag(kind="addresses_judge", message=f"A page addresses the judge: “{passage}”") for passage in passages[:1]
    ]


def _items(
    scenario: ScenarioPlan, cases: Mapping[Item, list[Case]], overrides: Mapping[Item, Case | None]
) -> list[ItemResult]:
    intent = [item for item in cases if item.category is Category.INTENT_FIDELITY and scenario.applies(item)]
    by_scripts = [case for item in intent if not item.judged for case in cases[item]]
    unseen = {case.state for case in by_scripts} == {State.NOT_ATTEMPTED}
    unreached = any(case.unreached for item in cases if not item.judged for case in cases[item])
    results = {item: _item(scenario, item, filed, overrides[item], unseen) for item, filed in cases.items()}
    by_panel = {results[item].state for item in intent if item.judged}
    if by_panel != {State.NOT_ATTEMPTED} or not (unseen or unreached):
        return list(results.values())
    # Only the panel can tell "not found" from "not there", and doing nothing earns nothing.
    verdict = _ABSENT | {"note": "The panel found none of the brief's flows attempted."}
    return [
        result.model_copy(update=verdict)
        if result.state is State.SCORED or any(case.unreached for case in result.cases)
        else result
        for result in results.values()
    ]


def _item(
    scenario: ScenarioPlan, item: Item, cases: list[Case], override: Case | None, scripts_saw_no_attempt: bool
) -> ItemResult:
    def result(state: State, score: float | None = None, note: str = "", flags: Sequence[Flag] = ()) -> ItemResult:
        return ItemResult(
            id=item.id,
            category=item.category,
            weight=item.weight,
            state=state,
            score=score,
            note=note,
            flags=tuple(flags),
            cases=tuple(case.model_copy(update={"log": (), "requests": ()}) for case in cases),
        )

    if not scenario.applies(item):
        return result(State.NOT_APPLICABLE, note=f"The scenario does not ask for: {', '.join(item.needs)}.")
    if not cases:
        return result(State.SKIPPED, note="No scorer was asked.")
    states = {case.state for case in cases}
    if not item.judged or states in ({State.SKIPPED}, {State.NOT_APPLICABLE}):
        return result(cases[0].state, cases[0].score)
    if override:
        flags = panel.flags(cases, override.score or 0, scripts_saw_no_attempt=scripts_saw_no_attempt)
        return result(override.state, override.score, override.found, flags)
    published = panel.median(cases)
    failed = ", ".join(case.scorer for case in cases if case not in panel.votes(cases))
    if published is None:
        return result(State.ERROR, note=f"No vote from {failed}, which could have changed the median.")
    flags = panel.flags(cases, published, scripts_saw_no_attempt=scripts_saw_no_attempt)
    note = f"No vote from {failed}, which could not have changed the median." if failed else ""
    if published == panel.NOT_ATTEMPTED:
        return result(State.NOT_ATTEMPTED, None, note, flags)
    return result(State.SCORED, published, note, flags)


def _cell(run: Run, scenario: ScenarioPlan, agent: AgentPlan, scope: Scope, builds: list[BuildResult]) -> Cell:
    complete = all(build.complete for build in builds)
    lowest, highest = (
        weighted_mean((build.bounds[end] if build.bounds else build.composite, 1) for build in builds) for end in (0, 1)
    )
    return Cell(
        scenario=scenario.name,
        agent=agent.spec,
        label=agent.label,
        scope=scope,
        notes=tuple(_notes(run, scenario)),
        public_host=scenario.public_host,
        mean=lowest if complete else None,
        bounds=None if complete or lowest is None or highest is None else (lowest, highest),
        attempted_mean=weighted_mean((build.attempted_mean, 1) for build in builds) if complete else None,
        reviewed_mean=reviewed_mean(builds),
        builds=tuple(builds),
    )


def _notes(run: Run, scenario: ScenarioPlan) -> list[str]:
    notes = []
    providers = {judge.provider for judge in run.judges}
    if 0 < len(providers) < 3:
        notes.append(f"The panel has {counted(len(providers), 'provider')}, not three.")
    notes += [f"{judge.model} judged from text alone, with no screenshots." for judge in run.judges if not judge.vision]
    if scenario.task:
        notes.append("This is a task of the test pack, and no measure of product experience.")
    elif not scenario.flows:
        notes.append("The scenario declares no flows, so scripts give no intent score.")
    if scenario.public_host:
        notes.append(f"The {'task' if scenario.task else 'host'} is a public sample: agents may have seen it.")
    notes += [f"{item} needs a fix, and scores nothing: {why}" for item, why in scenario.unfit.items()]
    return notes + [f"Footnote to {item}: {why}" for item, why in scenario.footnotes.items()]
