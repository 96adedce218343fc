"""The leaderboard in the terminal, as CSV and as one page."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import quote

from rich.console import RenderableType

from pytest_pxbench.leaderboard.board import Board, Row
from pytest_pxbench.leaderboard.tested_score import PARTS
from pytest_pxbench.records.base import write_whole
from pytest_pxbench.records.run_folder import RunFolder
from pytest_pxbench.reports import wording
from pytest_pxbench.reports.spreadsheet import as_csv
from pytest_pxbench.reports.templating import templates
from pytest_pxbench.reports.terminal import table

_IN_THE_TERMINAL = 9


@dataclass(frozen=True)
class Entry:
    value: float | str | None
    shown: str
    runs: Sequence[str] = ()


def entries(row: Row) -> dict[str, Entry]:
    def number(value: float | None, form: str, runs: Sequence[str] = row.pack_runs) -> Entry:
        return Entry(value, "" if value is None else form.format(value), runs)

    def text(value: str) -> Entry:
        return Entry(value, value)

    px, pack = row.px, row.pack
    return {
        "Rank": Entry(row.rank, str(row.rank or "") if row.available else "unavailable"),
        "Agent": text(row.agent),
        "Model": text(row.model),
        "PX composite": Entry(px.composite, wording.figure(px.composite), px.runs) if px else Entry(None, ""),
        "95% interval": text(" to ".join(map(wording.figure, px.interval or ())) if px else ""),
        "Floor": text(wording.floor(px.floor) if px else ""),
        "Scope": text(wording.scope(px.scope, px.intent_checked) if px else ""),
        "Legacy ARscore (proxy)": number(row.legacy_arscore_proxy, "{:.1f}", ()),
        "Tested Score v2": number(row.tested_score_v2, "{:.1f}"),
        "Cost of a PX attempt": number(px.dollars if px else None, "${:.2f}", px.runs if px else ()),
        "Cost of an accepted task": number(pack.dollars_an_accepted_solution, "${:.2f}"),
        "Test pack": number(pack.real_task_pass, "{:.1f}"),
        **{part.replace("_", " ").capitalize(): number(pack.parts.get(part), "{:.0f}") for part in PARTS},
        "Retries an attempt": number(pack.retries_an_attempt, "{:.1f}"),
        "Seconds a call": number(pack.seconds_a_call, "{:.1f}"),
        "Tool failures": number(pack.tool_failure_rate, "{:.0%}"),
    }


def remark(row: Row) -> str:
    return " ".join([*row.notes, *([f"Tested Score v2 lacks: {', '.join(row.lacking)}."] if row.lacking else [])])


def legend(board: Board) -> str:
    ranks = f"Ranked by the {board.ranked_by}; rows that the noise cannot separate share a rank."
    proxy = "Legacy ARscore is a proxy: an opinion of the agent times a benchmark of the model."
    return f"{'Nothing is ranked without a run.' if board.ranked_by == 'nothing' else ranks} {proxy}"


def in_the_terminal(board: Board) -> Iterator[RenderableType]:
    rows = [entries(row) for row in board.rows]
    filled = [name for name in rows[0] if any(row[name].shown for row in rows)]
    first = [name for name in list(rows[0])[:_IN_THE_TERMINAL] if name in filled]
    yield table(first, ([row[name].shown for name in first] for row in rows))
    if rest := [name for name in filled if name not in first]:
        rows = [row for row in rows if any(row[name].shown for name in rest)]
        heads = (f"{row['Agent'].shown}\n{row['Model'].shown}" for row in rows)
        yield table(["", *heads], ([name, *(row[name].shown for row in rows)] for name in rest))
    yield from (f"{row.agent} {row.model}".strip() + f": {remark(row)}" for row in board.rows if remark(row))
    yield legend(board)


def write(board: Board, into: Path) -> None:
    def link(run: str) -> str:
        folder = RunFolder(Path(run))
        target = folder.report if folder.report.exists() else folder.run_file
        return quote(Path(os.path.relpath(target, into)).as_posix())

    rows = [(row, entries(row)) for row in board.rows]
    lines: list[list[object]] = [[*rows[0][1], "Notes", "Runs"]]
    for row, cells in rows:
        runs = dict.fromkeys(run for entry in cells.values() for run in entry.runs)
        lines.append([*(entry.value for entry in cells.values()), remark(row), " ".join(runs)])
    write_whole(into / "leaderboard.csv", as_csv(lines))
    plots = {"PX composite": (1, "Cost of a PX attempt"), "Tested Score v2": (100, "Cost of an accepted task")}
    template = templates(Path(__file__).parent, link=link, remark=remark).get_template("page.html")
    page = template.render(rows=rows, plots=plots, legend=legend(board))
    write_whole(into / "index.html", page.encode())
