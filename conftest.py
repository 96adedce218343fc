"""How a project adds agents and hooks. This checkout uses both: see `make demo-epochs` and reports/history.csv."""

import csv
from pathlib import Path
from typing import Any

from pytest_pxbench import Attempt

SCENARIOS = Path(__file__).with_name("scenarios")


class Replay:
    """Hands in one of a bundled scenario's known answers for each epoch, so that epochs can be tried with no key."""

    def __init__(self, argument: str | None) -> None:
        self.names = (argument or "blind-1,blind-2,blind-3").split(",")

    def work(self, attempt: Attempt) -> int:
        brief = next(path for path in SCENARIOS.glob("*/brief.md") if path.read_text("utf-8").strip() in attempt.brief)
        name = self.names[(attempt.epoch - 1) % len(self.names)]
        return attempt.run("git apply", stdin=(brief.parent / "known-answers" / f"{name}.patch").read_text("utf-8"))


def pytest_pxbench_agents() -> dict[str, type[Replay]]:
    return {"replay": Replay}


def pytest_pxbench_run_scored(summary: Any, folder: Path) -> None:
    """Adds a line for each cell to history.csv, beside the run folders."""
    with (folder.parent / "history.csv").open("a", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows(
            [summary.run, cell.scenario, cell.label, cell.scope, cell.mean] for cell in summary.cells
        )
