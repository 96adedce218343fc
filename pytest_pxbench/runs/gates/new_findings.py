"""`--pxbench-gate=new-findings`: fail on a finding that a branch has and its merge base lacks.

`plan` says which builds and items the run needs, and `read` gives the verdict from their cases.
"""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from pytest_pxbench.agents.git_branch import Branch
from pytest_pxbench.errors import Refusal, suggest
from pytest_pxbench.records.cases import SEVERITIES, Finding, Reach, Severity, State
from pytest_pxbench.records.runs import DOES_NOT_RUN, PROBED_HOST, Coverage, Run, ScenarioPlan
from pytest_pxbench.records.summary import Cell, Gate, ItemResult, NewFinding, Summary
from pytest_pxbench.runs.gates.merge_base import MergeBase, read_waivers
from pytest_pxbench.runs.gates.score_gates import gate
from pytest_pxbench.runs.options import Options
from pytest_pxbench.runs.subjects import Subjects, agent_specs, subjects_of
from pytest_pxbench.text import counted

NAME = "new-findings"
_MOST_MISSED = 5
_COVERAGE = Coverage(feature_required=False, source=False, host_screens=True, looks=6)


def scripts_alone(options: Options) -> Options:
    """There is no composite, so judges, epochs and any other gates from the project's ini file are dropped."""
    options = replace(options, judges=("none",), auditors=(), epochs=1, unchecked=True)
    return replace(options, fail_under=None, baseline=None, strict=False)


def plan(options: Options, earlier: Run | None, scratch: Path) -> Subjects:
    """The branch, scored by the scenarios of its merge base."""
    if options.gate != NAME:
        raise Refusal(f"There is no gate {options.gate!r}. {suggest(options.gate or '', [NAME])}")
    if options.rescore or (earlier and not earlier.gate):
        raise Refusal(f"A run under the gate {NAME} starts from a branch. Give --pxbench-agent=git:REF.")
    branches = [spec.partition(":") for spec in agent_specs(options, earlier) if spec != PROBED_HOST]
    if [kind.strip().lower() for kind, _, _ in branches] != ["git"]:
        raise Refusal(f"The gate {NAME} holds one branch against its base. Give --pxbench-agent=git:HEAD alone.")
    named = (options.cwd / Path(source).expanduser() for source in options.scenarios)
    inside = next((path if path.is_dir() else path.parent for path in named if path.exists()), options.cwd)
    branch = Branch(branches[0][2].strip())
    commit = (earlier and earlier.merge_base) or branch.merge_base(inside)
    # Work that is not yet committed guards no merge, and its scenario may be as new as it is.
    finder = None if branch.is_uncommitted else MergeBase.lay_out(inside, commit, scratch)
    subjects = subjects_of(scripts_alone(options), earlier, finder)
    specs, scenarios = subjects.specs, subjects.scenarios.values()
    # Probes subtract the host's findings by themselves. Other items must also be scored on the host.
    if PROBED_HOST not in specs and any(each.script_items_without_probes for each in scenarios):
        specs += (PROBED_HOST,)
    waivers = {each.name: read_waivers(each) for each in scenarios}
    return replace(subjects, specs=specs, coverage=_COVERAGE, merge_base=commit, waivers=waivers)


def read(run: Run, summary: Summary) -> Summary:
    """Adds the verdict, and takes the composites out: with no brief there is nothing to deliver."""
    bases = {cell.scenario: cell for cell in summary.cells if cell.agent == PROBED_HOST}
    summary = without_composites(summary)
    gates = [_gate(run, cell, bases.get(cell.scenario)) for cell in summary.cells if cell.agent != PROBED_HOST]
    return summary.model_copy(update={"gates": tuple(gates)})


def without_composites(summary: Summary) -> Summary:
    blank = dict.fromkeys(("quality", "delivered", "bounds", "attempted_mean"))
    cells = []
    for cell in summary.cells:
        builds = tuple(build.model_copy(update=blank | {"composite": None}) for build in cell.builds)
        cells.append(cell.model_copy(update=blank | {"mean": None, "builds": builds}))
    return summary.model_copy(update={"cells": tuple(cells), "findings_only": True})


