"""The agent protocol."""

import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Protocol

from pytest_pxbench.sandbox.protocol import Job, Sandbox

_POLL_SECONDS = 0.1


class OutOfTime(Exception):
    """Ends an attempt at its time limit. Whatever is in the workspace is frozen."""


@dataclass(frozen=True)
class AttemptMonitor:
    check: Callable[[], None] = lambda: None
    """Raises if the attempt must end now."""
    waited: Callable[[], float] = lambda: 0
    """The seconds so far that do not count against the time limit."""
    before: Callable[[Job], None] = lambda job: None
    """Called before each command."""


class Attempt:
    """One try at a brief. All its commands share one workspace, log and time limit."""

    def __init__(
        self,
        brief: str,
        epoch: int,
        sandbox: Sandbox,
        template: Job,
        seconds: float,
        watch: AttemptMonitor | None = None,
    ) -> None:
        self.brief = brief
        self.epoch = epoch
        self.env = template.env
        """The variables of every command, with the gateway's addresses and token."""
        self._sandbox, self._template, self._watch = sandbox, template, watch or AttemptMonitor()
        self._limit, self._began = seconds, time.monotonic()

    @property
    def seconds(self) -> float:
        """The time used so far. Starting sandboxes and waiting for a provider do not count."""
        return time.monotonic() - self._began - self._watch.waited()

    def run(
        self,
        command: str,
        *,
        stdin: str = "",
        env: Mapping[str, str] | None = None,
        readable: Sequence[Path] = (),
        home: Mapping[str, bytes] | None = None,
    ) -> int:
        """Run a shell command in the workspace, and return its exit status."""
        env, readable = {**self.env, **(env or {})}, (*self._template.readable, *readable)
        job = replace(self._template, command=command, stdin=stdin, env=env, readable=readable, home=home or {})
        began = time.monotonic()
        self._watch.before(job)
        process = self._sandbox.start(job)
        self._began += time.monotonic() - began
        try:
            while (status := process.wait(_POLL_SECONDS)) is None:
                self._watch.check()
                if self.seconds > self._limit:
                    raise OutOfTime
        finally:
            process.stop()
        return status


class Agent(Protocol):
    def work(self, attempt: Attempt) -> int:
        """Build the brief with `attempt.run`, and return the agent's exit status."""
