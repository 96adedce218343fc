"""The fixtures of an item. They belong to the scenario's node, so a project's own `app` cannot shadow them."""

from collections.abc import Iterator
from contextlib import closing

import pytest
from playwright.sync_api import Browser, Page

from pytest_pxbench.browser.launch import launch
from pytest_pxbench.browser.stage import Stage
from pytest_pxbench.browser.tab import context_options
from pytest_pxbench.builds.app import App
from pytest_pxbench.builds.build import Build, Shell
from pytest_pxbench.errors import NotMeasured
from pytest_pxbench.judging.judge import Judge, Subject
from pytest_pxbench.judging.purse import Purse
from pytest_pxbench.plugin.scorer_test import ScorerTest
from pytest_pxbench.probes._scene import Feature
from pytest_pxbench.probes._task import TaskWork
from pytest_pxbench.running.filing import CaseFile
from pytest_pxbench.sandbox.base import Sandbox
from pytest_pxbench.scenario.loading import HIDDEN, Scenario


def register(node: pytest.Collector) -> None:
    pytest.register_fixture(name="browser", func=browser, node=node, scope="session")
    # A project's own, with its base URL or saved sign-in, is meant for another server.
    pytest.register_fixture(name="browser_context_args", func=lambda: {}, node=node, scope="session")
    for fixture in (scenario, sandbox, build, shell, app, page, feature, task, case, judge):
        pytest.register_fixture(name=fixture.__name__, func=fixture, node=node)


def _test(request: pytest.FixtureRequest) -> ScorerTest:
    assert isinstance(request.node, ScorerTest)
    return request.node


def browser(request: pytest.FixtureRequest) -> Iterator[Browser]:
    """Chromium, for pytest-playwright's fixtures and ours."""
    headed = request.config.getoption("--headed")
    with closing(launch(request.getfixturevalue("playwright"), headed=headed)) as chromium:
        yield chromium


def scenario(request: pytest.FixtureRequest) -> Scenario:
    """The scenario: its `name`, `title`, `brief` and `folder`."""
    test = _test(request)
    return test.desk.scenarios[test.slot.build.scenario]


def sandbox(request: pytest.FixtureRequest) -> Sandbox:
    """The run's sandbox."""
    return _test(request).desk.sandbox


def build(request: pytest.FixtureRequest) -> Build:
    """The frozen build. Its agent ran once, however many items and workers ask."""
    test = _test(request)
    return test.desk.build(test.slot.build)


def shell(request: pytest.FixtureRequest) -> Shell:
    """Runs a command on a copy of the build, in a new sandbox."""
    test = _test(request)
    return Shell(test.desk.launcher(test.slot.build.scenario, test.slot.build), test.path.parent)


def app(request: pytest.FixtureRequest) -> Iterator[App]:
    """The build, running at `app.url` in a new sandbox with fresh data."""
    test = _test(request)
    with test.desk.launcher(test.slot.build.scenario, test.slot.build).boot() as running:
        yield running


def page(request: pytest.FixtureRequest, browser: Browser, scenario: Scenario, app: App) -> Page:
    """pytest-playwright's page, signed in and at the app's first page."""
    test = _test(request)
    stage = Stage(browser, test.desk.launcher(scenario.name, test.slot.build), scenario, hold_timers=False)
    tab = stage.tab(app, request.getfixturevalue("new_context")(**context_options(app)))
    tab.walk(stage.starts[0])
    return tab.hand_over()


def feature(request: pytest.FixtureRequest, browser: Browser) -> Feature:
    """What discovery found."""
    test = _test(request)
    return Feature(test.desk.scene(test.slot.build, browser))


def task(request: pytest.FixtureRequest, scenario: Scenario, build: Build) -> TaskWork:
    """A task of the test pack, as this build left it."""
    test = _test(request)
    if not scenario.settings.task:
        raise NotMeasured(f"{scenario.file} has no [task]. Add one, or take this item out of the rubric.")
    own, host = (test.desk.launcher(scenario.name, which) for which in (test.slot.build, None))
    return TaskWork(scenario.settings.task, build, own, host, scenario.folder / HIDDEN, test.desk.folder)


def case(request: pytest.FixtureRequest) -> CaseFile:
    """Where a script files its result."""
    test = _test(request)
    return CaseFile(test.desk.folder, test.drafts, uses_the_app=bool({"app", "feature"} & set(test.fixturenames)))


def judge(request: pytest.FixtureRequest, scenario: Scenario, build: Build) -> Judge:
    """The scoring agent, on one model of the panel."""
    test = _test(request)
    desk = test.desk
    # The saved plan knows what the check found each judge able to see.
    plan = next(judge for judge in desk.folder.run().judges if judge.label == test.slot.scorer)
    purse = Purse(desk.folder, desk.scratch, desk.run.budget, desk.calls_at_once)
    scene = None if scenario.settings.task else desk.scene(test.slot.build, request.getfixturevalue("browser"))
    return Judge(plan, test.item, Subject(scenario, build, scene), purse, test.drafts)
