"""Picking a sandbox, and stopping all of its processes when a run is interrupted."""

import threading
from collections.abc import Sequence
from contextlib import suppress
from weakref import WeakSet

from pytest_pxbench.errors import NotMeasured, Refusal, suggest
from pytest_pxbench.sandbox.base import Job, Process, Sandbox, toolchain
from pytest_pxbench.sandbox.unconfined import Unconfined


def choose(name: str, known: Sequence[Sandbox], *, only_trusted_work: bool) -> Sandbox:
    """`known` is strongest first, without `none`."""
    by_name: dict[str, Sandbox] = {sandbox.name: sandbox for sandbox in (*known, Unconfined())}
    if name == "auto":
        reasons = []
        for sandbox in known:
            if not (reason := sandbox.unavailable()):
                return sandbox
            reasons.append(f"  {sandbox.name}: {reason}")
        if not only_trusted_work:
            raise Refusal(
                "No sandbox works on this machine:\n" + "\n".join(reasons) + "\n"
                "Mend one, or pass --pxbench-sandbox=none to run this code unconfined."
            )
        name = "none"
    if name not in by_name:
        raise Refusal(f"There is no sandbox {name!r}. {suggest(name, ['auto', *by_name])}")
    if reason := by_name[name].unavailable():
        raise Refusal(f"The sandbox {name!r} does not work here: {reason}")
    return by_name[name]


class Tracked:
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
            with suppress(NotMeasured):  # What it leaves is of no use now.
                process.stop()


def require_undisturbed(sandbox: Sandbox) -> None:
    """Call before keeping a result: work whose processes were stopped under it is no result."""
    if reason := sandbox.unavailable():
        raise NotMeasured(reason)
