"""Write a scenario for your app, boot it, and say what to run next. It overwrites nothing."""

import argparse
from dataclasses import fields
from pathlib import Path

from pytest_pxbench.init.command import start_new_host, start_scenario
from pytest_pxbench.init.options import InitOptions
from pytest_pxbench.init.stacks.registry import STACKS
from pytest_pxbench.text import printable


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("app", metavar="APP", type=Path, nargs="?", default=Path(), help="the app's folder (default: this one)")
    add("--name", help="the scenario goes to scenarios/NAME (default: the app's folder's name)")
    add("--title", help="the feature's title in reports")
    add("--brief", metavar="TEXT", help="the feature request (default: a form to fill in)")
    add("--flows", metavar="A,B", help="what the brief asks for, or none (default: create,rename,delete)")
    add("--stack", type=str.lower, choices=STACKS, help="in place of the one that is recognised")
    add("--setup", metavar="COMMAND", action="append", help="installs, with the network; may be repeated")
    add("--build", metavar="COMMAND", action="append", help="builds, migrates or seeds; may be repeated")
    add("--start", metavar="COMMAND", help="starts the app on $PORT")
    add("--env", metavar="NAME=VALUE", action="append", help="a variable for those commands; may be repeated")
    add("--page", metavar="/PATH", action="append", dest="pages", help="in place of proposed pages; may be repeated")
    add("--sign-in-page", metavar="/PATH", help="where no link leads to it")
    add("--user", help="a test account, which is written to scenario.toml")
    add("--password", help="that account's password")
    add("--sandbox", metavar="NAME", default="auto", help="docker, bubblewrap or none (default: the strongest)")
    mode = parser.add_mutually_exclusive_group().add_argument
    mode("--draft", action="store_true", help="also explore the app, and draft a measurement map and a rubric")
    mode("--no-boot", action="store_true", help="only write the files")
    mode("--new-host", action="store_true", help="write templates for a host that is still to be built")


def run(given: argparse.Namespace) -> int:
    options = InitOptions(**{field.name: getattr(given, field.name) for field in fields(InitOptions)})
    start = start_new_host if given.new_host else start_scenario
    start(options, Path.cwd(), lambda line: print(printable(line), flush=True))
    return 0
