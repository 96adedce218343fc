"""Score a scenario's known answers, and hold them against their labels. Options after -- go to pytest."""

import argparse
from datetime import UTC, datetime
from pathlib import Path

from pytest_pxbench.calibration.known_answer_matrix import MISSES, Matrix, rows
from pytest_pxbench.cli._output import show_either
from pytest_pxbench.errors import INCOMPLETE, Refusal, suggest
from pytest_pxbench.judging.panel import plan_judges
from pytest_pxbench.records.run_folder import RunFolder
from pytest_pxbench.reports import calibration
from pytest_pxbench.runs.child_run import UNCHECKED, run_pytest
from pytest_pxbench.runs.summary import read_summary
from pytest_pxbench.scenario.known_answers import read_labels
from pytest_pxbench.scenario.loader import Scenario, ScenarioFinder


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("scenarios", metavar="SCENARIO", nargs="*", help="default: as for a run")
    parser.add_argument("--judge", metavar="MODEL", action="append", default=[], help="as --pxbench-judge")
    parser.add_argument("--out", metavar="DIR", type=Path, help="for the runs; one that holds some is continued")
    parser.add_argument("--json", action="store_true", help="print the matrices as JSON")


def run(given: argparse.Namespace) -> int:
    scenarios = ScenarioFinder().load_all(given.scenarios, Path.cwd())
    out = given.out or Path("reports") / f"calibration-{datetime.now(UTC):%Y%m%d-%H%M%S}"
    judges = [judge.model for judge in plan_judges(given.judge)]
    matrices = [_matrix(scenario, judges, out / scenario.name, given.passed_on) for scenario in scenarios]
    show_either(given.json, matrices, (part for matrix in matrices for part in calibration.matrix(matrix)))
    results = {row.result for matrix in matrices for row in matrix.rows}
    return INCOMPLETE if "not measured" in results else int(not results.isdisjoint(MISSES))


def _matrix(scenario: Scenario, judges: list[str], out: Path, passed_on: list[str]) -> Matrix:
    labels, ids = read_labels(scenario.folder), [item.id for item in scenario.items]
    if not labels.names:
        raise Refusal(f"{scenario.folder} has no known answers. Add known-answers/labels.toml and its patches.")
    covered = [flaw.item for flaw in labels.flaws.values()]
    for item in (*covered, *(item for graded in labels.graded.values() for item in graded.scores)):
        if item not in ids:
            raise Refusal(f"A label of {scenario.name} names {item!r}, which is no item. {suggest(item, ids)}")
    tried = [
        name for name in labels.names if judges or name not in labels.flaws or labels.flaws[name].seen_by == "script"
    ]
    starting = [f"--pxbench-agent={agent}" for agent in ("reference", *(f"reference:{name}" for name in tried))]
    starting += [f"--pxbench-judge={judge}" for judge in judges or ["none"]]
    run_pytest(out, [*starting, f"--pxbench-scenario={scenario.source}", *UNCHECKED], passed_on)
    builds = {cell.agent.removeprefix("reference:"): cell.builds[0] for cell in read_summary(RunFolder(out)).cells}
    uncovered = tuple(item for item in ids if item not in covered)
    return Matrix(scenario=scenario.name, rows=tuple(rows(scenario.items, labels, builds)), uncovered=uncovered)
