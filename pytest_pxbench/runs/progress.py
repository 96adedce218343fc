"""How far a run has come, in a line."""

import time
from collections.abc import Iterable

from pytest_pxbench.records.run_folder import RunFolder

_OF_LATE_SECONDS = 180


class ProgressCounter:
    def __init__(self, folder: RunFolder, builds: int = 0, tests: Iterable[str] = ()) -> None:
        self._folder, self._builds, self._owed = folder, builds, set(tests)
        self._cases, self._began = len(self._owed), time.monotonic()
        self._shares = [(self._began, 0.0)]
        """When a line was asked for, and how much was done then."""

    def filed(self, test: str) -> None:
        self._owed.discard(test)

    def line(self, unready: int) -> str:
        folder, built, filed = self._folder, self._builds - unready, self._cases - len(self._owed)
        dollars = (folder.ledger.total() + folder.agent_ledger.total()).dollars
        parts = [f"{built} of {self._builds} builds", f"{filed} of {self._cases} cases"]
        if self._builds and not (built or filed):
            parts = ["building and exploring, which comes before any case"]
        parts.append("spending unknown" if dollars is None else f"${dollars:.2f} spent")
        now = time.monotonic()
        parts.append(f"{(now - self._began) / 60:.0f} min so far")
        if self._builds > 1 and self._cases:  # Building and scoring each count as half of the work.
            parts += self._time_left(now, (built / self._builds + filed / self._cases) / 2)
        return f"progress: {', '.join(parts)}"

    def _time_left(self, now: float, done: float) -> list[str]:
        """By the pace of late, since slow builds and judges are what is left at the end. Nothing while it stalls."""
        has_moved = done > self._shares[-1][1]
        self._shares.append((now, done))
        then, earlier = next((s for s in reversed(self._shares) if now - s[0] >= _OF_LATE_SECONDS), self._shares[0])
        minutes = (now - then) * (1 - done) / (done - earlier) / 60 if has_moved else 0
        return [f"roughly {minutes:.0f} min left"] if minutes >= 2 else []
