"""Keeping a project's own plugins, conftest.py files and settings from affecting a run."""

import gc
import warnings
from collections.abc import Collection, Generator, Iterator
from contextlib import contextmanager
from typing import cast

import pytest

from pytest_pxbench.plugin.pytest_internals import ConftestImportFailure, load_conftests_without

_LEFT_OUT = pytest.StashKey[list[ConftestImportFailure]]()
# A user can do nothing about these. The second is pytest's, about how pytest-playwright defines `base_url`.
_LIBRARIES_WARNINGS = ("ignore::UserWarning:pydantic", "ignore:(?s)Session-scoped fixtures.*'base_url'")


def load_conftests(config: pytest.Config) -> Generator[None, None, None]:
    """Wraps pytest's loading, and goes on without a conftest.py that needs packages or services we do not."""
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
        # A conftest.py with our hooks could change a score, so it is never skipped.
        if b"pxbench" in failure.path.read_bytes() or config.pluginmanager.has_plugin(str(failure.path)):
            raise failure
        left_out.append(failure)
        try:
            load_conftests_without(config, failure.path)
            failure = None
        except ConftestImportFailure as error:
            failure = error


@contextmanager
def without_warnings() -> Iterator[None]:
    """Ignore our libraries' warnings, since a project may have made warnings errors."""
    with warnings.catch_warnings(action="ignore"):
        try:
            yield
        finally:
            gc.collect()  # Docker's client leaves a socket open where there is no engine. It would warn in a test.


def lift_project_limits(test: pytest.Item) -> None:
    """Turn off a project's timeout and warning filters for an item. The rubric's own marks outrank these."""
    test.add_marker(pytest.mark.filterwarnings("default", *_LIBRARIES_WARNINGS), append=False)
    if test.config.pluginmanager.has_plugin("timeout") and not test.get_closest_marker("timeout"):
        test.add_marker(pytest.mark.timeout(0))  # A scorer may wait an hour for its build.


class OtherPlugins:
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
