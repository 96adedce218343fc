"""Whole runs, as a user starts them."""

import json
import signal
import subprocess
import sys
import time
import xml.etree.ElementTree as ET

import pytest

from tests.support.processes import running_with, wait_until
from tests.support.project import APPS, FROM_FILES, ONE_SCRIPT, clean_environment

pytestmark = pytest.mark.slow

QUITTER = """
class Quits(str):
    def work(self, attempt): raise SystemExit(1)

def pytest_pxbench_agents(): return {"quits": Quits}
"""
TOUCHES = "--pxbench-agent=cmd:echo new > NEW"


def test_an_agent_runs_once_per_epoch_under_xdist_and_scores_the_same(project):
    project.with_scenario(ONE_SCRIPT + FROM_FILES)
    tally = project.path / "tally"
    agent = f"--pxbench-agent=cmd:echo ran >> '{tally}'; cat > BRIEF; cp {APPS}/tags.js feature.js"
    arguments = agent, "--pxbench-epochs=2", "--pxbench-sandbox=none"
    parallel = project.run(*arguments, "-n", "2")
    assert (parallel.status, tally.read_text()) == (0, "ran\nran\n"), parallel.output

    serial = project.run(*arguments)

    def scores(outcome):
        return [[(item["id"], item["score"]) for item in build["items"]] for build in outcome.cell()["builds"]]

    assert scores(parallel) == scores(serial) == [[("own/creates", 1), ("own/half", 0.5), ("own/whole", 1)]] * 2
    assert "+Let the team create" in next(serial.folder.rglob("changes.patch")).read_text()
    assert "the agent is working" in serial.output
    assert "the agent is working" in parallel.output


def test_gates_junit_and_the_users_own_alluredir(project):
    project.with_scenario(FROM_FILES)
    project.write("tests/test_theirs.py", "def test_theirs(): pass")
    reports = "--junitxml=junit.xml", "--alluredir=theirs", "tests"
    outcome = project.run(TOUCHES, "--pxbench-fail-under=0.8", "-v", *reports)

    assert outcome.status == 1, outcome.output
    assert "XFAIL 0.50" in outcome.output
    assert "The composite 0.75 is under 0.8" in outcome.output
    cases = {case.get("name").partition("[")[0]: case for case in ET.parse(project.path / "junit.xml").iter("testcase")}
    assert cases["fail_under"].find("failure") is not None
    assert cases["test_half"].find("skipped").get("type") == "pytest.xfail"
    assert cases["test_whole"].find("properties/property").attrib == {"name": "pxbench_score", "value": "1.00"}
    assert {result["name"]: result["status"] for result in outcome.allure(project.path / "theirs")} == {
        "test_theirs": "passed",
        "1 gate failed": "failed",
        "0.50 · Half": "failed",
        "1.00 · Whole": "passed",
        "Composite 0.75, scope scripts, intent not checked": "failed",
        f"tags::gates::fail_under[{outcome.cell()['label']}]": "failed",
    }
    properties = {each.get("name"): each.get("value") for each in ET.parse(project.path / "junit.xml").iter("property")}
    assert properties[f"pxbench.tags.{outcome.cell()['label']}.composite"] == "0.75"
    assert project.run(f"--pxbench-rescore={outcome.folder}", "--pxbench-fail-under=0.75").status == 0
    assert project.run(f"--pxbench-rescore={outcome.folder}", "--pxbench-strict", "-x", "-k", "half").status == 1
    project.write("scenarios/tags/brief.md", "Something else.")
    assert "not the one that these builds" in project.run(f"--pxbench-rescore={outcome.folder}").output


def test_a_failure_of_the_projects_own_is_not_hidden(project):
    project.with_scenario(FROM_FILES).write("test_theirs.py", "import no_such_module")
    outcome = project.run("--pxbench-agent=nop", "--continue-on-collection-errors", ".")
    assert (outcome.status, outcome.cell()["scope"]) == (1, "scripts"), outcome.output


