"""Turning options into a plan. All that can be refused cheaply is refused here."""

import secrets
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from pathlib import Path

from pytest_pxbench import paths
from pytest_pxbench.agents.finished_work import FinishedWork
from pytest_pxbench.agents.git_branch import Branch
from pytest_pxbench.agents.installed import InstalledAgent
from pytest_pxbench.agents.registry import AgentFactory, Builder, make_agent, plan_agents
from pytest_pxbench.browser.axe import axe_version
from pytest_pxbench.builds.frozen_trees import TreeStore
from pytest_pxbench.builds.git import GitError, ask
from pytest_pxbench.builds.remote_host import fetch_host
from pytest_pxbench.builds.source_reader import SourceReader
from pytest_pxbench.errors import Refusal
from pytest_pxbench.flows.table import require_known
from pytest_pxbench.judging.panel import absent_keys, plan_judges
from pytest_pxbench.records.project_store import Store
from pytest_pxbench.records.run_folder import LOCK, RunFolder
from pytest_pxbench.records.runs import (
    AgentPlan,
    BuildId,
    Execution,
    Fingerprint,
    JudgePlan,
    Run,
    ScenarioPlan,
    Waiver,
)
from pytest_pxbench.runs import survey
from pytest_pxbench.runs.gates import new_findings
from pytest_pxbench.runs.options import Options
from pytest_pxbench.runs.resume import inherited_options, require_same_agents, require_same_builds, resumed
from pytest_pxbench.runs.subjects import Subjects, subjects_of
from pytest_pxbench.sandbox.protocol import Sandbox
from pytest_pxbench.sandbox.registry import choose
from pytest_pxbench.scenario.loader import UNFILLED, Scenario, ScenarioFinder
from pytest_pxbench.scoring import SCORER_VERSION
from pytest_pxbench.text import counted, digest

Sandboxes = Callable[[Sequence[Scenario]], Sequence[Sandbox]]


@dataclass(frozen=True)
class Plan:
    options: Options
    run: Run
    folder: RunFolder
    scenarios: dict[str, Scenario]
    builders: dict[str, Builder]
    """Keyed by label. Empty when re-scoring, since no agent runs."""
    finished: dict[tuple[str, str], str]
    """The trees of finished work, by scenario and label."""
    sandbox: Sandbox
    tree_store: TreeStore
    scratch: Path
    finder: ScenarioFinder


def make_plan(options: Options, scratch: Path, factories: Mapping[str, AgentFactory], sandboxes: Sandboxes) -> Plan:
    source = options.resume or options.rescore
    earlier = RunFolder(source).run() if source else None
    started = datetime.now(UTC).replace(microsecond=0)
    run_id = f"{started:%Y%m%d-%H%M%S}-{secrets.token_hex(2)}"
    folder = RunFolder(options.resume or unused(options.out or options.cwd / "reports" / run_id))
    options = inherited_options(options, earlier) if earlier else options
    subjects = _subjects(options, earlier, scratch)
    options, scenarios = subjects.options, subjects.scenarios
    agents, builders = _agents(subjects, earlier, factories)
    judges, tree_store = plan_judges(options.judges), TreeStore(scratch / "objects")
    scenario_plans, finished = [], {}
    for scenario in scenarios.values():
        require_known(
            [*scenario.settings.flows, *(flow for item in scenario.items for flow in item.needs)], scenario.file
        )
        sources = SourceReader(scenario, tree_store, folder.path)
        host = _archived_host(source, scenario, tree_store) if source else _pinned_host(sources, builders)
        scenario_plans.append(_describe(scenario, host, judges, subjects.waivers.get(scenario.name, ())))
        for label, builder in builders.items():
            first = folder.build(BuildId(scenario=scenario.name, agent=label, epoch=1))
            if isinstance(builder, FinishedWork):
                frozen = first.frozen()
                tree = tree_store.apply(host, first.patch.read_bytes()) if frozen else builder.tree(sources, host)
                finished[scenario.name, label] = tree
        if UNFILLED in scenario.brief and not all(agent.finished for agent in agents):
            raise Refusal(f"The brief of {scenario.name} is still the template. Write the feature request in it.")
    sandbox = _sandbox(subjects, earlier, agents, sandboxes(list(scenarios.values())))
    run = Run(
        id=run_id,
        started=started,
        sandbox=sandbox.name,
        scenarios=tuple(scenario_plans),
        agents=agents,
        judges=judges,
        epochs=options.epochs or (earlier.epochs if earlier else 1),
        shard=options.shard or (earlier.shard if earlier else None),
        gate=options.gate,
        gate_severity=options.gate_severity or "minor",
        rescored_from=earlier.id if earlier else None,
        merge_base=subjects.merge_base,
        absent_keys=() if options.judges else absent_keys(judges),
        coverage=subjects.coverage,
        execution=Execution(**{name: getattr(options, name) for name in Execution.model_fields}),
    )
    if run.shard and run.shard[1] > (builds := len(run.scenarios) * len(run.agents) * run.epochs):
        raise Refusal(f"{run.shard[1]} shards are more than this run's {counted(builds, 'build')}. Use fewer.")
    if earlier:
        require_same_builds(run, earlier, options)
    if earlier and options.resume:
        run = resumed(run, earlier, options)
    else:
        run = run.model_copy(update=options.limits).with_studies(Store(options.cwd).studies())
    return Plan(options, run, folder, scenarios, builders, finished, sandbox, tree_store, scratch, subjects.finder)


