"""What the setup check found of each item."""

from typing import Literal

from pytest_pxbench.records.base import FORMAT, Record, Verbatim

Outcome = Literal["needs_fix", "footnote", "ready", "not checked"]


class Remark(Record):
    about: Literal["declaration", "convention", "reference", "nop", "model"]
    outcome: Outcome
    detail: str = ""


class Check(Record):
    format: int = FORMAT
    key: Verbatim[str]
    """A digest of the fingerprint without its judges, the reference and the map."""
    items: dict[str, tuple[Remark, ...]]

    def outcome(self, item: str) -> Outcome:
        found = {remark.outcome for remark in self.items.get(item, ())}
        return "needs_fix" if "needs_fix" in found else "footnote" if "footnote" in found else "ready"

    def details(self, outcome: Outcome) -> dict[str, str]:
        """The check's remarks on each item that has this outcome."""
        return {
            item: " ".join(remark.detail for remark in remarks if remark.outcome == outcome)
            for item, remarks in self.items.items()
            if self.outcome(item) == outcome
        }
