"""One attempt of an agent: its workspace, its gateway, the leak check, and the frozen result."""

import shutil
from dataclasses import dataclass
from typing import Literal

from pytest_pxbench.agents.base import Agent, Attempt, OutOfTime, Watch
from pytest_pxbench.agents.defined import Defined
from pytest_pxbench.builds.host import Host
from pytest_pxbench.builds.leaks import check_for_leaks
from pytest_pxbench.errors import NotMeasured, OverBudget
from pytest_pxbench.gateway.server import Gateway
from pytest_pxbench.records.runs import BuildId, Frozen
from pytest_pxbench.records.transcript import Author
from pytest_pxbench.running.planning import Plan
from pytest_pxbench.running.scratch import place, require_room
from pytest_pxbench.sandbox import registries
from pytest_pxbench.sandbox.base import Job, Sandbox
from pytest_pxbench.sandbox.choice import require_undisturbed
from pytest_pxbench.text import tail


@dataclass
class _Overseer(Watch):
    plan: Plan
    build: BuildId
    sandbox: Sandbox
    gateway: Gateway

    def before(self, job: Job) -> None:
        record = self.plan.folder.build(self.build).leaks_file
        if record.exists():
            return
        found = check_for_leaks(self.sandbox, job, self.plan.scenarios[self.build.scenario], self.plan.folder.path)
        found.save(record)
        if found.holds_key:
            places = "; ".join(leak.detail for leak in found.leaks if leak.kind == "key")
            raise NotMeasured(f"The agent was not started, since it could read a key: {places}. Take it out.")

    def waited(self) -> float:
        return self.gateway.meter.waited

    def check(self) -> None:
        if self.gateway.halt:
            raise self.gateway.halt


def attempt(plan: Plan, agent: Agent | Defined, build: BuildId, host: Host, sandbox: Sandbox) -> Frozen:
    """Raises NotMeasured where the agent had no fair chance."""
    folder, scenario = plan.folder.build(build), plan.scenarios[build.scenario]
    workspace = place(plan.scratch, build.scenario, build) / "workspace"
    added = agent.workspace_files if isinstance(agent, Defined) else {}
    host.lay_out(workspace, added)
    for earlier in (folder.agent_log, folder.leaks_file, folder.transcript_file):
        earlier.unlink(missing_ok=True)
    status: int | None = None
    stopped_by: Literal["timeout", "budget"] | None = None
    gateway = Gateway(plan.folder, plan.run.budget, scenario.settings.network)
    overseer = _Overseer(plan, build, sandbox, gateway)
    template = Job(
        command="",
        workspace=workspace,
        log=folder.agent_log,
        env=host.settings.env | gateway.model_variables | gateway.proxy_variables,
        dependencies=host.installed.dependencies,
        readable=registries.certificates() if scenario.settings.network.allow else (),
        reachable=[gateway.port],
        image=host.settings.image,
    )
    try:
        with gateway:
            chance = Attempt(scenario.brief, build.epoch, sandbox, template, plan.run.timeout, overseer)
            if isinstance(agent, Defined):
                ended = agent.work(chance, sandbox, host.settings.image, scenario.settings.network.web_search)
            else:
                ended = agent.work(chance)
        overseer.check()
        status = ended
    except OutOfTime:
        stopped_by = "timeout"
    except OverBudget:
        stopped_by = "budget"
    finally:
        _keep_transcript(plan, build, gateway)
    require_undisturbed(sandbox)
    require_room(plan.scratch)
    if gateway.last_fault and not stopped_by:
        raise NotMeasured(f"The agent gave up after {gateway.last_fault} Resume the run to try again.")
    try:
        tree = host.freeze(workspace, added)
    except NotMeasured as error:
        raise NotMeasured(f"The build cannot be frozen: {error}") from None
    shutil.rmtree(workspace, ignore_errors=True)
    # A program that never got going did not earn a zero.
    if tree == host.tree and stopped_by == "budget":
        overseer.check()
    if tree == host.tree and status:
        raise NotMeasured(f"The agent exited with status {status} and changed nothing:\n{tail(folder.agent_log, 8)}")
    effort = gateway.meter.effort()
    if isinstance(agent, Defined) and agent.needs_a_model and not effort.usage.turns:
        raise NotMeasured(f"No call of the agent's reached its model:\n{tail(folder.agent_log, 8)}")
    return Frozen(
        own_work=False,
        exit_status=status,
        seconds=round(chance.seconds, 1),
        tree=tree,
        changed=tuple(host.vault.changed(host.tree, tree)),
        stopped_by=stopped_by,
        effort=effort,
    )


def _keep_transcript(plan: Plan, build: BuildId, gateway: Gateway) -> None:
    agent = next(agent for agent in plan.run.agents if agent.label == build.agent)
    author = Author(name=agent.label, version=agent.version or "unknown", model_name=agent.model)
    if transcript := gateway.meter.transcript(f"{plan.run.id}/{build}", author):
        transcript.save(plan.folder.build(build).transcript_file)
