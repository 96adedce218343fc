"""Say which agents of these runs really differ."""

import argparse
from itertools import combinations
from pathlib import Path

from pytest_pxbench.cli._output import show_either
from pytest_pxbench.errors import INCOMPLETE, Refusal
from pytest_pxbench.reports import terminal
from pytest_pxbench.runs.stored_runs import read_sides, require_comparable
from pytest_pxbench.scoring.comparison import compare_all
from pytest_pxbench.scoring.sides import differences


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folders", metavar="RUN", type=Path, nargs="+")
    parser.add_argument("--force", action="store_true", help="compare although fingerprints or scopes differ")
    parser.add_argument("--json", action="store_true", help="print the comparisons as JSON")


def run(given: argparse.Namespace) -> int:
    sides = read_sides(given.folders, Path.cwd())
    pairs = [(first, second) for first, second in combinations(sides, 2) if first.cell.scenario == second.cell.scenario]
    if not pairs:
        raise Refusal("No two agents of these runs share a scenario. Give another run of the same scenario.")
    if not given.force:
        require_comparable(pairs)
    comparisons = compare_all(sides)
    if differing := dict.fromkeys(part for pair in pairs for part in differences(*pair)):
        warning = f"Forced: the runs differ in {' and '.join(differing)}."
        comparisons = [each.model_copy(update={"note": f"{warning} {each.note}".strip()}) for each in comparisons]
    show_either(given.json, comparisons, terminal.comparisons(comparisons))
    return INCOMPLETE if any(comparison.gap is None for comparison in comparisons) else 0
