"""Gates on published results. An incomplete measurement passes none."""

from collections.abc import Iterator
from dataclasses import dataclass

from pytest_pxbench.records.runs import Item
from pytest_pxbench.records.summary import Summary


@dataclass(frozen=True)
class Verdict:
    test_id: str
    passed: bool
    message: str


def under_pass_mark(item: Item, points: float | None) -> bool:
    return points is not None and points < item.pass_mark


def fail_under(summary: Summary, threshold: float | None) -> Iterator[Verdict]:
    if threshold is None:
        return
    for cell in summary.cells:
        test_id = f"{cell.scenario}::gates::fail_under[{cell.label}]"
        if cell.mean is None:
            yield Verdict(test_id, False, "There is no composite to hold against the gate.")
        else:
            passed = cell.mean >= threshold
            yield Verdict(test_id, passed, f"The composite {cell.mean:.4g} is {'not ' * passed}under {threshold:g}.")
