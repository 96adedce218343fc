"""Every paid call of a run, those of cases that were later tried again included."""

from contextlib import suppress
from pathlib import Path

from pytest_pxbench.records.cases import Usage


class Ledger:
    def __init__(self, path: Path) -> None:
        self._path = path

    def add(self, usage: Usage) -> None:
        # One short append is atomic, so workers need no lock. The leading break ends any half-written line.
        with self._path.open("a") as file:
            file.write(f"\n{usage.model_dump_json()}")

    def total(self) -> Usage:
        lines = self._path.read_text().splitlines() if self._path.exists() else []
        total = Usage()
        for line in filter(None, lines):
            with suppress(ValueError):  # A killed process may leave a half-written line.
                total += Usage.model_validate_json(line)
        return total

    def absorb(self, other: "Ledger") -> None:
        if (spent := other.total()).turns:
            self.add(spent)
