"""How far a run has come, in a line."""

import time
from collections.abc import Iterable

from pytest_pxbench.records.run_folder import RunFolder


class ProgressCounter:
    def __init__(self, folder: RunFolder, builds: int = 0, tests: Iterable[str] = ()) -> None:
        self._folder, self._builds, self._owed = folder, builds, set(tests)
        self._cases, self._began = len(self._owed), time.monotonic()

    def filed(self, test: str) -> None:
        self._owed.discard(test)

    def line(self, unready: int) -> str:
        folder, built, filed = self._folder, self._builds - unready, self._cases - len(self._owed)
        dollars = (folder.ledger.total() + folder.agent_ledger.total()).dollars
        parts = [f"{built} of {self._builds} builds", f"{filed} of {self._cases} cases"]
        parts.append("spending unknown" if dollars is None else f"${dollars:.2f} spent")
        if built or filed:  # Building and scoring each count as half of the work.
            done = (built / self._builds + filed / self._cases) / 2
            parts.append(f"roughly {max((time.monotonic() - self._began) * (1 - done) / done / 60, 1):.0f} min left")
        return f"progress: {', '.join(parts)}"
