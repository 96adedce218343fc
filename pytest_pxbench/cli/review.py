"""List what needs a person, or record a decision."""

import argparse
from pathlib import Path
from typing import get_args

from pytest_pxbench.builds.git import ask
from pytest_pxbench.calibration.reviews import Decision, decide, find_build, save_known_answer
from pytest_pxbench.cli._output import show_either, show_rendering
from pytest_pxbench.errors import Refusal
from pytest_pxbench.records.audits import Cause
from pytest_pxbench.records.run_folder import RunFolder
from pytest_pxbench.reports import calibration
from pytest_pxbench.reports.formats import rebuild
from pytest_pxbench.runs.summary import read_summary
from pytest_pxbench.scenario.loader import load_scenario
from pytest_pxbench.scoring.audits_and_reviews import queue


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", metavar="RUN", type=Path)
    parser.add_argument("--build", metavar="SCENARIO/AGENT/eN", help="or as much of that as tells it from the rest")
    parser.add_argument("--item", metavar="PACK/NAME")
    parser.add_argument("--score", metavar="X", help="from 0 to 1, not_attempted or uphold")
    parser.add_argument("--reason")
    parser.add_argument("--cause", choices=get_args(Cause))
    parser.add_argument("--author", help="default: git's user.name")
    parser.add_argument("--save-as", metavar="NAME", help="keep the reviewed build as a known answer")
    parser.add_argument("--json", action="store_true", help="print the queue as JSON")


def run(given: argparse.Namespace) -> int:
    folder, cwd = RunFolder(given.folder), Path.cwd()
    summary, lines, rendering = read_summary(folder), [], None
    if given.item or given.score or given.reason:
        author = given.author or ask(cwd, "config", "user.name")
        decision = Decision(given.item or "", given.score or "", author, given.reason, given.cause)
        review = decide(folder, *find_build(summary, given.build), decision)
        summary, rendering = rebuild(folder)
        lines.append(f"Recorded for {review.build}, {review.item}.")
    if given.save_as:
        plan = folder.run().scenario(find_build(summary, given.build)[0].partition("/")[0])
        scenario = load_scenario(plan.source, cwd)
        if "_bundled" in scenario.folder.parts:
            raise Refusal(f"{plan.name} lies in the installed package. Copy it to ./scenarios, and save it there.")
        lines.append(f"Saved: {save_known_answer(folder, summary, given.build, given.save_as, scenario.folder)}")
    show_either(given.json, queue(summary), lines or calibration.questions(queue(summary)))
    if rendering:
        show_rendering(rendering, folder, beside_json=given.json)
    return 0