def test_a_build_that_is_killed_or_an_agent_that_quits_python_is_no_zero(project):
    project.with_scenario(FROM_FILES, extra="build = ['test ! -e NEW || kill -9 $$']\n")
    project.write("conftest.py", QUITTER)
    outcome = project.run(TOUCHES, "--pxbench-agent=quits")
    assert (outcome.status, [cell["mean"] for cell in outcome.summary["cells"]]) == (3, [None, None]), outcome.output


def test_a_scorer_that_fails_gives_no_number_and_outranks_a_gate(project):
    project.with_scenario(
        FROM_FILES
        + '''
@item(Category.PRODUCT_FIT)
def test_raises(build, case):
    """Files, then fails."""
    case.file(score=1, found="too soon")
    assert not build.changed

@item(Category.PRODUCT_FIT)
def test_silent(case):
    """Files nothing."""

@item(Category.PRODUCT_FIT)
def test_out_of_range(case):
    """Files a percentage."""
    case.file(score=80, found="eighty")
'''
    )
    outcome = project.run(TOUCHES, "--pxbench-agent=cmd:no-such-program", "--pxbench-fail-under=0.1")
    ran, never_ran = outcome.summary["cells"]
    assert (outcome.status, ran["mean"], ran["bounds"]) == (3, None, [0.5, pytest.approx(2.5 / 3)])
    assert outcome.losses() == {"half": 0.5, "raises": "error", "silent": "error", "out_of_range": "error"}
    assert (never_ran["mean"], "exited with status 127" in outcome.output) == (None, True)


def test_selection_narrows_the_scope_and_ids_hold_no_path(project):
    project.with_scenario(FROM_FILES)
    outcome = project.run("--pxbench-agent=nop", "tags::own::test_whole[nop-e1]", "-v")
    assert (outcome.cell()["scope"], outcome.items()["half"]["state"]) == ("subset", "skipped"), outcome.output
    assert "tags::own::test_whole[nop-e1] XFAIL" in outcome.output
    nothing = project.run("--pxbench-agent=nop", "-k", "no_such_item")
    assert (nothing.status, nothing.folder.exists()) == (5, False)


def test_hooks_and_fixtures_win_over_the_projects_own(project):
    project.with_scenario(
        '''
        import urllib.request

        @item(Category.RESILIENCE)
        def test_page(page, app, scenario, sandbox, case):
            """The fixtures are ours."""
            page.get_by_role("button", name="Add note").click()
            case.screenshot(page)
            mark = urllib.request.urlopen(f"{app.url}/MARK").read().decode().strip()
            case.file(score=1, found=f"{scenario.name} {sandbox.name} {mark}")
        '''
    )
    project.write(
        "conftest.py",
        """
import pytest
from pytest_pxbench.sandbox.unconfined import Unconfined

@pytest.fixture
def app(): raise AssertionError
@pytest.fixture
def page(): raise AssertionError

class Mine:
    def __init__(self, word): self.word = word
    def work(self, attempt): return attempt.run("cat > MARK", stdin=f"{self.word}-{attempt.epoch}")

class Box(Unconfined):
    name = "box"

def pytest_pxbench_agents(): return {"mine": Mine}
def pytest_pxbench_sandboxes(): return [Box()]
def pytest_pxbench_case_filed(case): open("filed", "w").write(case.found)
def pytest_pxbench_run_scored(summary): open("scored", "w").write(str(summary.cells[0].mean))
""",
    )
    outcome = project.run("--pxbench-agent=mine:hello", "--pxbench-sandbox=box")
    assert outcome.status == 0, outcome.output
    assert [(project.path / name).read_text() for name in ("filed", "scored")] == ["tags box hello-1", "1.0"]
    assert (outcome.folder / outcome.items()["page"]["cases"][0]["evidence"][0]).read_bytes()[:4] == b"\x89PNG"


