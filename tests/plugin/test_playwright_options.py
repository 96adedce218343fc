"""pytest-playwright's settings apply to our pages."""

import zipfile

import pytest

from pytest_pxbench.browser.launch import on_the_path
from tests.support.project import ONE_SCRIPT

pytestmark = pytest.mark.slow
CONFTEST = """
import pytest

@pytest.fixture(scope="session")
def browser_context_args(browser_context_args):
    return browser_context_args | {"locale": "de-DE", "base_url": "http://their-own-server.invalid"}
"""
READS_THE_PAGE = '''
@item(Category.RESILIENCE)
def test_reads(page, case):
    """It reads the browser's settings."""
    page.goto("/")
    case.file(score=1, found=page.evaluate("navigator.language"))
'''


def test_context_args_and_tracing_reach_our_pages(project):
    project.with_scenario(ONE_SCRIPT + READS_THE_PAGE).write("conftest.py", CONFTEST)
    outcome = project.run(project.build("it"), "--tracing=on", "--output=traces")
    assert outcome.status == 0, outcome.output
    assert outcome.items()["reads"]["cases"][0]["found"] == "de-DE"
    for name in ("creates", "reads"):
        traces = [path for path in project.path.glob("traces/**/*.zip") if name in str(path.relative_to(project.path))]
        assert traces, name
        assert all("trace.trace" in zipfile.ZipFile(path).namelist() for path in traces)


def test_a_script_that_asks_for_a_snap_is_the_last_choice(tmp_path, monkeypatch):
    def install(name, text):
        (tmp_path / name).write_text(f"#!/bin/sh\n{text}")
        (tmp_path / name).chmod(0o755)
        return str(tmp_path / name)

    monkeypatch.setenv("PATH", str(tmp_path))
    stub = install("chromium-browser", "exec /snap/bin/chromium")
    assert [on_the_path(headed=False, even_a_snap=even) for even in (False, True)] == [None, stub]
    assert install("google-chrome", "exec /opt/chrome") == on_the_path(headed=False, even_a_snap=True)


def test_headed_asks_for_a_window(project):
    project.with_scenario(ONE_SCRIPT)
    outcome = project.run(project.build("it"), "--headed", env={"DISPLAY": "", "WAYLAND_DISPLAY": ""})
    assert outcome.status == 4, outcome.output
    assert "--headed" in outcome.output
