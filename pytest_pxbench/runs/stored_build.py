"""Making a stored run's build, or another tree of its app, ready to boot again."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from pytest_pxbench.builds.app import Launcher
from pytest_pxbench.builds.frozen_trees import TreeStore
from pytest_pxbench.builds.git import GitError
from pytest_pxbench.builds.host import Host, manifests
from pytest_pxbench.builds.packages import install
from pytest_pxbench.builds.recording import Recording
from pytest_pxbench.errors import Refusal
from pytest_pxbench.records.run_folder import RunFolder
from pytest_pxbench.records.runs import BuildId, ScenarioPlan
from pytest_pxbench.sandbox.protocol import Sandbox
from pytest_pxbench.scenario.loader import Scenario, load_scenario


def scenario_of(plan: ScenarioPlan, cwd: Path) -> Scenario:
    try:
        return load_scenario(plan.source, cwd, briefed=False)
    except Refusal as refusal:
        raise Refusal(
            f"This build starts by its scenario, {plan.source}, which cannot be read from {cwd}. "
            f"Run pxbench in the folder where the run was made.\n{refusal}"
        ) from None


@dataclass(frozen=True)
class StoredBuild:
    folder: RunFolder
    id: BuildId
    plan: ScenarioPlan
    scratch: Path

    @property
    def host(self) -> str:
        return self.plan.fingerprint.host

    @cached_property
    def tree_store(self) -> TreeStore:
        tree_store = TreeStore(self.scratch / "objects")
        try:
            tree_store.unpack((pack := self.folder.host_pack(self.id.scenario)).read_bytes())
        except (OSError, GitError):
            raise Refusal(f"{pack} is missing or damaged. Restore the whole run folder.") from None
        return tree_store

    @cached_property
    def tree(self) -> str:
        return self.tree_store.apply(self.host, self.folder.build(self.id).patch.read_bytes())

    def compile(self, scenario: Scenario, sandbox: Sandbox, other: str | None = None) -> Launcher:
        """The build, or else that tree, which is the user's own."""
        tree, frozen, settings = other or self.tree, self.folder.build(self.id).frozen(), scenario.settings.host
        own_work = bool(other or (frozen and frozen.own_work))
        # An agent's own package list would run code with the network on.
        packages = tree if own_work and manifests(tuple(self.tree_store.changed(self.host, tree))) else self.host
        installed = install(packages, self.tree_store, settings, sandbox)
        host = Host(self.host, self.tree_store, settings, sandbox, Recording.of(scenario.host_folder))
        return host.compile(tree, self.scratch / tree, self.scratch / "log", installed, own_work=bool(other))
