"""A survey: every section of the untouched app, scored as if it were a feature.

`plan` says what the run needs, and `read` lists the findings of its cases.
"""

import re
from collections import defaultdict
from dataclasses import dataclass, replace
from pathlib import Path

from pytest_pxbench.errors import Refusal
from pytest_pxbench.exploration.problems import pattern
from pytest_pxbench.records.cases import SEVERITIES, Category, Finding, Reach
from pytest_pxbench.records.runs import SCREEN, Coverage, Run
from pytest_pxbench.records.summary import Cell, Summary, Survey, SurveyFinding
from pytest_pxbench.runs.gates.new_findings import scripts_alone, without_composites
from pytest_pxbench.runs.options import Options
from pytest_pxbench.runs.subjects import Subjects, agent_specs, subjects_of
from pytest_pxbench.scenario.loader import Scenario, ScenarioFinder, load_scenario

_COVERAGE = Coverage(feature_required=False, source=False, looks=3, whole_app=True)
_A_PAIR_OF_COLOURS = re.compile(r"#\w{6} on #\w{6}")
"""One of too little contrast is one cause, wherever it is used."""


@dataclass(frozen=True)
class Unbriefed(ScenarioFinder):
    def load(self, source: str, cwd: Path) -> Scenario:
        return load_scenario(source, cwd, briefed=False)


def address_of(spec: str) -> str:
    return spec.partition(":")[2]


def is_asked_for(options: Options, earlier: Run | None) -> bool:
    return any(spec.startswith(SCREEN) for spec in agent_specs(options, earlier))


def plan(options: Options, earlier: Run | None) -> Subjects:
    if options.gate or not all(spec.startswith(SCREEN) for spec in agent_specs(options, earlier)):
        raise Refusal("A survey has no other agent and no gate. Start it with: pxbench survey")
    subjects = subjects_of(scripts_alone(options), earlier, Unbriefed())
    if len(subjects.scenarios) > 1:
        raise Refusal(f"A survey is of one app. Name one of: {', '.join(subjects.scenarios)}.")
    return replace(subjects, coverage=_COVERAGE)


def read(summary: Summary) -> Summary:
    causes: dict[object, SurveyFinding] = {}
    elements: defaultdict[object, set[str]] = defaultdict(set)
    reach, explored, missed = Reach(), [], []
    for cell in summary.cells:
        address = address_of(cell.agent)
        own = sum((case.reach for item in cell.builds[0].items for case in item.cases if case.reach), Reach())
        reach += own
        explored += [address] if own.screens or own.flows else []
        missed += [f"{address}: {reason}" for reason in own.missed]
        missed += [] if address in explored or own.missed else [f"{address}: Scripts saw nothing of its own there."]
        for item, finding in _findings(cell):
            first = causes.setdefault(_cause(finding), SurveyFinding(item=item, finding=finding))
            causes[_cause(finding)] = first.model_copy(update={"screens": (*dict.fromkeys([*first.screens, address]),)})
            elements[_cause(finding)].add(finding.element)
    places = {item.id: list(Category).index(item.category) for item in summary.cells[0].builds[0].items}
    findings = [_counting(each, len(elements[cause]) - 1) for cause, each in causes.items()]
    findings.sort(key=lambda each: (_rank(each.finding), places[each.item]))
    survey = Survey(
        findings=tuple(findings),
        sections=tuple(explored),
        states=len(reach.screens),
        flows=reach.flows,
        not_checked=tuple(missed),
    )
    return without_composites(summary).model_copy(update={"survey": survey})


def _findings(cell: Cell) -> list[tuple[str, Finding]]:
    """The worst first, so that a cause is listed under its worst effect."""
    found = [
        (item.id, finding.model_copy(update={"problem": finding.problem.replace("the host", "the app")}))
        for item in cell.builds[0].items
        for case in item.cases
        if case.score is not None and case.score < 1
        for finding in case.findings or [Finding(problem=case.found, screenshot=next(iter(case.evidence), None))]
    ]
    return sorted(found, key=lambda each: _rank(each[1]))


def _counting(first: SurveyFinding, others: int) -> SurveyFinding:
    element = f"{first.finding.element}, and {others} more" if others else first.finding.element
    return first.model_copy(update={"finding": first.finding.model_copy(update={"element": element})})


def _rank(finding: Finding) -> int:
    return SEVERITIES.index(finding.severity or "major")


def _cause(finding: Finding) -> object:
    """A law's id is the same on every screen, so its words tell two of its breaches apart."""
    if colours := _A_PAIR_OF_COLOURS.search(finding.problem):
        return colours[0]
    if finding.element and not finding.expected:
        return finding.problem, finding.steps
    return finding.id if finding.id and not finding.expected else (finding.id, pattern(str(finding)))
