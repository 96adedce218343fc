"""Rebuild a run's summary and report from its records."""

import argparse
import sys
from pathlib import Path

from pytest_pxbench.cli.printing import show
from pytest_pxbench.errors import INCOMPLETE
from pytest_pxbench.records.folder import RunFolder
from pytest_pxbench.reports import terminal
from pytest_pxbench.reports.writing import rebuild
from pytest_pxbench.text import redact


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", metavar="RUN", type=Path)
    parser.add_argument("--json", action="store_true", help="print summary.json in place of the table")


def run(given: argparse.Namespace) -> int:
    folder = RunFolder(given.folder)
    summary, outcome = rebuild(folder)
    if given.json:
        print(redact(summary.model_dump_json(indent=1)))
    else:
        show(terminal.closing(summary))
    print(outcome, file=sys.stderr if given.json else sys.stdout)
    return 0 if summary.complete else INCOMPLETE
