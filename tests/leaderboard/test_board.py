"""Every figure and run here is made up."""

import csv
import json
import re

import pytest

from pytest_pxbench.browser.launch import own_browser
from pytest_pxbench.leaderboard.board import make_board
from pytest_pxbench.leaderboard.outside_figures import read_figures
from pytest_pxbench.leaderboard.tested_score import PARTS, V2
from pytest_pxbench.records.attempts import Effort
from pytest_pxbench.records.cases import Case, State, Usage
from pytest_pxbench.records.run_folder import RunFolder
from pytest_pxbench.records.runs import Frozen
from pytest_pxbench.runs.stored_runs import read_sides
from tests.leaderboard.test_figures import HEADER
from tests.support.project import CHECKOUT
from tests.support.records import ITEM, planned, stored

FIGURES = ",m,swe_bench,80,official,,\n,m,terminal_bench,60,third_party,,\n,,availability,100,official,,\n"


def board(project, figures, *runs):
    return make_board(read_sides(runs, project.path), read_figures(project.write("f.csv", HEADER + figures)))


@pytest.fixture
def tasks(project):
    """The manual's example: eight attempts, of which six pass."""
    items = [ITEM.model_copy(update={"id": f"test-pack/{name}"}) for name in ("passes", "is_maintainable")]
    run, folder = planned(["a"], 2, list(PARTS)[:4], items, name="tasks"), RunFolder(project.path / "tasks")
    run = run.model_copy(
        update={"scenarios": tuple(each.model_copy(update={"task": each.name}) for each in run.scenarios)}
    )
    run.save(folder.run_file)
    effort = Effort(usage=Usage(turns=3, input_tokens=150_000, dollars=0.375), models=["m"], model_seconds=9)
    for case_id in run.case_ids():
        failed = case_id.build.epoch == 2 and case_id.build.scenario in ("terminal", "refactor")
        score = float(not failed) if case_id.item.endswith("passes") else 0.75
        Case(state=State.SCORED, score=score, found="Noted.", evidence=[folder.store(b"ok", ".txt")]).save(
            folder.case_file(case_id)
        )
        files = folder.build(case_id.build)
        Frozen(own_work=False, exit_status=0, seconds=225, tree="t", changed=(), effort=effort).save(files.frozen_file)
        files.agent_log.touch()
        files.transcript_file.touch()
    return folder.path


def test_the_legacy_score_needs_no_run(project):
    project.write(
        "f.csv", HEADER + "Some agent,,architecture,86,third_party,,\n,Some model,swe_bench,93.9%,official,,\n"
    )
    assert re.search(
        r"Legacy ARscore \(proxy\).*Some agent +Some model +80\.8\n",
        project.command("leaderboard", "--figures=f.csv").output,
        re.DOTALL,
    )


def test_the_template_holds_no_figure(project):
    assert read_figures(project.write("f.csv", project.command("leaderboard", "--template").stdout)) == []


def test_the_manuals_worked_example(project, tasks):
    (row,) = board(project, FIGURES, tasks).rows
    manual = (CHECKOUT / "docs/test-pack.md").read_text()
    ours = row.pack.parts | {"real_task_pass": row.pack.real_task_pass, "cost_efficiency": row.pack.cost_efficiency}
    ours |= {figure.metric: figure.value for figure in row.figures}
    for name, weight in (*PARTS.items(), *V2.items()):
        assert f"| `{name}` | {weight:.2f} | {ours[name]:g} |" in manual
    assert f"The example scores **{row.tested_score_v2:.1f}**" in manual


@pytest.mark.parametrize(
    ("receipt", "file", "edit"),
    [
        ("logs", "builds/feature/a/e1/agent.log", None),
        ("prompts", "builds/feature/a/e1/transcript.json", None),
        ("pass/fail output", "evidence/*", None),
        ("runtime", "builds/feature/a/e1/frozen.json", ("225.0", "0")),
        ("token cost", "builds/feature/a/e1/frozen.json", ("0.375", "null")),
        ("reviewer notes", "builds/feature/a/e1/cases/*/is_maintainable/*", ("Noted.", "")),
    ],
)
def test_without_any_one_receipt_there_is_no_tested_score(project, tasks, receipt, file, edit):
    (path,) = tasks.glob(file)
    path.write_text(path.read_text().replace(*edit)) if edit else path.unlink()
    (row,) = board(project, FIGURES, tasks).rows
    assert (row.tested_score_v2, row.lacking) == (None, (receipt,))


def test_a_rumour_changes_no_score(project, tasks):
    rumours = "a,m,swe_bench,99,rumour,,\na,,architecture,99,rumor,,\n,m,availability,0,rumor,,\n"
    plain, told = (board(project, FIGURES + more, tasks).rows[0] for more in ("", rumours))
    assert plain.model_dump(exclude={"figures"}) == told.model_dump(exclude={"figures"})


def test_a_rumour_takes_no_row_away(project):
    rows = board(
        project, "a,,architecture,86,official,,\n,m,swe_bench,93.9,official,,\na,x,swe_bench,99,rumor,,\n"
    ).rows
    assert [(row.model, row.legacy_arscore_proxy) for row in rows] == [("m", 80.754), ("x", None)]


def test_rows_within_the_noise_share_a_rank_and_an_unavailable_one_takes_none(project):
    scores = {
        name: [mean - 0.02, mean, mean + 0.02] for name, mean in {"w": 0.95, "x": 0.72, "y": 0.69, "z": 0.3}.items()
    }
    rows = board(project, "w,,availability,no,official,,\n", stored(project.path / "px", scores)).rows
    assert [(row.agent, row.rank) for row in rows] == [("x", 1), ("y", 1), ("z", 3), ("w", None)]
    assert rows[0].px.interval == pytest.approx((0.6703, 0.7697), abs=1e-4)


@pytest.mark.slow
def test_the_page_sorts_links_to_runs_and_keeps_names_as_text(project, tasks):
    names = ["<img src=x onerror=alert(1)>", "=1+1"]
    lines = "".join(
        f"{name},m,architecture,{70 + 9 * n},official,javascript:alert(1),\n" for n, name in enumerate(names)
    )
    project.write("f.csv", HEADER + FIGURES + lines)
    assert json.loads(project.command("leaderboard", tasks, "--figures=f.csv", "--out=out", "--json").stdout)["rows"]
    with (project.path / "out/leaderboard.csv").open(encoding="utf-8-sig") as file:
        assert [row["Agent"] for row in csv.DictReader(file)] == ["a", "'=1+1", names[0]]
    with own_browser() as chromium:
        page = chromium.new_page()
        page.goto((project.path / "out/index.html").as_uri())
        for order in ([*names[::-1], "a"], [*names, "a"]):
            page.get_by_role("button", name="Legacy ARscore").click()
            assert page.get_by_label("Scores").locator("td:nth-child(2)").all_inner_texts() == order
        assert (page.locator("img, [href^=javascript]").count(), page.locator("circle").count()) == (0, 1)
        assert page.get_by_role("link", name="74.2").get_attribute("href") == "../tasks/run.json"
