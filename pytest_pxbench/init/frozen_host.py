"""Running a drafted scenario's host as a run would: frozen, installed and compiled in a sandbox."""

import shutil
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass
from pathlib import Path

from playwright.sync_api import Browser

from pytest_pxbench.browser.launch import own_browser
from pytest_pxbench.browser.tab_factory import TabFactory
from pytest_pxbench.builds.app import Launcher
from pytest_pxbench.builds.frozen_trees import TreeStore
from pytest_pxbench.builds.host import Host
from pytest_pxbench.builds.recording import Recording
from pytest_pxbench.builds.source_reader import SourceReader
from pytest_pxbench.errors import Refusal
from pytest_pxbench.runs.scratch import Scratch
from pytest_pxbench.sandbox.programs import MissingProgram, find, release_for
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

    def has(self, program: str, versions: str) -> bool:
        try:
            return bool(release_for(program, versions) if self.sandbox.name == "docker" else find(program, versions))
        except MissingProgram:
            return False

    def compile(self, scenario: Scenario) -> TabFactory:
        """It takes the place of the one that was compiled before."""
        if self.sandbox.name == "none" and scenario.settings.host.fixed_ports:
            raise Refusal("The app needs a server on a fixed port, and so a sandbox. Install bubblewrap or Docker.")
        shutil.rmtree(folder := self.scratch / "host", ignore_errors=True)
        folder.mkdir()
        launcher = self._host(scenario).compile_once_a_day(folder, folder / "log")
        return TabFactory(self.browser, launcher, scenario, records=True)

    def seed(self, scenario: Scenario, launcher: Launcher, command: str, what: str) -> None:
        """Raises NotMeasured if the command fails, and then leaves the data as it was."""
        files, before = launcher.compiled.files, self.scratch / "before"
        shutil.copytree(files, before, symlinks=True)
        (log := self.scratch / "seed.log").unlink(missing_ok=True)
        try:
            self._host(scenario).seed(launcher.compiled, command, log, what)
        except BaseException:
            shutil.rmtree(files)
            before.rename(files)
            raise
        shutil.rmtree(before)

    def _host(self, scenario: Scenario) -> Host:
        recording = Recording.of(scenario.host_folder)
        return Host(self.tree, self.tree_store, scenario.settings.host, self.sandbox, recording)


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
