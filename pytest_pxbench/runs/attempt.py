"""One attempt of an agent: its workspace, its gateway, the leak check, and the frozen result."""

import shutil
from functools import partial
from pathlib import Path

from pytest_pxbench.agents.installed import InstalledAgent
from pytest_pxbench.agents.protocol import Agent, Attempt, AttemptMonitor, OutOfTime
from pytest_pxbench.builds.frozen_trees import OVER_THE_LIMIT
from pytest_pxbench.builds.host import Host
from pytest_pxbench.builds.leak_check import check_for_leaks
from pytest_pxbench.builds.packages import failure, was_cut_short
from pytest_pxbench.errors import NotMeasured, OverBudget
from pytest_pxbench.providers.gateway.server import Gateway
from pytest_pxbench.records.runs import BuildId, CutShort, Frozen
from pytest_pxbench.records.transcript import Author
from pytest_pxbench.runs.plan import Plan
from pytest_pxbench.runs.scratch import require_room, scratch_folder
from pytest_pxbench.sandbox import package_registries
from pytest_pxbench.sandbox.protocol import Job, Sandbox
from pytest_pxbench.sandbox.stoppable import require_undisturbed
from pytest_pxbench.scenario.settings import Settings
from pytest_pxbench.text import clip, tail


def attempt(plan: Plan, agent: Agent | InstalledAgent, build: BuildId, host: Host, sandbox: Sandbox) -> Frozen:
    """Run the agent and freeze its work. Raises NotMeasured if it had no fair chance, and still keeps the work."""
    folder, scenario = plan.folder.build(build), plan.scenarios[build.scenario]
    workspace = scratch_folder(plan.scratch, build.scenario, build) / "workspace"
    added = agent.workspace_files if isinstance(agent, InstalledAgent) else {}
    host.lay_out(workspace, added)
    for earlier in (folder.agent_log, folder.leaks_file, folder.transcript_file):
        earlier.unlink(missing_ok=True)
    model = agent.translated_model if isinstance(agent, InstalledAgent) else None
    gateway = Gateway(plan.folder, plan.run.budget, scenario.settings.network, translates_to=model)
    template = Job(
        command="",
        workspace=workspace,
        log=folder.agent_log,
        env=host.settings.env | gateway.model_variables | gateway.proxy_variables,
        dependencies=host.installed.dependencies,
        readable=package_registries.certificates() if scenario.settings.network.allow else (),
        reachable=[gateway.port],
        image=host.settings.image,
        programs=host.settings.programs,
    )
    with gateway:
        before = partial(_check_leaks_once, plan, build, sandbox)
        watch = AttemptMonitor(gateway.raise_if_halted, lambda: gateway.meter.waited, before)
        chance = Attempt(scenario.brief, build.epoch, sandbox, template, plan.run.timeout, watch)
        ending = _work(agent, chance, sandbox, scenario.settings)
        seconds = round(chance.seconds, 1)
        # Read before the gateway closes, which breaks off any reply that is under way.
        if isinstance(ending, OutOfTime) and (fault := gateway.faults.outage or gateway.faults.broken_reply):
            ending = NotMeasured(f"The time ran out during a provider's fault, so resume the run: {fault}")
    _keep_transcript(plan, build, gateway)
    if isinstance(ending, int) and gateway.halt:
        ending = gateway.halt
    try:
        tree, left_out = host.freeze_what_fits(workspace, added)
    except NotMeasured as error:
        raise NotMeasured(f"The build cannot be frozen: {error}") from None
    shutil.rmtree(workspace, ignore_errors=True)
    frozen = Frozen(
        own_work=False,
        exit_status=ending if isinstance(ending, int) else None,
        seconds=seconds,
        tree=tree,
        changed=tuple(host.tree_store.changed(host.tree, tree)),
        stopped_by="timeout" if isinstance(ending, OutOfTime) else "budget" if isinstance(ending, OverBudget) else None,
        effort=gateway.meter.effort(),
        last_fault=gateway.faults.refusal or ("" if isinstance(ending, OutOfTime) else gateway.faults.broken_reply),
    )
    try:
        require_room(plan.scratch)
        if left_out:
            names = clip(", ".join(left_out), 200)
            raise NotMeasured(f"The build cannot be frozen: {OVER_THE_LIMIT} Its work is kept without {names}.")
        _require_fair_chance(agent, ending, frozen, gateway, folder.agent_log)
    except NotMeasured as cause:
        if frozen.changed:
            folder.keep_cut_short(CutShort(**dict(frozen), cause=str(cause)), host.tree_store.diff(host.tree, tree))
        raise
    return frozen


def _check_leaks_once(plan: Plan, build: BuildId, sandbox: Sandbox, job: Job) -> None:
    if (record := plan.folder.build(build).leaks_file).exists():
        return
    found = check_for_leaks(sandbox, job, plan.scenarios[build.scenario], plan.folder.path)
    found.save(record)
    if found.holds_key:
        places = "; ".join(leak.detail for leak in found.leaks if leak.kind == "key")
        raise NotMeasured(f"The agent was not started, since it could read a key: {places}. Take it out.")


def _work(agent: Agent | InstalledAgent, chance: Attempt, sandbox: Sandbox, settings: Settings) -> int | BaseException:
    """The agent's exit status, or what ended the attempt."""
    try:
        if isinstance(agent, InstalledAgent):
            status = agent.work(chance, sandbox, settings.host.image, settings.network.web_search)
        else:
            status = agent.work(chance)
        require_undisturbed(sandbox)
    except BaseException as error:  # noqa: BLE001 - the work is frozen first, whatever it was
        return NotMeasured(interrupted) if (interrupted := sandbox.unavailable()) else error
    return status or 0


def _require_fair_chance(
    agent: Agent | InstalledAgent, ending: int | BaseException, frozen: Frozen, gateway: Gateway, log: Path
) -> None:
    is_program = isinstance(agent, InstalledAgent) and agent.needs_a_model
    if isinstance(ending, OverBudget) and not frozen.changed:
        raise ending
    if isinstance(ending, int):
        outage, broken_reply = gateway.faults.outage, gateway.faults.broken_reply
        if outage:
            raise outage
        # Most programs retry a broken reply. Gemini CLI may not notice one, and exits with 0.
        if broken_reply and (ending or is_program or not frozen.changed):
            raise NotMeasured(f"The agent gave up after {broken_reply} Resume the run to try again.")
        if was_cut_short(ending):
            raise NotMeasured(f"The agent {failure(ending)}, perhaps for lack of memory:\n{tail(log, 8)}")
        # A program that failed to start is an error, and not a score of zero.
        if ending and not frozen.changed:
            raise NotMeasured(f"The agent exited with status {ending} and changed nothing:\n{tail(log, 8)}")
    elif not frozen.stopped_by:
        raise ending if isinstance(ending, NotMeasured) else NotMeasured(f"{type(ending).__name__}: {ending}")
    if is_program and not gateway.meter.effort().usage.turns:
        raise NotMeasured(f"No call of the agent's reached its model:\n{tail(log, 8)}")


def _keep_transcript(plan: Plan, build: BuildId, gateway: Gateway) -> None:
    agent = next(agent for agent in plan.run.agents if agent.label == build.agent)
    author = Author(name=agent.label, version=agent.version or "unknown", model_name=agent.model)
    if transcript := gateway.meter.transcript(f"{plan.run.id}/{build}", author):
        transcript.save(plan.folder.build(build).transcript_file)
