"""A run's findings as things to fix, whether it scored builds, gated a branch or surveyed an app."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from pytest_pxbench.records.cases import SEVERITIES, Finding
from pytest_pxbench.records.fixes import Fix, Fixes
from pytest_pxbench.records.runs import PROBED_HOST, BuildId, Run
from pytest_pxbench.records.summary import Summary
from pytest_pxbench.reports import survey, wording
from pytest_pxbench.scoring.causes import causes_in
from pytest_pxbench.text import clip, one_line, slug

FIRST = 3
"""How many a report leads with."""
_MOST_ALSO = 10


@dataclass(frozen=True)
class _Found:
    build: BuildId
    items: Sequence[str]
    findings: Sequence[Finding]
    worth: float | None = None
    fails_the_gate: bool | None = None


def fixes_of(run: Run, summary: Summary) -> Fixes:
    fixes, taken = [], Counter[str]()
    for found in _surveyed(summary) if summary.survey else _gated(summary) if run.gate else _scored(run, summary):
        taken[stem := slug(found.findings[0].id or found.items[0].partition("/")[2])] += 1
        fixes.append(_fix(run, found, stem if taken[stem] == 1 else f"{stem}-{taken[stem]}"))
    return Fixes(run=run.id, complete=summary.complete, findings=tuple(fixes))


def of_cell(fixes: Fixes, scenario: str, label: str) -> list[Fix]:
    return [fix for fix in fixes.findings if fix.build.startswith(f"{scenario}/{label}/")]


def worst_first(fixes: Sequence[Fix]) -> list[Fix]:
    return sorted(fixes, key=lambda fix: SEVERITIES.index(fix.severity))


def title(fix: Fix) -> str:
    line = clip(fix.problem.partition("\n")[0], 240)
    return line[0].upper() + line[1:] if line.partition(" ")[0].isalpha() else line  # A path keeps its case.


def place(fix: Fix) -> str:
    return f"{fix.location.file}:{fix.location.line}" if fix.location else ""


def stake(fix: Fix) -> str:
    """Its severity and what it costs, in a few words."""
    if fix.fails_the_gate is False:
        return f"{fix.severity}, passes the gate"
    costs = [f"costs {fix.worth:.2f}" if fix.worth >= 0.005 else "costs under 0.01"] if fix.worth else []
    return ", ".join([fix.severity, *costs, *([f"{len(fix.items)} items"] if len(fix.items) > 1 else [])])


def _scored(run: Run, summary: Summary) -> Iterator[_Found]:
    for cell in summary.cells:
        for cause in causes_in(cell, run.scenario(cell.scenario)):
            build = BuildId(scenario=cell.scenario, agent=cell.label, epoch=cause.epoch)
            yield _Found(build, cause.items, [finding for _, finding in cause.effects], cause.worth)


def _gated(summary: Summary) -> Iterator[_Found]:
    for cell, gate in zip((each for each in summary.cells if each.agent != PROBED_HOST), summary.gates, strict=False):
        build = BuildId(scenario=cell.scenario, agent=cell.label, epoch=1)
        for each in (each for each in gate.findings if not each.waived):
            yield _Found(build, [each.item], [each.finding], fails_the_gate=not each.tolerated)


def _surveyed(summary: Summary) -> Iterator[_Found]:
    assert summary.survey
    for entry in (entry for entries in survey.by_severity(summary.survey).values() for entry in entries):
        cell = next((c for c in summary.cells if c.agent.endswith(f":{entry.members[0].screens[0]}")), summary.cells[0])
        build = BuildId(scenario=cell.scenario, agent=cell.label, epoch=1)
        yield _Found(build, [entry.item], [each.finding for each in entry.members])


def _fix(run: Run, found: _Found, name: str) -> Fix:
    scenario, (finding, *others) = run.scenario(found.build.scenario), found.findings
    item = next(item for item in scenario.items if item.id == found.items[0])
    # A survey lists like findings of several elements as one, and each has a line of its own.
    location = next((each.location for each in found.findings if each.location and each.id == finding.id), None)
    return Fix(
        id=name,
        build=str(found.build),
        severity=finding.severity or "major",
        category=item.category,
        items=tuple(found.items),
        problem=str(finding),
        also=tuple(dict.fromkeys(one_line(str(each), 300) for each in others if str(each) != str(finding)))[
            :_MOST_ALSO
        ],
        expected=finding.expected or wording.unwrapped(item.expected),
        steps=finding.steps,
        screenshot=finding.screenshot,
        location=location and location.model_copy(update={"file": scenario.app_folder + location.file}),
        worth=found.worth,
        fails_the_gate=found.fails_the_gate,
        replay=finding.replay,
        command=f"pxbench replay {name}" if finding.replay else None,
    )
