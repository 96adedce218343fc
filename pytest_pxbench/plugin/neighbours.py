"""Keeping what a project set up for its own tests from deciding a run."""

import gc
import warnings
from collections.abc import Collection, Generator, Iterator
from contextlib import contextmanager
from dataclasses import replace
from types import ModuleType
from typing import cast

import pytest
from _pytest.config import ConftestImportFailure
from _pytest.fixtures import FuncFixtureInfo

_LEFT_OUT = pytest.StashKey[list[ConftestImportFailure]]()


def load_conftests(config: pytest.Config) -> Generator[None, None, None]:
    """Around pytest's own loading. A conftest.py may need packages or services that scoring does not."""
    given = config.known_args_namespace
    if not given.file_or_dir and not any(str(arg).startswith("--cov") for arg in config.invocation_params.args):
        given.no_cov = True  # pytest-cov would replace the project's coverage data with an empty run's.
    left_out = config.stash[_LEFT_OUT] = []
    failure = None
    try:
        yield
    except ConftestImportFailure as error:
        failure = error
    while failure:
        # Its hooks could change a score, so the run cannot do without it.
        if b"pxbench" in failure.path.read_bytes() or config.pluginmanager.has_plugin(str(failure.path)):
            raise failure
        left_out.append(failure)
        config.pluginmanager.register(ModuleType("conftest"), str(failure.path))  # pytest takes it for loaded.
        try:
            config.pytest_load_initial_conftests(config)
            failure = None
        except ConftestImportFailure as error:
            failure = error


@contextmanager
def without_warnings() -> Iterator[None]:
    """Our libraries' warnings are no fault of a project that has made warnings errors."""
    with warnings.catch_warnings(action="ignore"):
        try:
            yield
        finally:
            gc.collect()  # Docker's client leaves a socket open where there is no engine. It would warn in a test.


def own_fixtures(module: pytest.Module, function: object) -> FuncFixtureInfo:
    """What an item asks for, without the autouse fixtures of conftest.py files and of other plugins."""
    manager = module.session._fixturemanager
    info = manager.getfixtureinfo(module, function, None)  # type: ignore[arg-type]
    marks = [mark for mark in getattr(function, "pytestmark", ()) if mark.name == "usefixtures"]
    named = [name for mark in (*module.iter_markers("usefixtures"), *marks) for name in mark.args]

    def is_playwrights(name: str) -> bool:
        return any(d.func.__module__.startswith("pytest_playwright.") for d in info.name2fixturedefs.get(name, ()))

    foreign = {name for name in manager._getautousenames(module.session) if not is_playwrights(name)}
    initial = tuple(dict.fromkeys([*(n for n in info.initialnames if n not in foreign), *named, *info.argnames]))
    closure, definitions = manager.getfixtureclosure(module, initial, frozenset())
    return replace(info, initialnames=initial, names_closure=closure, name2fixturedefs=definitions)


def shield(test: pytest.Item) -> None:
    """From limits that suit a project's unit tests. The rubric's own marks come later, and so outrank these."""
    test.add_marker(pytest.mark.filterwarnings("default", "ignore::UserWarning:pydantic"), append=False)
    if test.config.pluginmanager.has_plugin("timeout") and not test.get_closest_marker("timeout"):
        test.add_marker(pytest.mark.timeout(0))  # A scorer may wait an hour for its build.


class Neighbours:
    def __init__(self, config: pytest.Config, scenarios: Collection[str], *, with_their_tests: bool) -> None:
        self._config, self._scenarios = config, scenarios
        self._left_out = config.stash.get(_LEFT_OUT, [])
        self._theirs_ran = False
        if with_their_tests and self._left_out:
            raise pytest.UsageError(
                f"{self._left_out[0]}: the tests that you named need this file. Mend it, or name none of them."
            )
        if not with_their_tests:
            # Builds and reports are made outside our tests too, where no mark reaches.
            for filters in (config.getini("filterwarnings"), config.known_args_namespace.pythonwarnings or []):
                filters[:] = [line for line in filters if line.partition(":")[0].strip() not in ("e", "error")]

    def pytest_sessionstart(self) -> None:
        # pytest has applied the project's filters already, and applies them afresh to each of the project's tests.
        live = cast(list[tuple[object, ...]], warnings.filters)
        live[:] = [entry for entry in live if entry[0] != "error"]

    def pytest_report_header(self) -> list[str]:
        return [f"pxbench: going on without a conftest.py that does not load. {failure}" for failure in self._left_out]

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        self._theirs_ran |= report.nodeid.partition("::")[0] not in self._scenarios

    @pytest.hookimpl(wrapper=True, trylast=True)
    def pytest_runtestloop(self) -> Generator[None, object, object]:
        result = yield
        if not self._theirs_ran and (coverage := self._config.pluginmanager.get_plugin("_cov")):
            coverage.options.cov_fail_under = 0
        return result
