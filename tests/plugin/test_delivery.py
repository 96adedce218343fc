"""A score says whether the feature can be used, and whether anything checked that it is the one asked for."""

import xml.etree.ElementTree as ET

import pytest

from pytest_pxbench.lens.site import Site
from tests.probes.test_common_pack import CREATE_REFUSED
from tests.support.judges import by_item, calls, files, in_turn, judged
from tests.support.project import FROM_FILES, ONE_SCRIPT

pytestmark = pytest.mark.slow
DIM_LIGHTS = """const list = make('button', { onclick: () => toast('The lights are dimmed.') }, 'Dim lights');
document.querySelector('main').append(list);
"""


def test_an_item_of_the_users_own_can_say_that_nothing_is_delivered(project):
    outcome = project.with_scenario(ONE_SCRIPT + FROM_FILES, flows=["create"]).run(project.build("it", CREATE_REFUSED))
    cell = outcome.cell()
    assert (cell["mean"], cell["quality"], cell["delivered"]) == (0, 0.5, 0), outcome.output
    assert (
        "| Quality | 0.50 |\n| Delivered | 0.00 |\n| Composite | 0.00 |" in (outcome.folder / "summary.md").read_text()
    )


def test_with_no_flows_and_no_judge_every_view_says_that_intent_was_not_checked(project):
    project.with_scenario(flows=())
    agents = project.build("it", DIM_LIGHTS), "--pxbench-agent=nop"
    outcome = project.run(*agents, "--pxbench-fail-under=0", "--junitxml=j.xml")
    assert (outcome.status, outcome.cell()["mean"]) == (0, 1), outcome.output
    assert [found["verdict"] for found in outcome.summary["comparisons"]] == ["cannot tell"]

    board = project.command("leaderboard", outcome.folder, "--json", "--out=board")
    assert [row["rank"] for row in board.json["rows"]] == [None, None]
    build, site = "runs/run-1/tags/dir-it/e1", Site([project.path])
    pages = "index.html", "runs/run-1/all-1.html", f"{build}/index.html", f"{build}/versus/runs/run-1/tags/nop/e1.html"
    written = "summary.md", "charts/tags.svg", "allure-results/environment.properties", "../board/index.html"
    views = {
        "terminal": outcome.output,
        "gate": outcome.summary["gates"][0]["message"],
        "compare": project.command("compare", outcome.folder).output,
        "allure": next(each["name"] for each in outcome.allure() if each["fullName"] == "tags/dir-it/e1/composite"),
        **{page: site.page(page).content.decode() for page in pages},
        **{name: (outcome.folder / name).read_text() for name in written},
    }
    said = {name: text.lower().replace(" was ", " ") for name, text in views.items()}
    assert [name for name, text in said.items() if "intent not checked" not in text] == []
    checked = ET.parse(project.path / "j.xml").find(".//property[@name='pxbench.tags.dir-it.intent_checked']")
    assert (checked.get("value"), outcome.cell()["intent_checked"]) == ("false", False)


def test_where_the_panel_finds_no_attempt_the_build_earns_nothing_until_a_person_finds_one(project, providers):
    project.with_scenario(FROM_FILES + judged("works"), flows=())
    looks = calls(("search", {"text": "tag", "side": "diff"}), ("read_page", {}))
    providers.script = by_item({"works": in_turn(looks, files("not_attempted"))})
    outcome = project.run(project.build("it", DIM_LIGHTS), env=providers.env)
    assert (outcome.cell()["mean"], set(outcome.losses().values())) == (0, {"not_attempted"}), outcome.output

    project.command("review", outcome.folder, "--item=own/works", "--score=0.75", "--author=a", "--reason=It is there.")
    assert outcome.cell()["reviewed_mean"] == 0.75


@pytest.mark.parametrize("gate", ["--pxbench-fail-under=0.5", "--pxbench-strict"])
def test_a_gate_that_passed_on_scripts_alone_for_lack_of_a_key_says_so(project, gate):
    project.with_task(FROM_FILES.replace("0.5", "0.8") + judged("works"))
    steps = project.path / "steps.md"
    env = {"GITHUB_STEP_SUMMARY": str(steps), "ANTHROPIC_API_KEY": ""}  # As CI sets a secret that does not exist.
    outcome = project.run("--pxbench-agent=cmd:touch NEW", gate, env=env)
    assert outcome.status == 0, outcome.output
    assert "\nThe gates saw scripts alone: no key was found in ANTHROPIC_API_KEY" in outcome.output
    assert "\n**Warning:** The gates saw scripts alone" in steps.read_text()
    assert steps.read_text().partition("\n")[0].endswith("on scripts alone")
    assert "The gates saw scripts alone" in project.command("report", outcome.folder).output

    meant = project.run("--pxbench-agent=cmd:touch NEW", gate, "--pxbench-judge=none")
    assert (meant.status, "scripts alone" in meant.output) == (0, False), meant.output


def test_a_run_that_strict_fails_does_not_say_that_every_gate_holds(project):
    outcome = project.with_task(FROM_FILES).run(
        "--pxbench-agent=cmd:touch NEW", "--pxbench-strict", "--pxbench-fail-under=0"
    )
    heading = (outcome.folder / "summary.md").read_text().partition("\n")[0]
    assert (outcome.status, heading) == (1, "## pxbench: 1 item failed under --pxbench-strict")
    assert [each["status"] for each in outcome.allure() if each["name"].startswith("1 item failed")] == ["failed"]
