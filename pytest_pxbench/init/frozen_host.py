"""Running a drafted scenario's host as a run would: frozen, installed and compiled in a sandbox."""

import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass
from pathlib import Path

from playwright.sync_api import Browser

from pytest_pxbench.browser.launch import own_browser
from pytest_pxbench.browser.tab_factory import TabFactory
from pytest_pxbench.builds.frozen_trees import TreeStore
from pytest_pxbench.builds.host import Host
from pytest_pxbench.builds.source_reader import SourceReader
from pytest_pxbench.runs.scratch import Scratch
from pytest_pxbench.sandbox.protocol import Sandbox
from pytest_pxbench.sandbox.registry import built_in, choose
from pytest_pxbench.sandbox.stoppable import StoppableSandbox
from pytest_pxbench.scenario.loader import Scenario


@dataclass(frozen=True)
class FrozenHost:
    tree: str
    tree_store: TreeStore
    sandbox: Sandbox
    browser: Browser
    scratch: Path

    def tab_factory(self, scenario: Scenario) -> TabFactory:
        host = Host(self.tree, self.tree_store, scenario.settings.host, self.sandbox)
        folder = Path(tempfile.mkdtemp(dir=self.scratch))
        return TabFactory(self.browser, host.compile(self.tree, folder, folder / "log", host.installed), scenario)


@contextmanager
def open_host(scenario: Scenario, sandbox_name: str, cwd: Path) -> Iterator[FrozenHost]:
    with ExitStack() as stack:
        scratch = Scratch()
        stack.callback(scratch.remove)
        # Only the user's own app runs, as with the agent `nop`.
        chosen = choose(sandbox_name, built_in(cwd, scenario.folder), only_trusted_work=True)
        sandbox = stack.enter_context(closing(StoppableSandbox(chosen)))
        tree_store = TreeStore(scratch.path / "objects")
        tree = SourceReader(scenario, tree_store, scratch.path).host()
        yield FrozenHost(tree, tree_store, sandbox, stack.enter_context(own_browser()), scratch.path)
