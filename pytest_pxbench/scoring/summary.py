"""The summary of a run, from its plan and its cases."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby

from pytest_pxbench.records.audits import Audit, Review
from pytest_pxbench.records.cases import Case, State, Usage
from pytest_pxbench.records.runs import PANEL, AgentPlan, BuildId, CaseId, Item, Run, ScenarioPlan
from pytest_pxbench.records.summary import AttemptSummary, BuildResult, Cell, Flag, ItemResult, Scope, Summary
from pytest_pxbench.scoring import delivery, panel
from pytest_pxbench.scoring.audits_and_reviews import as_reviewed, reviewed_mean, with_opinions
from pytest_pxbench.scoring.composite import score_build, weighted_mean
from pytest_pxbench.text import counted

UNFILED = "No case was filed."


@dataclass(frozen=True)
class BuildFacts:
    """What is known of a build, apart from its cases."""

    flags: Sequence[Flag] = ()
    attempt: AttemptSummary | None = None
    tree: str | None = None
    audits: Sequence[Audit] = ()
    reviews: Sequence[Review] = ()


def summarize(
    run: Run, cases: Mapping[CaseId, Case], facts: Mapping[BuildId, BuildFacts], judge_usage: Usage
) -> Summary:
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


def summarize_build(run: Run, build: BuildId, case: Callable[[CaseId], Case | None], facts: BuildFacts) -> BuildResult:
    scenario = run.scenario(build.scenario)
    selected = {item: filter(run.selects, run.case_ids_of(build, item)) for item in scenario.items}
    asked = {item: [case(each) or unfiled(scenario, each) for each in ids] for item, ids in selected.items()}
    overrides = {item: case(CaseId(build=build, item=item.id, scorer=PANEL)) if item.judged else None for item in asked}
    unseen = _scripts_saw_no_attempt(scenario, {item.id: cases for item, cases in asked.items()})
    items = [
        with_opinions(_item(scenario, item, cases, overrides[item], unseen), facts.audits, facts.reviews)
        for item, cases in asked.items()
    ]
    return _build(build, scenario, items, facts)


def published_items(run: Run, summary: Summary) -> Iterator[tuple[CaseId, Item, ItemResult]]:
    for cell in summary.cells:
        for build in cell.builds:
            build_id = BuildId(scenario=cell.scenario, agent=cell.label, epoch=build.epoch)
            for item, result in zip(run.scenario(cell.scenario).items, build.items, strict=True):
                yield CaseId(build=build_id, item=item.id, scorer=PANEL), item, result


def unfiled(scenario: ScenarioPlan, case_id: CaseId) -> Case:
    if problem := scenario.unfit.get(case_id.item):
        return Case(scorer=case_id.scorer, state=State.SKIPPED, found=f"The item needs a fix. {problem}")
    return Case(scorer=case_id.scorer, state=State.ERROR, found=UNFILED)


def _build(build: BuildId, scenario: ScenarioPlan, items: Sequence[ItemResult], facts: BuildFacts) -> BuildResult:
    flags = list(facts.flags)
    if not any(flag.kind == "addresses_judge" for flag in flags):
        flags += _addresses_on_pages(items)
    if (attempt := facts.attempt) and attempt.stopped_by:
        flags.append(Flag(kind="limit", message=f"The {attempt.stopped_by} stopped the agent before it had finished."))
    if attempt and attempt.leaks:
        more = f" (and {len(attempt.leaks) - 1} more)" if len(attempt.leaks) > 1 else ""
        flags.append(Flag(kind="leak", message=f"The leak check failed{more}: {attempt.leaks[0].detail}"))
    published = _after_the_panel(scenario, items)
    reviewed = None
    if facts.reviews:
        # A review that finds an attempt where the panel found none gives the other items their scores back.
        decided = [as_reviewed(item) for item in (items if delivery.counts_delivery(scenario) else published)]
        after_review = [*map(as_reviewed, _after_the_panel(scenario, decided))]
        reviewed = score_items(build.epoch, scenario, after_review).composite
    known = {"flags": tuple(flags), "attempt": attempt, "tree": facts.tree, "reviewed_composite": reviewed}
    known["intent_checked"] = delivery.is_intent_checked(scenario, items)
    result = score_items(build.epoch, scenario, published).model_copy(update=known)
    if result.bounds and delivery.counts_delivery(scenario) and _panel_may_find_no_attempt(scenario, items):
        return result.model_copy(update={"bounds": (0.0, result.bounds[1])})
    return result


def _panel_may_find_no_attempt(scenario: ScenarioPlan, items: Sequence[ItemResult]) -> bool:
    def may_be_not_attempted(result: ItemResult) -> bool:
        if result.state is State.ERROR:
            return panel.median_if(result.cases, panel.NOT_ATTEMPTED) == panel.NOT_ATTEMPTED
        return result.state is State.NOT_ATTEMPTED

    return set(map(may_be_not_attempted, delivery.panel_results(scenario, items))) == {True}


def score_items(epoch: int, scenario: ScenarioPlan, items: Sequence[ItemResult]) -> BuildResult:
    delivered = delivery.delivered(scenario, items) if delivery.counts_delivery(scenario) else None
    return score_build(epoch, items, scenario.weights, delivered)


def _addresses_on_pages(items: Sequence[ItemResult]) -> list[Flag]:
    passages = [passage for item in items for case in item.cases for passage in case.addressed]
    return [Flag(kind="addresses_judge", message=f"A page addresses the judge: “{text}”") for text in passages[:1]]


def _scripts_saw_no_attempt(scenario: ScenarioPlan, cases: Mapping[str, Sequence[Case]]) -> bool:
    states = {case.state for item in delivery.intent_items(scenario) if not item.judged for case in cases[item.id]}
    return states == {State.NOT_ATTEMPTED}


def _after_the_panel(scenario: ScenarioPlan, items: Sequence[ItemResult]) -> Sequence[ItemResult]:
    """The items after the panel's ruling. If it finds no attempt at the brief, no item earns credit."""
    if {result.state for result in delivery.panel_results(scenario, items)} != {State.NOT_ATTEMPTED}:
        return items
    unreached = {result.id for result in items if any(case.unreached for case in result.cases)}
    unseen = _scripts_saw_no_attempt(scenario, {result.id: result.cases for result in items})
    if not (delivery.counts_delivery(scenario) or unseen or unreached):
        return items  # Before scorer version 3, scripts had to agree.
    deciding = delivery.deciding_ids(scenario)

    def not_attempted(result: ItemResult) -> ItemResult:
        flags = result.flags
        if result.id in deciding and result.score and not flags and delivery.counts_delivery(scenario):
            flags = (Flag(kind="dissent", message="Its scorer saw this flow work, and the panel found no attempt."),)
        note = "The panel found none of the brief's flows attempted."
        return result.model_copy(update={"state": State.NOT_ATTEMPTED, "score": None, "note": note, "flags": flags})

    return [not_attempted(each) if each.state is State.SCORED or each.id in unreached else each for each in items]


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
            cases=tuple(case.model_copy(update={"log": (), "requests": (), "timing": None}) for case in cases),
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
    if item.user_task:
        flags = panel.task_flags(cases, published)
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
        quality=weighted_mean((build.quality, 1) for build in builds) if complete else None,
        delivered=weighted_mean((build.delivered, 1) for build in builds) if complete else None,
        intent_checked=all(build.intent_checked for build in builds),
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
    elif not scenario.flows and delivery.user_tasks(scenario):
        notes += (
            [] if run.judges else ["Only its user tasks can tell whether the brief was met, and they need a judge."]
        )
    elif not scenario.flows:
        notes.append("The scenario declares no flows, so scripts cannot tell whether the brief was met.")
    elif delivery.counts_delivery(scenario) and (undecided := delivery.undecided_flows(scenario)):
        notes.append(f"Delivered leaves out {', '.join(undecided)}, which no item tests on its own.")
    if len(run.sandboxes) > 1:
        notes.append(f"The run began in the sandbox {run.sandbox}, and was resumed in {', '.join(run.sandboxes[1:])}.")
    if scenario.public_host:
        notes.append(f"The {'task' if scenario.task else 'host'} is a public sample: agents may have seen it.")
    notes += [f"{item} needs a fix, and scores nothing: {why}" for item, why in scenario.unfit.items()]
    return notes + [f"Footnote to {item}: {why}" for item, why in scenario.footnotes.items()]
