"""List what there is to fix in a run: each finding with its steps, its line of code and its replay."""

import argparse
from pathlib import Path

from pytest_pxbench.cli._output import show_either
from pytest_pxbench.errors import INCOMPLETE
from pytest_pxbench.replay.lookup import fixes_in, runs_in
from pytest_pxbench.reports import terminal


def add_arguments(parser: argparse.ArgumentParser) -> None:
    latest = "default: the latest in reports"
    parser.add_argument("place", metavar="RUN", type=Path, nargs="?", default=Path("reports"), help=latest)
    parser.add_argument("--json", action="store_true", help="print findings.json, for a coding agent")


def run(given: argparse.Namespace) -> int:
    folder = runs_in(given.place)[0]
    fixes = fixes_in(folder)
    show_either(given.json, fixes, terminal.all_findings(fixes, folder.path))
    return 0 if fixes.complete else INCOMPLETE
