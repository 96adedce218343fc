"""The fixtures of an item. They belong to the scenario's node, so a project's own `app` cannot shadow them."""

import shutil
from collections.abc import Callable, Iterator
from contextlib import closing
from functools import partial
from itertools import count
from pathlib import Path
from typing import Any

import pytest
from playwright.sync_api import Browser, Page

from pytest_pxbench.browser.launch import launch
from pytest_pxbench.browser.tab import context_options
from pytest_pxbench.browser.tab_factory import TabFactory
from pytest_pxbench.builds.app import App
from pytest_pxbench.builds.build import Build, Shell
from pytest_pxbench.errors import NotMeasured
from pytest_pxbench.judging.call_limits import CallLimits
from pytest_pxbench.judging.judge import Judge, Subject
from pytest_pxbench.judging.user import User
from pytest_pxbench.plugin.scorer_item import ScorerTest
from pytest_pxbench.probes.context import Feature
from pytest_pxbench.probes.task import TaskWork
from pytest_pxbench.records.runs import JudgePlan
from pytest_pxbench.runs.case_fixture import CaseFixture
from pytest_pxbench.sandbox.protocol import Sandbox
from pytest_pxbench.scenario.loader import HIDDEN, Scenario

_OF_ANOTHER_SERVER = ("base_url", "proxy", "storage_state")


def register(node: pytest.Collector) -> None:
    pytest.register_fixture(name="browser", func=browser, node=node, scope="session")
    for fixture in (scenario, sandbox, build, shell, app, page, feature, task, case, judge, user):
        pytest.register_fixture(name=fixture.__name__, func=fixture, node=node)


def register_context_args(module: pytest.Module) -> None:
    """Register on the module, after its own fixtures, so that ours wraps every other `browser_context_args`."""

    def browser_context_args(browser_context_args: dict[str, Any]) -> dict[str, Any]:
        return {name: value for name, value in browser_context_args.items() if name not in _OF_ANOTHER_SERVER}

    pytest.register_fixture(name="browser_context_args", func=browser_context_args, node=module)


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
    return test.filer.scenarios[test.case_id.build.scenario]


def sandbox(request: pytest.FixtureRequest) -> Sandbox:
    """The run's sandbox."""
    return _test(request).filer.sandbox


def build(request: pytest.FixtureRequest) -> Build:
    """The frozen build. Its agent ran once, however many items and workers ask."""
    test = _test(request)
    return test.filer.build(test.case_id.build)


def shell(request: pytest.FixtureRequest) -> Shell:
    """Runs a command on a copy of the build, in a new sandbox."""
    test = _test(request)
    return Shell(test.filer.launcher(test.case_id.build.scenario, test.case_id.build), test.path.parent)


def app(request: pytest.FixtureRequest) -> Iterator[App]:
    """The build, running at `app.url` in a new sandbox with fresh data."""
    test = _test(request)
    with test.filer.launcher(test.case_id.build.scenario, test.case_id.build).boot() as running:
        yield running


def page(request: pytest.FixtureRequest, browser: Browser, scenario: Scenario, app: App) -> Page:
    """pytest-playwright's page, signed in and at the app's first page."""
    test = _test(request)
    launcher = test.filer.launcher(scenario.name, test.case_id.build)
    tab_factory = TabFactory(browser, launcher, scenario, scripted=False)
    marker = test.get_closest_marker("browser_context_args")
    given = {*request.getfixturevalue("browser_context_args"), *(marker.kwargs if marker else ())}
    defaults = {name: value for name, value in context_options(app).items() if name not in given}
    tab = tab_factory.tab(app, request.getfixturevalue("new_context")(**defaults))
    tab.walk(tab_factory.starts[0])
    return tab.hand_over()


def feature(request: pytest.FixtureRequest) -> Feature:
    """What scripts found."""
    test = _test(request)
    return test.filer.feature(test.case_id.build, partial(request.getfixturevalue, "browser"), _trace_files(request))


def _trace_files(request: pytest.FixtureRequest) -> Callable[[], Path] | None:
    """Probes and judges follow --tracing but, like the search, ignore `browser_context_args`."""
    test, tracing = _test(request), request.config.getoption("--tracing")
    if tracing == "off":
        return None
    folder, numbers = Path(request.getfixturevalue("output_path")) / "tabs", count(1)
    if tracing == "retain-on-failure":
        request.addfinalizer(lambda: None if test.fell_short else shutil.rmtree(folder, ignore_errors=True))
    return lambda: folder / f"trace-{next(numbers)}.zip"


def task(request: pytest.FixtureRequest, scenario: Scenario, build: Build) -> TaskWork:
    """A task of the test pack, as this build left it."""
    test = _test(request)
    if not scenario.settings.task:
        raise NotMeasured(f"{scenario.file} has no [task]. Add one, or take this item out of the rubric.")
    own, host = (test.filer.launcher(scenario.name, which) for which in (test.case_id.build, None))
    hidden = scenario.task_checks, scenario.folder / HIDDEN
    return TaskWork(scenario.settings.task, build, own, host, *hidden, test.filer.folder)


def case(request: pytest.FixtureRequest) -> CaseFixture:
    """Where a script files its result."""
    test = _test(request)
    return CaseFixture(test.filer.folder, test.drafts, uses_the_app=bool({"app", "feature"} & set(test.fixturenames)))


def judge(request: pytest.FixtureRequest, scenario: Scenario, build: Build) -> Judge:
    """The judge, on one model of the panel."""
    test = _test(request)
    filer = test.filer
    plan, limits = _model_of(test)
    subject = Subject(scenario, build, None)
    if not scenario.settings.task:
        store = filer.experiments(test.case_id.build)
        setting = store.setting(request.getfixturevalue("browser"), _trace_files(request))
        subject = Subject(scenario, build, setting, store.flows_seen())
    return Judge(plan, test.item, subject, limits, test.drafts)


def user(request: pytest.FixtureRequest, browser: Browser, scenario: Scenario, app: App) -> Iterator[User]:
    """Someone who sees only the screen, played by one model of the panel."""
    test = _test(request)
    if not test.item.user_task:
        raise NotMeasured("The fixture `user` is for user tasks. Put @user_task(steps=…) in place of @item.")
    launcher = test.filer.launcher(scenario.name, test.case_id.build)
    tab_factory = TabFactory(browser, launcher, scenario, scripted=False, next_trace_file=_trace_files(request))
    with closing(User(*_model_of(test), test.item.expected, test.item.user_task, tab_factory, app)) as person:
        yield person


def _model_of(test: ScorerTest) -> tuple[JudgePlan, CallLimits]:
    filer = test.filer
    # The saved plan records whether each judge can see images.
    plan = next(judge for judge in filer.folder.run().judges if judge.label == test.case_id.scorer)
    return plan, CallLimits(filer.folder, filer.scratch, filer.run.budget, filer.calls_at_once)
