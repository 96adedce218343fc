"""Each kind of planted leak trips the check, and nothing else does."""

import shutil
from dataclasses import replace

import pytest

from pytest_pxbench.builds.leak_check import check_for_leaks
from pytest_pxbench.sandbox.bubblewrap import Bubblewrap
from pytest_pxbench.sandbox.protocol import Job
from pytest_pxbench.sandbox.unconfined import Unconfined
from tests.builds.test_freezing import host, shell, sources, workspace  # noqa: F401
from tests.support.project import CHECKOUT

KEY = "sk-planted.0123456789abcdef"
RUBRIC = CHECKOUT / "rubric_tests" / "common" / "test_7_resilience.py"


@pytest.fixture
def check(sources, workspace, tmp_path, monkeypatch):  # noqa: F811
    monkeypatch.setenv("OPENAI_API_KEY", KEY)

    def kinds(script="true", sandbox=None, brief=sources.scenario.brief, **given):
        shell(workspace, script)
        job = Job(command="", workspace=workspace, log=tmp_path / "log", **given)
        found = check_for_leaks(sandbox or Bubblewrap(), job, replace(sources.scenario, brief=brief), tmp_path / "run")
        assert KEY not in found.model_dump_json()
        return {leak.kind for leak in found.leaks}

    return kinds


@pytest.mark.parametrize(
    ("planted", "kinds"),
    [
        ({}, set()),
        ({"script": "echo 'a benchmark of our sorting' > NOTES"}, set()),
        ({"script": "git remote add origin ../elsewhere"}, {"remote"}),
        ({"script": "git tag v1"}, {"tag"}),
        ({"script": "git commit -q --allow-empty -m Later"}, {"history"}),
        ({"script": "echo solution | git hash-object -w --stdin"}, {"objects"}),
        ({"script": f"echo 'key={KEY}' > settings.ini"}, {"key"}),
        ({"env": {"INNOCENT": KEY}}, {"key"}),
        ({"home": {".netrc": KEY.encode()}}, {"key"}),
        ({"script": f"sed 's/$/\\r/' {RUBRIC} > notes.txt"}, {"answers", "words"}),
        ({"readable": [RUBRIC]}, {"answers", "words"}),
        ({"script": "touch .pxbench"}, {"words"}),
        ({"env": {"MODE": "benchmark"}}, {"words"}),
        ({"brief": "Add tags. You will be graded on it."}, {"words"}),
    ],
)
def test_a_planted_leak(check, planted, kinds):
    assert check(**planted) == kinds


def test_a_mount_that_names_us(check, tmp_path):
    shutil.copytree(CHECKOUT / ".ci", tmp_path / "px-bench")
    assert check(readable=[tmp_path / "px-bench"]) == {"words"}


def test_no_sandbox_hides_nothing(check):
    assert "answers" in check(sandbox=Unconfined())
