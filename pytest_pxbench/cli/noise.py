"""Measure how much scores move by chance, and save the floor for later runs. Options after -- go to pytest."""

import argparse
from datetime import UTC, datetime
from pathlib import Path

from pytest_pxbench.cli._output import show, show_json
from pytest_pxbench.errors import Refusal
from pytest_pxbench.records.noise import FULL_STUDY
from pytest_pxbench.records.project_store import Store
from pytest_pxbench.reports.noise import describe
from pytest_pxbench.runs.noise_study import run_studies
from pytest_pxbench.runs.stored_runs import read_sides, require_comparable
from pytest_pxbench.scoring.noise import analyse
from pytest_pxbench.scoring.sides import Side
from pytest_pxbench.scoring.statistics import MOST_EPOCHS


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("folders", metavar="RUN", type=Path, nargs="*", help="analyse these, and run nothing")
    add("--agent", metavar="SPEC", help="run both studies of this agent")
    add("--scenario", metavar="NAME|PATH")
    add("--runs", metavar="N", type=int, default=FULL_STUDY, help="whole runs (default: 10)")
    add("--rescorings", metavar="N", type=int, default=FULL_STUDY, help="scorings of one build (default: 10)")
    add("--gap", metavar="X", type=float, default=0.05, help="the gap that matters (default: 0.05)")
    add("--out", metavar="DIR", type=Path, help="for the runs; one that holds some is continued")
    add("--json", action="store_true", help="print the analyses as JSON")


def run(given: argparse.Namespace) -> int:
    if bool(given.folders) == bool(given.agent):
        raise Refusal("Give either run folders to analyse, or --agent=SPEC to run the studies.")
    if not (0.0001 <= given.gap <= 1 and 2 <= given.runs <= MOST_EPOCHS and 1 <= given.rescorings <= MOST_EPOCHS):
        raise Refusal(f"Give a --gap from 0.0001 to 1, 2 to {MOST_EPOCHS} --runs, and 1 to {MOST_EPOCHS} --rescorings.")
    out = given.out or Path("reports") / f"noise-{datetime.now(UTC):%Y%m%d-%H%M%S}"
    folders = given.folders or run_studies(
        given.agent, given.scenario, given.runs, given.rescorings, out, given.passed_on
    )
    cells: dict[tuple[str, str], list[Side]] = {}
    for side in read_sides(folders, Path.cwd()):
        cells.setdefault((side.cell.scenario, side.cell.agent), []).append(side)
    require_comparable((sides[0], other) for sides in cells.values() for other in sides[1:])
    analyses, store = [analyse(sides, given.gap) for sides in cells.values()], Store(Path())
    for analysis in analyses:
        store.keep(analysis.study)
        if not given.json:
            show([*describe(analysis), f"Saved for later runs: {store.study_file(analysis.study)}"])
    if given.json:
        show_json(analyses)
    return int(any(analysis.defects for analysis in analyses))
