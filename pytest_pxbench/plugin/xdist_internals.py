"""Every private part of xdist that we use. pyproject.toml pins xdist for them, and test_internals.py checks each."""

from collections.abc import Callable, Generator, Sequence
from typing import Any

import pytest

Worker = Any
"""xdist's WorkerController."""


def call_on_main_loop(config: pytest.Config, function: Callable[[], None]) -> Callable[[], None]:
    """Returns a trigger that any thread may call. xdist's loop sleeps until an event, then calls `worker_EVENT`."""
    session: Any = config.pluginmanager.get_plugin("dsession")
    session.worker_build_ready = function
    return lambda: session.queue.put(("build_ready", {}))


def send_tests(worker: Worker, indices: Sequence[int], collected: int) -> None:
    """A worker starts a test only once it has been sent the next, so the placeholder is sent after the last."""
    worker.send_runtest_some([*indices, collected])


class _Placeholder(pytest.Item):
    def runtest(self) -> None:
        pass


class PlaceholderTest:
    """A worker's plugin. It appends the placeholder to the collected tests, and never runs or reports it."""

    @pytest.hookimpl(wrapper=True)
    def pytest_runtestloop(self, session: pytest.Session) -> Generator[None, object, object]:
        session.items.append(_Placeholder.from_parent(session, name="placeholder"))
        try:
            return (yield)
        finally:
            session.items.pop()

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_protocol(self, item: pytest.Item) -> bool | None:
        return isinstance(item, _Placeholder) or None
