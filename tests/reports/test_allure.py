"""The rendered report, and what is said when it or its evidence is not whole."""

import json
import shutil

import httpx
import pytest
from playwright.sync_api import expect

from pytest_pxbench import paths
from pytest_pxbench.lens.site import Site
from pytest_pxbench.reports.allure.html import ALLURE_VERSION
from tests.support.allure import open_every_attachment
from tests.support.lens import serving

pytestmark = pytest.mark.slow
BUILD = "runs/run-1/tags/dir-it/e1"


@pytest.fixture
def broken_allure(tmp_path):
    """The variables of a machine whose Allure crashes."""
    home = tmp_path / "cache" / "tools" / f"allure-{ALLURE_VERSION}"
    program = home / "node_modules" / ".bin" / "allure"
    program.parent.mkdir(parents=True)
    program.write_text("#!/bin/sh\necho out of memory >&2; exit 9")
    program.chmod(0o755)
    shutil.copy(paths.cache("tools") / home.name / "done", home)
    return {"PXBENCH_CACHE": str(tmp_path / "cache")}


def test_every_attachment_opens(project, page):
    assert project.command("report", "run 1").status == 0
    assert open_every_attachment(page, project.path / "run 1") >= 10


def test_results_take_the_time_that_their_scorers_took(dissent_run):
    results = [json.loads(path.read_text()) for path in dissent_run.path.glob("run 1/allure-results/*-result.json")]
    took = {result["fullName"]: result["stop"] - result["start"] for result in results}
    assert 0 < took["tags/dir-it/e1/own/creates"] < took["tags/dir-it/e1/composite"] < took["verdict"]


def test_a_report_that_fails_to_rebuild_says_so_and_so_does_the_old_page(project, broken_allure, page):
    assert project.command("report", "run 1").status == 0
    printed = project.command("report", "run 1", env=broken_allure)
    assert (printed.status, "out of memory" in printed.output) == (4, True), printed.output
    page.goto((project.path / "run 1/report/index.html").as_uri())
    expect(page.get_by_text("This page may be out of date")).to_be_in_viewport()
    assert project.command("report", "run 1").status == 0
    assert b"may be out of date" not in (project.path / "run 1/report/index.html").read_bytes()


def test_lens_says_when_a_review_did_not_reach_the_report(project, broken_allure):
    form = {"build": BUILD, "item": "own/works", "score": "0", "author": "a", "reason": "b"}
    with serving(project.path, ".", env=broken_allure) as lens, httpx.Client(trust_env=False) as client:
        address = f"{lens}/{BUILD}/items/own/works.html"
        page = client.post(address, data=form, headers={"Origin": lens}, follow_redirects=True, timeout=60).text
    assert "The review was recorded. The report was not rendered" in page
    assert "0.00 by a" in page


def test_missing_evidence_is_named(project):
    folder = project.path / "run 1"
    before = json.loads((folder / "summary.json").read_text())["cells"][0]["mean"]
    case = json.loads((folder / "builds/tags/dir-it/e1/cases/own/creates/script.json").read_text())
    (folder / case["evidence"][0]).unlink()
    printed = project.command("report", "run 1", env={"COLUMNS": "400"})
    assert (printed.status, case["evidence"][0] in printed.output) == (3, True), printed.output
    assert "is missing from the run" in Site([project.path]).page(f"{BUILD}/items/own/creates.html").content.decode()

    shutil.rmtree(folder / "evidence")
    printed = project.command("report", "run 1", env={"COLUMNS": "400"})
    assert (printed.status, "all of evidence/" in printed.output) == (3, True), printed.output
    assert json.loads((folder / "summary.json").read_text())["cells"][0]["mean"] == before
