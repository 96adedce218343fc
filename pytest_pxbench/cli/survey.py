"""Explore a whole app in its sandbox, and list what its users would complain of. Options after -- go to pytest."""

import argparse
from pathlib import Path

from pytest_pxbench.init.options import InitOptions
from pytest_pxbench.init.surveying import survey_arguments
from pytest_pxbench.runs.child_run import become_pytest
from pytest_pxbench.runs.plan import unused
from pytest_pxbench.text import printable

_BUDGET = 600


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("app", metavar="APP", type=Path, nargs="?", default=Path(), help="the app's folder (default: this one)")
    add("--scenario", metavar="NAME|PATH", help="says how the app runs (default: its own, or else one is drafted)")
    add("--out", metavar="DIR", type=Path, help="the run folder (default: reports/<run id>)")
    add("--page", metavar="/PATH", action="append", default=[], help="survey only this screen; may be repeated")
    add("--time-budget", metavar="SECONDS", type=_seconds, default=_BUDGET, help=f"then no section begins ({_BUDGET})")
    add("--user", help="a test account, where none can be found or made")
    add("--password", help="that account's password")
    add("--env", metavar="NAME=VALUE", action="append", help="a variable for the app; may be repeated")
    add("--sandbox", metavar="NAME", default="auto", help="docker, bubblewrap or none (default: the strongest)")


def _seconds(text: str) -> int:
    if not text.isdecimal() or not 1 <= int(text) <= 604_800:
        raise argparse.ArgumentTypeError(f"{text!r} is no number of seconds from 1 to 604800")
    return int(text)


def run(given: argparse.Namespace) -> int:
    options = InitOptions(app=given.app, user=given.user, password=given.password, env=given.env, sandbox=given.sandbox)
    out = [f"--pxbench-out={unused(given.out)}"] if given.out else []
    arguments = survey_arguments(
        options, given.scenario, given.page, Path.cwd(), lambda line: print(printable(line), flush=True)
    )
    become_pytest([*arguments, *out, f"--pxbench-time-budget={given.time_budget}", *given.passed_on])
