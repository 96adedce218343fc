"""Which fixes are worth the most."""

from pytest_pxbench.records.cases import State
from pytest_pxbench.records.runs import ScenarioPlan
from pytest_pxbench.records.summary import Cell, ItemResult
from pytest_pxbench.scoring.summary import score_items


def best_fixes(cell: Cell, scenario: ScenarioPlan, count: int = 3) -> list[tuple[float, ItemResult]]:
    """What the mean composite would gain if an item scored 1 in every epoch, with its worst result."""
    gains: dict[str, float] = {}
    worst: dict[str, ItemResult] = {}
    for build in cell.builds if cell.mean is not None else ():
        for item in (item for item in build.items if item.points not in (None, 1)):
            perfect = item.model_copy(update={"state": State.SCORED, "score": 1})
            mended = score_items(build.epoch, scenario, [perfect if each is item else each for each in build.items])
            gain = (mended.composite or 0) - (build.composite or 0)
            gains[item.id] = gains.get(item.id, 0) + gain / len(cell.builds)
            worst[item.id] = min(worst.get(item.id, item), item, key=lambda result: result.points or 0)
    best = sorted((name for name in gains if gains[name] > 0), key=lambda name: -round(gains[name], 9))
    return [(gains[name], worst[name]) for name in best[:count]]
