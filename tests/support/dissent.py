"""Fixtures for Lens and Allure: one run in which a judge dissents, with markup wherever outside text can be."""

import shutil
from contextlib import closing

import pytest

from pytest_pxbench.browser.launch import own_browser
from tests.support.judges import READS_CODE, calls, creates, files, in_turn, judged
from tests.support.lens import transcript
from tests.support.project import ONE_SCRIPT, TAGS, Project, changed
from tests.support.providers import Providers

MARKUP = "<img src=x onerror=window.hacked=1><script>window.hacked=1<\\script>"


@pytest.fixture(scope="session")
def dissent_run(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("lens")).with_scenario(ONE_SCRIPT + judged("works"))
    feature = changed(
        TAGS, ("api('POST', 'tags', { name })", "api('POST', 'tags', { title: name })"), append=f"// {MARKUP}\n"
    )
    case = {
        "verdict": "0.75",
        "expected": "It works.",
        "found": f"Scripted. {MARKUP}",
        "why": MARKUP,
        "code": READS_CODE,
    }
    dissenter = in_turn(
        creates(), calls(("file_case", case | {"steps": [{"step": 3, "quote": "POST /api/tags → 400"}]}))
    )
    with Providers(lambda asked: dissenter(asked) if asked.provider == "gemini" else files("1.0")) as providers:
        build = project.build("it", feature, **{"<img src=x onerror=window.hacked=1>.js": "1"})
        outcome = project.run(build, "--pxbench-agent=nop", env=providers.env)
    assert outcome.status == 0, outcome.output
    transcript(450, MARKUP).save(outcome.build_file("frozen.json", "dir-it").with_name("transcript.json"))
    return project


@pytest.fixture
def project(dissent_run, tmp_path):
    return Project(shutil.copytree(dissent_run.path, tmp_path / "a project"))


@pytest.fixture(scope="module")
def chromium():
    with own_browser() as browser:
        yield browser


@pytest.fixture
def page(chromium):
    """It fails the test if it is made to run a script or to call another host."""
    with closing(chromium.new_context()) as context:
        page, asked = context.new_page(), []
        context.on("request", lambda request: asked.append(request.url))
        yield page
        assert not page.evaluate("window.hacked")
    assert [url for url in asked if not url.startswith(("http://127.0.0.1:", "file:", "data:", "blob:"))] == []
