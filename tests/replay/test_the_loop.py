"""From an uncommitted change to a proven fix, as a user goes through it."""

import json
import shutil
import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

import pytest
import yaml

from tests.support.project import CHECKOUT, TAGS, Project, changed, clean_environment
from tests.support.repository import git

pytestmark = pytest.mark.slow
FEATURE = "scenarios/tags/host/feature.js"
THROWS = "add.addEventListener('click', () => add.missing.focus());\n"
FLAWED = changed(
    TAGS, ("confirm('Delete this tag?') && ", ""), append=f"styled('.tags h2 {{ width: 700px }}');\n{THROWS}"
)
RUBRIC = '''
@item(Category.RESILIENCE)
def test_throws(feature, case):
    """Nothing is thrown."""
    case.file(probes.exceptions(feature))
'''
SOME_ITEMS = "-k", "throws_no or fits_a_phone or loss_is"
GATE = "--pxbench-agent=git:WORKTREE", "--pxbench-gate=new-findings", *SOME_ITEMS


@pytest.fixture(scope="module")
def gated(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("loop")).with_scenario()
    git(project.path, "init -qb main", "add .", "commit -qm App")
    project.write(FEATURE, FLAWED)
    outcome = project.run(*GATE, env={"GITHUB_ACTIONS": "true"})
    assert outcome.status == 1, outcome.output
    listed = project.command("findings", outcome.folder, "--json").json
    assert listed == json.loads((outcome.folder / "findings.json").read_text())
    return project, outcome, {fix["items"][0].partition("/")[2]: fix for fix in listed["findings"]}


def replay(gated, item, *options):
    project, outcome, fixes = gated
    return project.command("replay", fixes[item]["id"], f"--run={outcome.folder}", *options)


@contextmanager
def started(folder):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    env = clean_environment(PORT=str(port))
    with subprocess.Popen([sys.executable, "server.py"], cwd=folder, env=env) as app:
        try:
            while app.poll() is None:
                with socket.socket() as knock:
                    if not knock.connect_ex(("127.0.0.1", port)):
                        break
                time.sleep(0.05)
            yield f"http://127.0.0.1:{port}"
        finally:
            app.kill()


def test_each_finding_is_marked_on_its_line_from_the_repositorys_root(gated):
    _, outcome, fixes = gated
    line = FLAWED.count("\n")
    assert [fixes[item]["location"]["line"] for item in ("fits_a_phone", "throws_no_exception")] == [line - 1, line]
    assert f"Where: {FEATURE}:{line}\n" in outcome.output
    assert f"\n::error file={FEATURE},line={line},title=pxbench%3A Resilience%2C major::Uncaught" in outcome.output
    results = json.loads((outcome.folder / "findings.sarif").read_text())["runs"][0]["results"]
    places = {each["ruleId"]: each["locations"][0]["physicalLocation"] for each in results}
    assert places["common/throws_no_exception"] == {"artifactLocation": {"uri": FEATURE}, "region": {"startLine": line}}
    assert f"Where: {FEATURE}:{line}" in (outcome.folder / "summary.md").read_text()


@pytest.mark.parametrize("item", ["throws_no_exception", "fits_a_phone", "loss_is_confirmed_or_undoable"])
def test_a_replay_fails_until_the_working_tree_is_fixed(gated, item):
    results = []
    for source in (FLAWED, TAGS):
        gated[0].write(FEATURE, source)
        printed = replay(gated, item, "--json")
        results.append((printed.status, printed.json["result"]))
    assert results == [(1, "still there"), (0, "fixed")], printed.output


def test_taking_the_feature_away_is_no_fix(gated):
    git(gated[0].path, f"checkout -- {FEATURE}")
    printed = replay(gated, "throws_no_exception")
    assert (printed.status, "add --on=build" in printed.output) == (3, True), printed.output


def test_steps_that_do_not_fail_on_the_scored_build_prove_nothing(gated, tmp_path):
    project, outcome, fixes = gated
    copy = Path(shutil.copytree(outcome.folder, tmp_path / "run"))
    (copy / "summary.json").write_text((copy / "summary.json").read_text().replace("Cannot read", "Cannot fly"))
    project.write(FEATURE, TAGS)
    printed = project.command("replay", fixes["throws_no_exception"]["id"], f"--run={copy}")
    assert (printed.status, "would prove nothing" in printed.output) == (3, True), printed.output


def test_the_written_test_needs_only_playwright_and_fails_until_the_fix(gated, tmp_path):
    project, test = gated[0], tmp_path / "test_it.py"
    assert replay(gated, "loss_is_confirmed_or_undoable", f"--as-test={test}").status == 0
    assert "exists" in replay(gated, "fits_a_phone", f"--as-test={test}").output
    assert "pxbench" not in test.read_text()
    statuses = []
    for number, source in enumerate((FLAWED, TAGS)):
        project.write(FEATURE, source)
        with started(shutil.copytree(project.scenario / "host", tmp_path / f"app-{number}")) as address:
            command = [sys.executable, "-m", "pytest", "-p", "no:pxbench", f"--base-url={address}", test]
            done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=False)
        statuses.append((done.returncode, "deleted at once, with no undo" in done.stdout))
    assert statuses == [(1, True), (0, False)], done.stdout


def test_a_mistyped_id_gets_the_nearest(gated):
    project, outcome, fixes = gated
    name = fixes["fits_a_phone"]["id"]
    printed = project.command("replay", name[:-1], f"--run={outcome.folder}")
    assert (printed.status, f"Did you mean {name!r}?" in printed.output) == (4, True)


def test_the_actions_own_command_gates_a_pull_request(tmp_path):
    project = Project(tmp_path / "repository").with_scenario(RUBRIC, flows=())
    project.write("conftest.py", "import only_in_the_projects_environment\n")
    git(project.path, "init -qb main", "add .", "commit -qm App", "checkout -qb topic")
    project.write(FEATURE, TAGS + THROWS)
    git(project.path, "commit -qam Tags")
    (tmp_path / "pxbench").symlink_to(sys.prefix)
    steps = yaml.safe_load((CHECKOUT / "action.yml").read_text())["runs"]["steps"]
    (command,) = (step["run"] for step in steps if "--pxbench-gate" in step.get("run", ""))
    env = {"RUNNER_TEMP": str(tmp_path), "SEVERITY": "major", "BUDGET": "", "GITHUB_BASE_REF": "main"}
    env = clean_environment(**env, GITHUB_STEP_SUMMARY=str(tmp_path / "job.md"), PYTEST_ADDOPTS="--pxbench-no-report")
    done = subprocess.run(
        ["bash", "-ec", command], cwd=project.path, env=env, capture_output=True, text=True, check=False
    )
    assert done.returncode == 1, done.stdout + done.stderr
    assert (tmp_path / "job.md").read_text().split("\n\n")[1:2] == ["### Major (1)"]
