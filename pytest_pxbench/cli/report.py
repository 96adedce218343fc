"""Rebuild a run's summary and report from its records."""

import argparse
from pathlib import Path

from pytest_pxbench.cli._output import show_either, show_rendering
from pytest_pxbench.errors import INCOMPLETE, Refusal
from pytest_pxbench.records.run_folder import RunFolder
from pytest_pxbench.reports import terminal
from pytest_pxbench.reports.fixes import fixes_of
from pytest_pxbench.reports.formats import rebuild
from pytest_pxbench.scoring.audits_and_reviews import builds_of


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", metavar="RUN", type=Path)
    parser.add_argument("--json", action="store_true", help="print summary.json in place of the table")


def run(given: argparse.Namespace) -> int:
    folder = RunFolder(given.folder)
    summary, rendering = rebuild(folder)
    show_either(given.json, summary, terminal.closing(summary, fixes_of(folder.run(), summary), folder.path))
    if rendering.failed:
        raise Refusal(rendering.problem)
    show_rendering(rendering, folder, beside_json=given.json)
    flags = [flag for _, _, build in builds_of(summary) for flag in build.flags]
    return 0 if summary.complete and not any(flag.kind == "missing" for flag in flags) else INCOMPLETE
