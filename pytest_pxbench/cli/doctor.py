"""Say what works on this machine, and how to get the rest."""

import argparse
import json
import shutil
from collections.abc import Iterator
from dataclasses import asdict, dataclass
from pathlib import Path

from pytest_pxbench.agents.definitions import Definition, read_definitions
from pytest_pxbench.agents.installed import InstalledAgent
from pytest_pxbench.agents.programs.registry import PROGRAMS
from pytest_pxbench.browser.launch import own_browser
from pytest_pxbench.errors import Refusal
from pytest_pxbench.providers.registry import PROVIDERS
from pytest_pxbench.reports.allure.html import ALLURE_VERSION, allure_program
from pytest_pxbench.sandbox.bubblewrap import Bubblewrap
from pytest_pxbench.sandbox.docker.containers import Docker
from pytest_pxbench.sandbox.protocol import Sandbox
from pytest_pxbench.sandbox.registry import built_in
from pytest_pxbench.sandbox.unconfined import Unconfined

_NEEDED = ("git", "Chromium")


@dataclass(frozen=True)
class _Check:
    name: str
    works: bool
    detail: str


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print the checks as JSON")


def run(given: argparse.Namespace) -> int:
    checks = list(_checks())
    if given.json:
        print(json.dumps([asdict(check) for check in checks], indent=1))
    else:
        for check in checks:
            print(f"{'yes' if check.works else 'no':4}{check.name:20}{check.detail}")
    return int(any(not check.works for check in checks if check.name in _NEEDED))


def _checks() -> Iterator[_Check]:
    for name, fix in (("git", "Install git."), ("npm", "Install Node.js 20.19 or later.")):
        yield _Check(name, bool(path := shutil.which(name)), path or fix)
    try:
        with own_browser() as browser:
            yield _Check("Chromium", True, browser.version)
    except Refusal as refusal:
        yield _Check("Chromium", False, str(refusal))
    yield _Check("Allure", bool(allure_program()), ALLURE_VERSION if allure_program() else "Run: pxbench setup")
    working: list[Sandbox] = []
    sandboxes: list[Docker | Bubblewrap | Unconfined] = [*built_in(), Unconfined()]
    for sandbox in sandboxes:
        reason = sandbox.unavailable()
        working += [] if reason else [sandbox]
        yield _Check(f"sandbox {sandbox.name}", not reason, reason or sandbox.cannot_enforce)
    for provider in PROVIDERS.values():
        detail = "A key is set. It was not tried." if provider.key else f"Set {provider.key_variables[0]}."
        yield _Check(provider.name, bool(provider.key), detail)
    defined, pyproject = read_definitions(Path.cwd())
    for name in dict.fromkeys([*PROGRAMS, *defined]):
        try:
            agent = InstalledAgent(name, None, defined.get(name, Definition()), pyproject)
            agent.check(None)
        except Refusal as refusal:
            yield _Check(name, False, str(refusal))
        else:
            state = "Installed" if working and agent.is_installed(working[0], None) else "Installed on first use"
            yield _Check(name, True, ", ".join(filter(None, [state, agent.version, agent.model])))
