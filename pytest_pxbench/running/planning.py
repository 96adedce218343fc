"""Turning options into a plan. All that can be refused cheaply is refused here."""

import secrets
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from pytest_pxbench import paths
from pytest_pxbench.agents.branch import Branch
from pytest_pxbench.agents.defined import Defined
from pytest_pxbench.agents.finished import FinishedWork
from pytest_pxbench.agents.specs import AgentFactory, Maker, make_agent, plan_agents
from pytest_pxbench.browser.axe import axe_version
from pytest_pxbench.builds.fetching import fetch_host
from pytest_pxbench.builds.git import GitError
from pytest_pxbench.builds.sources import Sources
from pytest_pxbench.builds.vault import Vault
from pytest_pxbench.errors import Refusal
from pytest_pxbench.judging.roster import absent_keys, plan_judges
from pytest_pxbench.records.folder import LOCK, RunFolder
from pytest_pxbench.records.runs import (
    PROBED_HOST,
    AgentPlan,
    BuildId,
    Execution,
    Fingerprint,
    JudgePlan,
    Run,
    ScenarioPlan,
)
from pytest_pxbench.records.store import Store
from pytest_pxbench.redaction import is_redacted, redact
from pytest_pxbench.running.options import Options
from pytest_pxbench.running.pull_request import find_merge_base, gated, lay_out_base
from pytest_pxbench.running.resume import kept_options, require_same_builds, resumed
from pytest_pxbench.sandbox.base import Sandbox
from pytest_pxbench.sandbox.choice import choose
from pytest_pxbench.scenario.base import Base, read_waivers
from pytest_pxbench.scenario.loading import UNFILLED, Scenario, default_sources, expanded, load_scenario
from pytest_pxbench.scoring import SCORER_VERSION
from pytest_pxbench.text import counted, digest

Sandboxes = Callable[[Sequence[Scenario]], Sequence[Sandbox]]


@dataclass(frozen=True)
class Plan:
    options: Options
    run: Run
    folder: RunFolder
    scenarios: dict[str, Scenario]
    makers: dict[str, Maker]
    """By label. Empty when re-scoring, since no agent runs."""
    finished: dict[tuple[str, str], str]
    """The trees of finished work, by scenario and label."""
    sandbox: Sandbox
    vault: Vault
    scratch: Path
    base: Base | None = None


def make_plan(options: Options, scratch: Path, agents: Mapping[str, AgentFactory], sandboxes: Sandboxes) -> Plan:
    source = options.resume or options.rescore
    earlier = RunFolder(source).run() if source else None
    started = datetime.now(UTC).replace(microsecond=0)
    run_id = f"{started:%Y%m%d-%H%M%S}-{secrets.token_hex(2)}"
    folder = RunFolder(options.resume or unused(options.out or options.cwd / "reports" / run_id))
    specs = options.agents or tuple(agent.spec for agent in (earlier.agents if earlier else ()))
    options = gated(kept_options(options, earlier) if earlier and options.resume else options, earlier)
    merge_base = (earlier and earlier.merge_base) or find_merge_base(options, specs) if options.gate else None
    base = lay_out_base(options, merge_base, scratch) if merge_base else None
    scenarios = _scenarios(options, earlier, base)
    if base and PROBED_HOST not in specs and any(each.script_items_without_probes for each in scenarios.values()):
        specs += (PROBED_HOST,)  # Probes subtract the host's findings by themselves. Other items are asked of it.
    plans = plan_agents(specs)
    if earlier and not _same_agents(specs, earlier):
        raise Refusal(f"{source} has its own agents. Leave --pxbench-agent out.")
    if options.resume and not options.agents and any(map(is_redacted, specs)):
        raise Refusal(f"{source} stores an agent's command without its secret. Give the same --pxbench-agent again.")
    plans = earlier.agents if earlier else plans
    makers = {
        agent.label: make_agent(spec, agents, options.cwd)
        for agent, spec in zip(plans, specs, strict=True)
        if not options.rescore
    }
    plans = tuple(_pinned(agent, makers.get(agent.label), options) for agent in plans)
    judges = plan_judges(options.judges)
    vault = Vault(scratch / "objects")
    scenario_plans, finished = [], {}
    for scenario in scenarios.values():
        sources = Sources(scenario, vault, folder.path)
        host = _archived_host(source, scenario, vault) if source else pin_host(sources, makers)
        scenario_plans.append(_describe(scenario, host, judges))
        for label, maker in makers.items():
            first = folder.build(BuildId(scenario=scenario.name, agent=label, epoch=1))
            if isinstance(maker, FinishedWork):
                frozen = first.frozen()
                tree = vault.apply(host, first.patch.read_bytes()) if frozen else maker.tree(sources, host)
                finished[scenario.name, label] = tree
    for scenario in scenarios.values():
        if UNFILLED in scenario.brief and not all(agent.finished for agent in plans):
            raise Refusal(f"The brief of {scenario.name} is still the template. Write the feature request in it.")
    trusted = all(agent.kind in ("nop", "reference") for agent in plans)
    try:
        sandbox = choose(options.sandbox, sandboxes(list(scenarios.values())), only_trusted_work=trusted)
    except Refusal as refusal:
        if earlier and options.resume and options.sandbox == earlier.sandbox:
            advice = "The run began in it. To go on in another, name that with --pxbench-sandbox."
            raise Refusal(f"{refusal}\n{advice}") from None
        raise
    if sandbox.name == "none" and any(each.settings.host.fixed_ports for each in scenarios.values()):
        raise Refusal("Copies of an app with fixed ports would answer for each other. Use Docker or bubblewrap.")
    run = Run(
        id=run_id,
        started=started,
        sandbox=sandbox.name,
        scenarios=tuple(scenario_plans),
        agents=plans,
        judges=judges,
        epochs=options.epochs or (earlier.epochs if earlier else 1),
        shard=options.shard or (earlier.shard if earlier else None),
        gate="new-findings" if base else None,
        rescored_from=earlier.id if earlier else None,
        merge_base=merge_base,
        absent_keys=() if options.judges else absent_keys(judges),
        execution=Execution(**{name: getattr(options, name) for name in Execution.model_fields}),
    )
    if run.shard and run.shard[1] > (builds := len(run.scenarios) * len(run.agents) * run.epochs):
        raise Refusal(f"{run.shard[1]} shards are more than this run's {counted(builds, 'build')}. Use fewer.")
    if earlier:
        require_same_builds(run, earlier, options)
    if earlier and options.resume:
        run = resumed(run, earlier, options)
    else:
        run = run.model_copy(update=options.limits).knowing(Store(options.cwd).studies())
    return Plan(options, run, folder, scenarios, makers, finished, sandbox, vault, scratch, base)


