"""Running a drafted scenario's host as a run would: frozen, installed and compiled in a sandbox."""

import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass
from pathlib import Path

from playwright.sync_api import Browser

from pytest_pxbench.browser.launch import own_browser
from pytest_pxbench.browser.stage import Stage
from pytest_pxbench.builds.fetching import fetch_host
from pytest_pxbench.builds.host import Host
from pytest_pxbench.builds.installing import install
from pytest_pxbench.builds.sources import Sources
from pytest_pxbench.builds.vault import Vault
from pytest_pxbench.errors import Refusal
from pytest_pxbench.running.scratch import Scratch
from pytest_pxbench.sandbox.base import Sandbox
from pytest_pxbench.sandbox.bubblewrap import Bubblewrap
from pytest_pxbench.sandbox.choice import Tracked, choose
from pytest_pxbench.sandbox.docker.containers import Docker
from pytest_pxbench.scenario.loading import Scenario


@dataclass(frozen=True)
class Bench:
    tree: str
    vault: Vault
    sandbox: Sandbox
    browser: Browser
    scratch: Path

    def stage(self, scenario: Scenario) -> Stage:
        settings, folder = scenario.settings.host, Path(tempfile.mkdtemp(dir=self.scratch))
        installed = install(self.tree, self.vault, settings, self.sandbox)
        host = Host(self.tree, self.vault, settings, self.sandbox, installed)
        return Stage(self.browser, host.compile(self.tree, folder, folder / "log", installed), scenario)


@contextmanager
def open_bench(scenario: Scenario, sandbox_name: str, cwd: Path) -> Iterator[Bench]:
    known: list[Sandbox] = [Docker(), Bubblewrap(hidden=[Path(__file__).parents[1], cwd, scenario.folder])]
    with ExitStack() as stack:
        scratch = Scratch()
        stack.callback(scratch.remove)
        # Only the user's own app runs, as with the agent `nop`.
        sandbox = stack.enter_context(closing(Tracked(choose(sandbox_name, known, only_trusted_work=True))))
        vault = Vault(scratch.path / "objects")
        sources = Sources(scenario, vault, scratch.path)
        commit = fetch_host(scenario) if scenario.clone else None
        tree = sources.from_commit(commit) if commit else sources.from_folder(scenario.host_folder)
        if not vault.files(tree):
            raise Refusal(f"{scenario.host_folder} holds no files that git would keep. Check its .gitignore.")
        yield Bench(tree, vault, sandbox, stack.enter_context(own_browser()), scratch.path)
