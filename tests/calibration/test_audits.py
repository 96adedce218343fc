"""Audits and reviews of one small run. The auditors' grades are scripted."""

import json
import shutil
import subprocess
import sys

import pytest

from pytest_pxbench.records.audits import AuditedBuild, AuditHistory
from pytest_pxbench.records.project_store import Store
from pytest_pxbench.records.run_folder import RunFolder
from tests.support.project import Outcome, Project
from tests.support.protocols import Says
from tests.support.providers import Providers

RUBRIC = '''
@item(Category.RESILIENCE)
def test_sturdy(build, case):
    """It is sturdy."""
    case.file(score=0.4321, found="TELLTALE finding", why="TELLTALE reason")
'''
MODELS = "anthropic/claude-sonnet-5-5", "openai/gpt-6.1-terra", "gemini/gemini-3.8-flash"
GRADES = {"items": [{"item": "own/sturdy", "verdict": "1.0", "reason": "Scripted."}]}
CAUSES = {"items": [{"item": "own/sturdy", "cause": "scorer_tools", "explanation": "Scripted."}]}
slow = pytest.mark.slow


def prying(asked):
    """Reads all that it can, tries to read more, and hands in one bad answer before a good one."""
    blind = "grades are recorded" not in "".join(asked.texts)
    opened = ["", "items.md", "screens.md", "screens/01.jpg", "disagreements.md", "../../summary.json"]
    looks = [*(("open", {"path": path}) for path in opened), ("grep", {"text": "ellt"}), ("grep", {"text": "0.43"})]
    replies = [looks, [("answer", {"items": []})], [("answer", GRADES if blind else CAUSES)]]
    return Says(replies[asked.turn])


@pytest.fixture(scope="module")
def audited(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("audits")).with_scenario(RUBRIC)
    with Providers(prying) as providers:
        auditors = [f"--pxbench-auditor={model}" for model in MODELS]
        outcome = project.run(project.build("it"), "--pxbench-judge=none", *auditors, env=providers.env)
    assert (outcome.status, providers.violations) == (0, []), outcome.output
    return project, outcome, providers.requests


@pytest.fixture
def copied(audited, tmp_path):
    project = Project(shutil.copytree(audited[0].path, tmp_path / "copy"))
    return project, Outcome(0, "", project.path / audited[1].folder.name)


@slow
def test_no_request_before_the_blind_grade_holds_a_scorers_number_or_words(audited):
    bodies = [json.dumps(asked.body) for asked in audited[2] if asked.turn]
    blind, later = ([body for body in bodies if ("grades are recorded" in body) == told] for told in (False, True))
    assert len(blind) == len(later) == 6
    assert not any("TELLTALE" in body or "0.4321" in body for body in blind)
    assert all("TELLTALE" in body and "0.4321" in body for body in later)
    assert all(asked.images for asked in audited[2] if asked.turn)


@slow
def test_a_disagreement_gets_a_cause_and_changes_no_score(audited):
    outcome = audited[1]
    assert "Cause: scorer_tools. Fix in: the probe" in outcome.output
    assert (
        "not calibrated: scorer with auditor 0/3, auditor with auditor 3/3"
        in (outcome.folder / "summary.md").read_text()
    )
    assert (outcome.cell()["mean"], outcome.summary["audit_usage"]["turns"]) == (0.4321, 18)


def test_auditors_import_nothing_of_the_scorers():
    code = "import sys, pytest_pxbench.calibration.audit, pytest_pxbench.calibration.auditors; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert {name.split(".")[1] for name in loaded if name.startswith("pytest_pxbench.")} & {
        "probes",
        "judging",
        "discovery",
        "calibration",
    } == {"calibration"}


@pytest.mark.slow
def test_an_agents_program_audits_from_a_sandbox(copied, coder):
    project, outcome = copied
    coder.commands = [
        f"(test -f disagreements.md && echo '{json.dumps(CAUSES)}' || echo '{json.dumps(GRADES)}') >answer.json"
    ]
    printed = project.command("audit", outcome.folder, "--auditor=claude-code", env=coder.env)
    assert "claude-code gives 1.0. Cause: scorer_tools" in printed.output, printed.output


@pytest.mark.slow
def test_once_calibrated_a_sample_is_audited_until_the_fingerprint_changes(copied, providers):
    project, outcome = copied
    plan, grades = RunFolder(outcome.folder).run().scenarios[0], dict.fromkeys(map(str, range(200)), 1)
    agreed = AuditedBuild(composites={"1": 1, "2": 1}, published=grades, graded={"a": grades, "b": grades})
    AuditHistory(builds={"tree": agreed}).save(Store(project.path).history_file("tags", plan.fingerprint.digest))
    providers.script = prying
    options = "--pxbench-agent=dir:it", "--pxbench-epochs=2", "--pxbench-judge=none", f"--pxbench-auditor={MODELS[0]}"
    assert len(list(project.run(*options, env=providers.env).folder.glob("builds/*/*/*/audits"))) == 1
    project.write("scenarios/tags/brief.md", "Another brief.")
    assert "no audit has met this fingerprint" in project.run("--pxbench-agent=nop").output


@slow
def test_reviews_are_appended_and_can_become_a_known_answer(copied):
    project, outcome = copied
    assert (
        "Unanimous disagreement: --build=tags/dir-it/e1 --item=own/sturdy"
        in project.command("review", outcome.folder).output
    )
    decision = "review", outcome.folder, "--item=own/sturdy", "--author=A reviewer"
    assert "needs its reason" in project.command(*decision, "--score=1").output
    for score, more in (("0.5", []), ("0.75", ["--save-as=seen"])):
        assert project.command(*decision, f"--score={score}", "--reason=I used it.", *more).status == 0
    assert (outcome.cell()["mean"], outcome.cell()["reviewed_mean"]) == (0.4321, 0.75)
    assert [review["score"] for review in outcome.items()["sturdy"]["reviews"]] == [0.5, 0.75]
    assert project.command("review", outcome.folder, "--json").json == []
    shutil.copy(outcome.build_file("changes.patch"), project.scenario / "known-answers" / "reference.patch")
    calibrated = project.command("calibrate", "--json")
    assert (calibrated.status, calibrated.json[0]["rows"][0]["result"]) == (1, "differs")
