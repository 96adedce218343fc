"""Say what works on this machine, and how to get the rest."""

import argparse
import json
import shutil
from collections.abc import Iterator
from dataclasses import asdict, dataclass
from itertools import chain
from pathlib import Path

from pytest_pxbench.agents.definitions import Definition, read_definitions
from pytest_pxbench.agents.installed import InstalledAgent
from pytest_pxbench.agents.programs.registry import PROGRAMS
from pytest_pxbench.agents.registry import make_agent
from pytest_pxbench.browser.launch import own_browser
from pytest_pxbench.errors import NotMeasured, Refusal
from pytest_pxbench.judging.connection_check import try_judge
from pytest_pxbench.judging.panel import plan_judges
from pytest_pxbench.providers.registry import PROVIDERS
from pytest_pxbench.records.cases import Usage
from pytest_pxbench.reports.allure.html import ALLURE_VERSION, allure_program
from pytest_pxbench.runs.live_check import try_agent
from pytest_pxbench.sandbox.bubblewrap import Bubblewrap
from pytest_pxbench.sandbox.docker.containers import Docker
from pytest_pxbench.sandbox.protocol import Sandbox
from pytest_pxbench.sandbox.registry import built_in, choose
from pytest_pxbench.sandbox.unconfined import Unconfined
from pytest_pxbench.text import counted

_NEEDED, _TRIED = ("git", "Chromium"), ("judge ", "agent ")


@dataclass(frozen=True)
class _Check:
    name: str
    works: bool
    detail: str


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print the checks as JSON")
    parser.add_argument(
        "--live", action="store_true", help="also spend a few cents to try each judge, and each agent that is named"
    )
    parser.add_argument("--judge", action="append", default=[], metavar="MODEL", help="in place of the default panel")
    parser.add_argument("--agent", action="append", default=[], metavar="SPEC", help="an agent to try, as in a run")
    parser.add_argument("--sandbox", default="auto", help="where the agents are tried")


def run(given: argparse.Namespace) -> int:
    if not given.live and (given.judge or given.agent):
        raise Refusal("--judge and --agent say what to try with real calls. Add --live, which spends a few cents.")
    live = _live_checks(given) if given.live else iter(())
    checks = []
    for check in chain(_checks(given.live), live):
        checks.append(check)
        if not given.json:
            print(f"{'yes' if check.works else 'no':4}{check.name:19} {check.detail}", flush=True)
    if given.json:
        print(json.dumps([asdict(check) for check in checks], indent=1))
    return int(any(not check.works for check in checks if check.name in _NEEDED or check.name.startswith(_TRIED)))


def _live_checks(given: argparse.Namespace) -> Iterator[_Check]:
    """What is misspelt is refused before the first call."""
    agents = {spec: make_agent(spec, {}, Path.cwd()) for spec in given.agent}
    if other := next((spec for spec, agent in agents.items() if not isinstance(agent, InstalledAgent)), None):
        raise Refusal(f"{other} is no program, and no agent of pyproject.toml. Only those can be tried.")
    sandbox = choose(given.sandbox, built_in()) if agents else None
    if not (judges := plan_judges(given.judge)) and not agents:
        raise Refusal("There is nothing to try. Set a provider's key, or give --judge or --agent.")
    judged = (_judge(judge.model) for judge in judges)
    worked = (_agent(spec, a, sandbox) for spec, a in agents.items() if sandbox and isinstance(a, InstalledAgent))
    return chain(judged, worked)


def _judge(model: str) -> _Check:
    try:
        trial = try_judge(model)
    except NotMeasured as error:
        return _Check(f"judge {model}", False, str(error))
    sight = "took a picture" if trial.vision else "takes no pictures, so it would judge from text"
    detail = f"It called a tool, and {sight}." if trial.calls_tools else "It called no tool when it was asked to."
    return _Check(f"judge {model}", trial.calls_tools, f"{detail} {_spent(trial.usage)}")


def _agent(spec: str, agent: InstalledAgent, sandbox: Sandbox) -> _Check:
    try:
        problem, usage = try_agent(agent, sandbox)
    except (Refusal, NotMeasured) as error:
        return _Check(f"agent {spec}", False, str(error))
    return _Check(f"agent {spec}", not problem, f"{problem or 'It edited a file.'} {_spent(usage)}")


def _spent(usage: Usage) -> str:
    cost = "at an unknown price" if usage.dollars is None else f"${usage.dollars:.3f}"
    return f"({counted(usage.turns, 'call')}, {cost})"


def _checks(is_live: bool) -> Iterator[_Check]:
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
    untried = "" if is_live else " --live tries it."
    for provider in PROVIDERS.values():
        detail = f"A key is set.{untried}" if provider.key else f"Set {provider.key_variables[0]}."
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
