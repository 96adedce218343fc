"""Which fixes are worth the most."""

from collections.abc import Mapping

from pytest_pxbench.records.cases import Category
from pytest_pxbench.records.summary import Cell, ItemResult


def best_fixes(cell: Cell, weights: Mapping[Category, float], count: int = 3) -> list[tuple[float, ItemResult]]:
    """What the mean composite would gain if an item scored 1 in every epoch, with its worst result."""
    gains: dict[str, float] = {}
    worst: dict[str, ItemResult] = {}
    for build in cell.builds if cell.mean is not None else ():
        counted = [item for item in build.items if item.points is not None]
        totals: dict[Category, float] = {}
        for item in counted:
            totals[item.category] = totals.get(item.category, 0) + item.weight
        whole = sum(weights.get(category, 1) for category in totals) * len(cell.builds)
        for item in counted:
            if lost := 1 - (item.points or 0):
                share = item.weight / totals[item.category] * weights.get(item.category, 1) / whole
                gains[item.id] = gains.get(item.id, 0) + lost * share
                worst[item.id] = min(worst.get(item.id, item), item, key=lambda result: result.points or 0)
    return [(gains[name], worst[name]) for name in sorted(gains, key=lambda name: -round(gains[name], 10))[:count]]