def _subjects(options: Options, earlier: Run | None, scratch: Path) -> Subjects:
    if survey.is_asked_for(options, earlier):
        return survey.plan(options, earlier)
    if options.gate:
        return new_findings.plan(options, earlier, scratch)
    return subjects_of(replace(options, time_budget=None), earlier)  # A score needs all of a build.


def _agents(
    subjects: Subjects, earlier: Run | None, factories: Mapping[str, AgentFactory]
) -> tuple[tuple[AgentPlan, ...], dict[str, Builder]]:
    options, specs = subjects.options, subjects.specs
    agents = plan_agents(specs)
    if earlier:
        require_same_agents(specs, earlier, options)
        agents = earlier.agents
    if options.rescore:
        return agents, {}
    builders = {each.label: make_agent(spec, factories, options.cwd) for each, spec in zip(agents, specs, strict=True)}
    return tuple(_pinned(agent, builders[agent.label], options) for agent in agents), builders


def _sandbox(subjects: Subjects, earlier: Run | None, agents: Sequence[AgentPlan], known: Sequence[Sandbox]) -> Sandbox:
    name, trusted = subjects.options.sandbox, all(agent.kind in ("nop", "reference") for agent in agents)
    try:
        sandbox = choose(name, known, only_trusted_work=trusted)
    except Refusal as refusal:
        if earlier and subjects.options.resume and name == earlier.sandbox:
            advice = "The run began in it. To go on in another, name that with --pxbench-sandbox."
            raise Refusal(f"{refusal}\n{advice}") from None
        raise
    if sandbox.name == "none" and any(each.settings.host.fixed_ports for each in subjects.scenarios.values()):
        raise Refusal("Copies of an app with fixed ports would answer for each other. Use Docker or bubblewrap.")
    return sandbox


def _pinned(agent: AgentPlan, builder: Builder, options: Options) -> AgentPlan:
    if not isinstance(builder, InstalledAgent):
        return agent
    if options.resume and (agent.version, agent.model) != (builder.version, builder.model):
        raise Refusal(
            f"{options.resume} ran {agent.label} {agent.version} on {agent.model}, and now it is "
            f"{builder.version} on {builder.model}. Define it as it was, or start a new run."
        )
    return agent.model_copy(update={"version": builder.version, "model": builder.model})


def unused(path: Path) -> Path:
    if (path / "run.json").exists():
        raise Refusal(f"{path} already holds a run. Choose another --pxbench-out, or use --pxbench-resume={path}.")
    # A run that was killed before it began leaves only its lock file.
    if path.exists() and not (path / LOCK).exists() and (not path.is_dir() or any(path.iterdir())):
        raise Refusal(f"{path} is not an empty folder. Give --pxbench-out a new or empty one.")
    return path


def _pinned_host(sources: SourceReader, builders: Mapping[str, Builder]) -> str:
    branches = [builder for builder in builders.values() if isinstance(builder, Branch)]
    if branches and sources.scenario.clone:
        fetch_host(sources.scenario)  # Branches are looked up in the clone, so it is fetched first.
    bases = {branch.merge_base(sources.scenario.host_folder) for branch in branches}
    if len(bases) > 1:
        raise Refusal("The git: agents branch from different commits. Name one base for all: git:BASE...REF")
    return sources.host(*bases)


def _archived_host(source: Path, scenario: Scenario, tree_store: TreeStore) -> str:
    folder = RunFolder(source)
    hosts = {plan.name: plan.fingerprint.host for plan in folder.run().scenarios}
    if scenario.name not in hosts:
        raise Refusal(f"{source} has no builds of {scenario.name!r}. It has: {', '.join(hosts)}.")
    try:
        tree_store.unpack((pack := folder.host_pack(scenario.name)).read_bytes())
    except (OSError, GitError):
        raise Refusal(f"{pack} is missing or damaged. Restore the whole run folder.") from None
    return hosts[scenario.name]


def _describe(scenario: Scenario, host: str, judges: Sequence[JudgePlan], waivers: tuple[Waiver, ...]) -> ScenarioPlan:
    return ScenarioPlan(
        name=scenario.name,
        title=scenario.title,
        source=scenario.source,
        public_host=scenario.host_folder.is_relative_to(paths.bundled("scenarios").resolve()),
        flows=scenario.settings.flows,
        weights=scenario.settings.weights,
        items=scenario.items,
        brief=scenario.brief,
        app_folder=ask(scenario.host_folder, "rev-parse", "--show-prefix") or "",
        task=scenario.settings.task.kind if scenario.settings.task else None,
        waivers=waivers,
        fingerprint=Fingerprint(
            host=host,
            brief=digest(scenario.brief),
            rubric=scenario.rubric_digest,
            judges=tuple(sorted(judge.model for judge in judges)),
            scorer_version=SCORER_VERSION,
            axe=None if scenario.settings.task else axe_version(),
        ),
    )
