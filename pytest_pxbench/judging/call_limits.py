"""Limits that hold across workers: the run's budget, and calls at once to one provider."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import cycle
from pathlib import Path

from filelock import FileLock, Timeout

from pytest_pxbench.records.run_folder import RunFolder
from pytest_pxbench.text import slug


@dataclass(frozen=True)
class CallLimits:
    folder: RunFolder
    locks: Path
    budget: float | None
    calls_at_once: int = 4

    @contextmanager
    def turn(self, provider: str) -> Iterator[None]:
        for seat in cycle(range(self.calls_at_once)):
            try:
                held = FileLock(self.locks / f"{slug(provider)}-{seat}.lock").acquire(blocking=False)
                break
            except Timeout:
                time.sleep(0.02)
        with held:
            self.folder.require_funds(self.budget)
            yield
