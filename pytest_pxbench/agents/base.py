"""The agent protocol."""

import time
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Protocol

from pytest_pxbench.sandbox.base import Job, Sandbox, run_job


class OutOfTime(Exception):
    """Ends an attempt at its time limit. Whatever is in the workspace is frozen."""


class Attempt:
    """One try at a brief. All its commands share one workspace, log and time limit."""

    def __init__(self, brief: str, epoch: int, sandbox: Sandbox, template: Job, seconds: float) -> None:
        self.brief = brief
        self.epoch = epoch
        self._sandbox, self._template = sandbox, template
        self._deadline = time.monotonic() + seconds

    def run(
        self,
        command: str,
        *,
        stdin: str = "",
        env: Mapping[str, str] | None = None,
        readable: Sequence[Path] = (),
    ) -> int:
        """Run a shell command in the workspace, and return its exit status."""
        variables = {**self._template.env, **(env or {})}
        job = replace(self._template, command=command, stdin=stdin, env=variables, readable=readable)
        status = run_job(self._sandbox, job, max(self._deadline - time.monotonic(), 0))
        if status is None:
            raise OutOfTime
        return status


class Agent(Protocol):
    def work(self, attempt: Attempt) -> int:
        """Build the brief with `attempt.run`, and return the agent's exit status."""
