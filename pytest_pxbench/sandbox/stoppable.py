"""Stopping all of a sandbox's processes when a run is interrupted."""

import threading
from contextlib import suppress
from weakref import WeakSet

from pytest_pxbench.errors import NotMeasured
from pytest_pxbench.sandbox.protocol import Job, Process, Sandbox, toolchain


class StoppableSandbox:
    """A working sandbox that can stop everything it started."""

    def __init__(self, sandbox: Sandbox) -> None:
        self.name = sandbox.name
        self._closed = False
        self._sandbox = sandbox
        self._processes: WeakSet[Process] = WeakSet()
        self._lock = threading.Lock()

    def unavailable(self) -> str | None:
        return "The run was interrupted." if self._closed else None

    def toolchain(self, image: str | None) -> str:
        return toolchain(self._sandbox, image)

    def start(self, job: Job) -> Process:
        process = self._sandbox.start(job)
        with self._lock:
            if not self._closed:
                self._processes.add(process)
                return process
        process.stop()
        raise NotMeasured(self.unavailable())

    def close(self) -> None:
        with self._lock:
            self._closed = True
        for process in list(self._processes):
            with suppress(NotMeasured):  # The run is ending, so the process's output is not needed.
                process.stop()


def require_undisturbed(sandbox: Sandbox) -> None:
    """Raises if the sandbox was stopped. Call it before keeping a result, which may then be partial."""
    if reason := sandbox.unavailable():
        raise NotMeasured(reason)