def _gate(run: Run, cell: Cell, base: Cell | None) -> Gate:
    if not all(each.builds[0].complete for each in (cell, base) if each):
        return gate("new_findings", cell, False, "Some items were not measured.")
    before = {item.id: item for item in base.builds[0].items} if base else {}
    scenario = run.scenario(cell.scenario)
    found = [each for item in cell.builds[0].items for each in _new(scenario, item, before.get(item.id))]
    found = [
        each.model_copy(update={"tolerated": _rank(each.finding.severity) > _rank(run.gate_severity)})
        for each in _one_of_each_cause(found)
    ]
    waived, tolerated = (
        sum(bool(each.waived) for each in found),
        sum(each.tolerated and not each.waived for each in found),
    )
    open_ones = len(found) - waived - tolerated
    commit = f" {run.merge_base[:8]}" if run.merge_base else ""
    message = f"{counted(open_ones, 'finding')} that the merge base{commit} lacks"
    if tolerated:
        message += f", and {tolerated} under the severity {run.gate_severity}"
    if waived:
        message += f", and {waived} waived"
    if left_out := sum(each.startswith(f"{cell.scenario}::") for each in run.deselected):
        message += f"; {counted(left_out, 'item')} deselected"
    return gate("new_findings", cell, not open_ones, f"{message}.").model_copy(
        update={"findings": tuple(found), "checked": _checked(cell)}
    )


def _rank(severity: Severity | None) -> int:
    return SEVERITIES.index(severity or "major")


def _one_of_each_cause(found: list[NewFinding]) -> list[NewFinding]:
    """The worst first. A waiver of one item's finding covers the others with its cause."""
    causes: dict[object, NewFinding] = {}
    for number, each in enumerate(sorted(found, key=lambda each: _rank(each.finding.severity))):
        first = causes.setdefault(each.finding.id or number, each)
        if each.waived and not first.waived:
            causes[each.finding.id] = first.model_copy(update={"waived": each.waived})
    return list(causes.values())


def _checked(cell: Cell) -> str:
    reach = sum((case.reach for item in cell.builds[0].items for case in item.cases if case.reach), Reach())
    screens = (
        f"{counted(len(reach.screens), 'screen')} new or changed" if reach.screens else "No screen was seen to change"
    )
    flows = f"{counted(len(reach.flows), 'flow')} tried ({', '.join(reach.flows)})" if reach.flows else "no flow tried"
    # Whole screens that were left out come first, so that they are never among those that are only counted.
    missed = sorted(reach.missed, key=lambda each: not each.startswith("/"))
    shown = [each.rstrip(".") for each in missed[:_MOST_MISSED]]
    more = [f"and {len(reach.missed) - _MOST_MISSED} more"] if len(reach.missed) > _MOST_MISSED else []
    return f"{screens}; {flows}" + (f"; not reached: {'; '.join(shown + more)}." if shown else ".")


def _new(scenario: ScenarioPlan, item: ItemResult, before: ItemResult | None) -> Iterator[NewFinding]:
    if item.points in (None, 1):
        return
    (case,), earlier = item.cases, before.points if before else None
    added = list(case.findings)
    for old in (finding for each in (before.cases if before else ()) for finding in each.findings):
        if same := next((each for each in added if str(each) == str(old)), None):
            added.remove(same)  # One old finding excuses one, and no more of its kind.
    # An item that names no findings has only its score to go by.
    whole = [Finding(problem=case.found, screenshot=next(iter(case.evidence), None))]
    if case.found.startswith(DOES_NOT_RUN):  # Every item says so.
        whole = [whole[0].model_copy(update={"id": "does-not-run", "severity": "blocker"})]
    fell = (item.points or 0) < (float(item.state is State.SCORED) if earlier is None else earlier)
    for finding in added or (whole if fell else []):
        reasons = [
            waiver.reason
            for waiver in scenario.waivers
            if waiver.item.lower() == item.id.lower() and waiver.finding.lower() in str(finding).lower()
        ]
        yield NewFinding(item=item.id, finding=finding, waived=next(iter(reasons), ""))
