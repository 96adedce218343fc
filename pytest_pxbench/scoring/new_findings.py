"""The pull-request gate: the findings of a branch, less those of its base and those that are waived."""

from collections.abc import Iterator

from pytest_pxbench.records.cases import Finding, State
from pytest_pxbench.records.runs import PROBED_HOST, Run, ScenarioPlan
from pytest_pxbench.records.summary import Cell, Gate, ItemResult, NewFinding, Summary
from pytest_pxbench.scoring.gates import gate
from pytest_pxbench.text import counted


def conclude_pull_request(run: Run, summary: Summary) -> Summary:
    """With no brief there is nothing to deliver, and so no composite."""
    bases = {cell.scenario: cell for cell in summary.cells if cell.agent == PROBED_HOST}
    blank = dict.fromkeys(("quality", "delivered", "bounds", "attempted_mean"))
    cells = []
    for cell in summary.cells:
        builds = tuple(build.model_copy(update=blank | {"composite": None}) for build in cell.builds)
        cells.append(cell.model_copy(update=blank | {"mean": None, "builds": builds}))
    gates = [_gate(run, cell, bases.get(cell.scenario)) for cell in cells if cell.agent != PROBED_HOST]
    return summary.model_copy(update={"cells": tuple(cells), "gates": tuple(gates), "findings_only": True})


def _gate(run: Run, cell: Cell, base: Cell | None) -> Gate:
    if not all(each.builds[0].complete for each in (cell, base) if each):
        return gate("new_findings", cell, False, "Some items were not measured.")
    before = {item.id: item for item in base.builds[0].items} if base else {}
    scenario = run.scenario(cell.scenario)
    found = [each for item in cell.builds[0].items for each in _new(scenario, item, before.get(item.id))]
    open_ones = sum(not each.waived for each in found)
    commit = f" {run.merge_base[:8]}" if run.merge_base else ""
    message = f"{counted(open_ones, 'finding')} that the merge base{commit} lacks"
    message += f", and {len(found) - open_ones} waived" * (len(found) > open_ones)
    if left_out := sum(each.startswith(f"{cell.scenario}::") for each in run.deselected):
        message += f"; {counted(left_out, 'item')} deselected"
    return gate("new_findings", cell, not open_ones, f"{message}.").model_copy(update={"findings": tuple(found)})


def _new(scenario: ScenarioPlan, item: ItemResult, before: ItemResult | None) -> Iterator[NewFinding]:
    if item.points in (None, 1):
        return
    (case,), earlier = item.cases, before.points if before else None
    known = {str(finding) for each in (before.cases if before else ()) for finding in each.findings}
    # An item that names no findings has only its score to go by.
    whole = [Finding(problem=case.found, screenshot=next(iter(case.evidence), None))]
    fell = (item.points or 0) < (float(item.state is State.SCORED) if earlier is None else earlier)
    for finding in [each for each in case.findings if str(each) not in known] or whole * fell:
        reasons = [
            waiver.reason
            for waiver in scenario.waivers
            if waiver.item.lower() == item.id.lower() and waiver.finding.lower() in str(finding).lower()
        ]
        yield NewFinding(item=item.id, finding=finding, waived=next(iter(reasons), ""))