def test_an_agent_out_of_time_is_frozen_and_scored(project):
    project.with_scenario(FROM_FILES)
    outcome = project.run("--pxbench-agent=cmd:echo x > SO_FAR; sleep 7301 & sleep 7301", "--pxbench-timeout=2")
    assert outcome.items()["half"]["cases"][0]["found"] == "changed SO_FAR"
    assert not running_with("sleep 7301")


@pytest.mark.parametrize(
    ("number", "signals", "arguments"),
    [
        (1, [signal.SIGINT], ()),
        (2, [signal.SIGINT, signal.SIGINT], ("-n", "2")),
        (3, [signal.SIGTERM], ("--pxbench-sandbox=none",)),
        (4, [signal.SIGKILL], ()),
    ],
)
def test_no_process_outlives_an_interrupted_run(project, number, signals, arguments):
    project.with_scenario(FROM_FILES)
    sleeper = f"sleep 731{number}"
    process, folder = project.start(f"--pxbench-agent=cmd:touch HALF; setsid {sleeper} & {sleeper}", *arguments)
    with process:
        wait_until(lambda: len(running_with(sleeper)) >= 2)
        for each in signals:
            process.send_signal(each)
            time.sleep(0.02)
        process.communicate(timeout=60)
    wait_until(lambda: not running_with(sleeper), seconds=15)
    assert not list(folder.rglob("frozen.json"))  # A resumed run would take half an attempt for a whole one.
    assert process.returncode == (-9 if signals == [signal.SIGKILL] else 2) or len(signals) == 2


def test_a_branch_is_scored_against_its_merge_base(project):
    project.with_scenario(FROM_FILES)

    def commit(name, *before):
        project.write(f"scenarios/tags/host/{name}", name)
        for command in (*before, "add scenarios", f"-c user.name=A -c user.email=a@example.com commit -m {name}"):
            subprocess.run(["git", *command.split()], cwd=project.path, check=True, capture_output=True)

    commit("BASE", "init -b main")
    commit("FEATURE", "switch -c topic")
    commit("LATER", "switch main")
    outcome = project.run("--pxbench-agent=git:topic")
    assert outcome.items()["half"]["cases"][0]["found"] == "changed FEATURE"
    assert "git:main~1...main" in project.run("--pxbench-agent=git:main").output


def test_the_report_command_rebuilds_the_same_summary_and_an_offline_page(project):
    project.with_scenario(FROM_FILES)
    outcome = project.run(TOUCHES)
    before = (outcome.folder / "summary.json").read_bytes()
    (outcome.folder / "summary.json").unlink()
    command = [sys.executable, "-c", "import sys, pytest_pxbench.cli as c; sys.exit(c.main())", "report"]
    printed = subprocess.run([*command, outcome.folder, "--json"], capture_output=True, check=True).stdout
    assert printed == before == (outcome.folder / "summary.json").read_bytes()
    assert json.loads(printed)["format"] == 1
    assert b"googletagmanager" not in (outcome.folder / "report" / "index.html").read_bytes()
    refused = subprocess.run([*command, project.path], capture_output=True, text=True, check=False)
    assert (refused.returncode, "holds no run" in refused.stderr) == (4, True)


def test_without_an_agent_another_projects_run_is_untouched(project):
    project.write(
        "test_theirs.py",
        """
import sys, pytest

@pytest.fixture
def app(): return "theirs"

def test_light(app):
    assert app == "theirs"
    assert not {"litellm", "numpy", "pydantic"} & set(sys.modules)

def test_no_fixture_of_ours(judge): pass
""",
    )

    def results(*arguments):
        command = [sys.executable, "-m", "pytest", "-q", "--tb=no", "-p", "no:cacheprovider", *arguments]
        done = subprocess.run(
            command, cwd=project.path, env=clean_environment(), capture_output=True, text=True, check=False
        )
        return done.returncode, done.stdout.rpartition(" in ")[0]

    assert results() == results("-p", "no:pxbench")
    assert results()[1].endswith("1 passed, 1 error")
    assert {path.name for path in project.path.iterdir()} <= {"pytest.ini", "test_theirs.py", "__pycache__"}
