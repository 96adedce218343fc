"""Join the shards of a run, and hold the whole to its gates."""

import argparse
from pathlib import Path

from pytest_pxbench.cli._output import show_either, show_rendering
from pytest_pxbench.errors import INCOMPLETE
from pytest_pxbench.records.run_folder import RunFolder
from pytest_pxbench.reports import terminal
from pytest_pxbench.reports.fixes import fixes_of
from pytest_pxbench.reports.formats import rebuild
from pytest_pxbench.runs.plan import unused
from pytest_pxbench.runs.shards import merge


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folders", metavar="SHARD", type=Path, nargs="+")
    parser.add_argument("--out", metavar="DIR", type=Path, required=True, help="a new folder for the whole run")
    parser.add_argument("--json", action="store_true", help="print summary.json in place of the table")


def run(given: argparse.Namespace) -> int:
    target = RunFolder(unused(given.out))
    merge([RunFolder(path) for path in given.folders], target)
    summary, rendering = rebuild(target)
    show_either(given.json, summary, terminal.closing(summary, fixes_of(target.run(), summary), target.path))
    show_rendering(rendering, target, beside_json=given.json)
    return int(not summary.all_gates_hold) if summary.complete else INCOMPLETE
