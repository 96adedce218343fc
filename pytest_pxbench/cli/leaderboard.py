"""Set agents side by side, with outside figures and the receipts for each number."""

import argparse
from importlib.resources import files
from itertools import combinations
from pathlib import Path

from pytest_pxbench.cli._output import show_either, tell
from pytest_pxbench.errors import Refusal
from pytest_pxbench.leaderboard import output
from pytest_pxbench.leaderboard.board import make_board
from pytest_pxbench.leaderboard.outside_figures import read_figures
from pytest_pxbench.runs.stored_runs import read_sides, require_comparable


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("folders", metavar="RUN", type=Path, nargs="*")
    add("--figures", metavar="FILE", type=Path, help="a CSV of outside figures")
    add("--template", action="store_true", help="print an empty file of figures")
    add("--out", metavar="DIR", type=Path, default=Path("reports/leaderboard"), help="for the page and the CSV")
    add("--json", action="store_true", help="print the rows as JSON")


def run(given: argparse.Namespace) -> int:
    if given.template:
        print((files("pytest_pxbench.leaderboard") / "figures.csv").read_text("utf-8"), end="")
        return 0
    if given.figures and given.figures.resolve() == (given.out / "leaderboard.csv").resolve():
        raise Refusal(f"{given.figures} would be overwritten. Give another --out.")
    figures, sides = read_figures(given.figures) if given.figures else [], read_sides(given.folders, Path.cwd())
    require_comparable(pair for pair in combinations(sides, 2) if pair[0].cell.scenario == pair[1].cell.scenario)
    board = make_board(sides, figures).storable()
    if not board.rows:
        raise Refusal("There is nothing to show. Give a run, or --figures with a line that names an agent or a model.")
    output.write(board, given.out)
    show_either(given.json, board, output.in_the_terminal(board))
    tell(f"Wrote {given.out / 'index.html'} and {given.out / 'leaderboard.csv'}")
    return 0