def _same_agents(specs: Sequence[str], earlier: Run) -> bool:
    stored = [agent.spec for agent in earlier.agents]
    return len(specs) == len(stored) and all(
        then in (spec, redact(spec)) for spec, then in zip(specs, stored, strict=True)
    )


def _pinned(agent: AgentPlan, maker: Maker | None, options: Options) -> AgentPlan:
    if not isinstance(maker, Defined):
        return agent
    if options.resume and (agent.version, agent.model) != (maker.version, maker.model):
        raise Refusal(
            f"{options.resume} ran {agent.label} {agent.version} on {agent.model}, and now it is "
            f"{maker.version} on {maker.model}. Define it as it was, or start a new run."
        )
    return agent.model_copy(update={"version": maker.version, "model": maker.model})


def unused(path: Path) -> Path:
    if (path / "run.json").exists():
        raise Refusal(f"{path} already holds a run. Choose another --pxbench-out, or use --pxbench-resume={path}.")
    # A run that was killed before it had begun leaves its lock.
    if path.exists() and not (path / LOCK).exists() and (not path.is_dir() or any(path.iterdir())):
        raise Refusal(f"{path} is not an empty folder. Give --pxbench-out a new or empty one.")
    return path


def _scenarios(options: Options, earlier: Run | None, base: Base | None) -> dict[str, Scenario]:
    recorded = [scenario.source for scenario in earlier.scenarios] if earlier else []
    sources = dict.fromkeys(options.scenarios or recorded or (base.sources if base else default_sources)(options.cwd))
    sources = dict.fromkeys(
        each for source in sources for each in (base.expanded if base else expanded)(source, options.cwd)
    )
    scenarios = [(base.load if base else load_scenario)(source, options.cwd) for source in sources]
    for name, count in Counter(scenario.name for scenario in scenarios).items():
        if count > 1:
            raise Refusal(f"{count} scenarios are called {name!r}. Give each once, in folders with different names.")
    return {scenario.name: scenario for scenario in scenarios}


def pin_host(sources: Sources, makers: Mapping[str, Maker]) -> str:
    pinned = fetch_host(sources.scenario) if sources.scenario.clone else None
    bases = {maker.merge_base(sources.scenario.host_folder) for maker in makers.values() if isinstance(maker, Branch)}
    if len(bases) > 1:
        raise Refusal("The git: agents branch from different commits. Name one base for all: git:BASE...REF")
    commit = bases.pop() if bases else pinned
    tree = sources.from_commit(commit) if commit else sources.from_folder(sources.scenario.host_folder)
    if not sources.vault.files(tree):
        raise Refusal(f"{sources.scenario.file}: host.path holds no files that git would keep. Correct it.")
    return tree


def _archived_host(source: Path, scenario: Scenario, vault: Vault) -> str:
    folder = RunFolder(source)
    hosts = {plan.name: plan.fingerprint.host for plan in folder.run().scenarios}
    if scenario.name not in hosts:
        raise Refusal(f"{source} has no builds of {scenario.name!r}. It has: {', '.join(hosts)}.")
    try:
        vault.unpack(folder.host_pack(scenario.name).read_bytes())
    except (OSError, GitError):
        raise Refusal(
            f"{folder.host_pack(scenario.name)} is missing or damaged. Restore the whole run folder."
        ) from None
    return hosts[scenario.name]


def _describe(scenario: Scenario, host: str, judges: Sequence[JudgePlan]) -> ScenarioPlan:
    return ScenarioPlan(
        name=scenario.name,
        title=scenario.title,
        source=scenario.source,
        public_host=scenario.host_folder.is_relative_to(paths.bundled("scenarios").resolve()),
        flows=scenario.settings.flows,
        weights=scenario.settings.weights,
        items=scenario.items,
        brief=scenario.brief,
        task=scenario.settings.task.kind if scenario.settings.task else None,
        waivers=read_waivers(scenario) if scenario.stands_in else (),
        fingerprint=Fingerprint(
            host=host,
            brief=digest(scenario.brief),
            rubric=scenario.rubric_digest,
            judges=tuple(sorted(judge.model for judge in judges)),
            scorer_version=SCORER_VERSION,
            axe=None if scenario.settings.task else axe_version(),
        ),
    )
