"""Every paid call of a run, those of cases that were later tried again included."""

from pathlib import Path

from pytest_pxbench.records.cases import Usage


class Ledger:
    def __init__(self, path: Path) -> None:
        self._path = path

    def add(self, usage: Usage) -> None:
        # One short append is atomic, so workers need no lock. The leading break ends any torn line.
        with self._path.open("a") as file:
            file.write(f"\n{usage.model_dump_json()}")

    def total(self) -> Usage:
        lines = self._path.read_text().splitlines() if self._path.exists() else []
        return sum((Usage.model_validate_json(line) for line in lines if line.endswith("}")), Usage())
