"""What a build lost points for, cause by cause, and what fixing each is worth."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from pytest_pxbench.records.cases import SEVERITIES, Case, Finding, State
from pytest_pxbench.records.runs import Item, ScenarioPlan
from pytest_pxbench.records.summary import BuildResult, Cell, ItemResult
from pytest_pxbench.scoring.composite import score_for
from pytest_pxbench.scoring.delivery import deciding_items
from pytest_pxbench.scoring.summary import score_items

Effect = tuple[ItemResult, Finding]


@dataclass(frozen=True)
class Cause:
    effects: tuple[Effect, ...]
    """The worst first."""
    blocked: tuple[ItemResult, ...]
    """The items that could not be tried because of it."""
    epoch: int
    worth: float | None = None
    """What the composite would gain, if the blocked items then scored 1. None where there is no composite."""

    @property
    def finding(self) -> Finding:
        return self.effects[0][1]

    @property
    def items(self) -> list[str]:
        return list(dict.fromkeys(item.id for item in (*(item for item, _ in self.effects), *self.blocked)))


def deciding_case(item: ItemResult) -> Case | None:
    """One that agrees with the published result."""
    return next((case for case in item.cases if (case.state, case.score) == (item.state, item.score)), None)


def causes_of(build: BuildResult, scenario: ScenarioPlan) -> list[Cause]:
    """The most valuable first."""
    lost = [item for item in build.items if item.points not in (None, 1)]
    declared = {item.id: item for item in scenario.items}
    blockers = {item.id: found for item in lost if (found := _blocker(item, declared[item.id], lost, scenario))}
    effects = [(item, finding) for item in lost if item.id not in blockers for finding in _findings(item)]
    causes = []
    for group in _grouped(sorted(effects, key=lambda effect: _rank(effect[1]))):
        blocked = tuple(item for item in lost if blockers.get(item.id) in {own.id for own, _ in group})
        causes.append(Cause(tuple(group), blocked, build.epoch))
    if build.composite is not None:
        causes = [replace(cause, worth=_worth(cause, build, scenario)) for cause in causes]
    return sorted(causes, key=_order)


def causes_in(cell: Cell, scenario: ScenarioPlan) -> list[Cause]:
    """Over all epochs. Each is worth what the mean would gain."""
    merged: dict[tuple[str, str], Cause] = {}
    for cause in (cause for build in cell.builds for cause in causes_of(build, scenario)):
        key = cause.items[0], cause.finding.id or ("" if cause.effects[0][0].score is not None else "–")
        first = merged.get(key, replace(cause, worth=0))
        worth = None if cell.mean is None else (first.worth or 0) + (cause.worth or 0) / len(cell.builds)
        merged[key] = replace(first, worth=worth)
    return sorted(merged.values(), key=_order)


def _order(cause: Cause) -> tuple[float, int]:
    return -round(cause.worth or 0, 9), _rank(cause.finding)


def _rank(finding: Finding) -> int:
    return SEVERITIES.index(finding.severity or "major")


def _findings(item: ItemResult) -> Sequence[Finding]:
    if (case := deciding_case(item)) is None:
        return [Finding(problem=item.note)]
    picture = next((path for path in case.evidence if path.endswith((".jpg", ".png"))), None)
    return case.findings or [Finding(problem=case.found, screenshot=picture)]


def _blocker(result: ItemResult, item: Item, lost: Sequence[ItemResult], scenario: ScenarioPlan) -> str | None:
    """The item that found a flow broken, behind which this one lies. All searched flows lie behind creating."""
    if result.state is not State.NOT_ATTEMPTED or not item.needs:
        return None
    deciding = (each.id for flow in (*item.needs, "create") for each in deciding_items(scenario, flow))
    return next((name for name in deciding if any(each.id == name and each.score == 0 for each in lost)), None)


def _signs(effect: Effect) -> Iterator[object]:
    """Findings that share any of these have one cause."""
    item, finding = effect
    yield finding.id or finding.problem
    if finding.location:
        yield finding.location.file, finding.location.line
    elif finding.element:
        yield item.id, re.sub(r"\d+", "", finding.problem)


def _grouped(effects: Sequence[Effect]) -> list[list[Effect]]:
    groups: list[list[Effect]] = []
    by_sign: dict[object, list[Effect]] = {}
    for effect in effects:
        group = next((by_sign[sign] for sign in _signs(effect) if sign in by_sign), [])
        if not group:
            groups.append(group)
        group.append(effect)
        by_sign |= dict.fromkeys(_signs(effect), group)
    return groups


def _worth(cause: Cause, build: BuildResult, scenario: ScenarioPlan) -> float:
    def mended(item: ItemResult) -> ItemResult:
        if item.id not in cause.items:
            return item
        own = sum(each is item for each, _ in cause.effects)
        score = max(score_for(len(_findings(item)) - own if own else 0), item.points or 0)
        return item.model_copy(update={"state": State.SCORED, "score": score})

    return (score_items(build.epoch, scenario, [*map(mended, build.items)]).composite or 0) - (build.composite or 0)
