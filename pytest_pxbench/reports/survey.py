"""A survey's findings, in the words that every report uses."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from pytest_pxbench.exploration.problems import pattern
from pytest_pxbench.records.cases import SEVERITIES, Finding, Severity
from pytest_pxbench.records.summary import Survey, SurveyFinding
from pytest_pxbench.text import clip, counted

_NAMED, _REASONS = 3, 8
_MOST_STEPS = 8


@dataclass(frozen=True)
class Entry:
    """The findings that say the same of different elements, such as all texts with too little contrast."""

    members: tuple[SurveyFinding, ...]

    @property
    def item(self) -> str:
        return self.members[0].item

    @property
    def first(self) -> Finding:
        return self.members[0].finding

    @property
    def title(self) -> str:
        return clip(str(self.first), 300).rstrip(".")

    @property
    def others(self) -> str:
        rest = list(dict.fromkeys(each.finding.element for each in self.members[1:] if each.finding.element))
        return _some(rest) if rest else ""

    @property
    def screens(self) -> str:
        return _some(list(dict.fromkeys(screen for each in self.members for screen in each.screens)))

    @property
    def way(self) -> str:
        return way(self.first.steps)


def way(steps: Sequence[str]) -> str:
    left_out = [f"({counted(len(steps) - _MOST_STEPS, 'step')} in the report)"] if len(steps) > _MOST_STEPS else []
    return " → ".join([*left_out, *(clip(step, 90) for step in steps[-_MOST_STEPS:])])


def by_severity(survey: Survey) -> dict[Severity, list[Entry]]:
    groups: dict[Severity, dict[object, list[SurveyFinding]]] = {severity: {} for severity in SEVERITIES}
    for each in survey.findings:
        alike = (each.item, pattern(each.finding.problem)) if each.finding.element else each
        groups[each.finding.severity or "major"].setdefault(alike, []).append(each)
    return {severity: [Entry(tuple(alike)) for alike in own.values()] for severity, own in groups.items() if own}


def headline(survey: Survey) -> str:
    counts = [f"{len(entries)} {severity}" for severity, entries in by_severity(survey).items()]
    total = sum(map(len, by_severity(survey).values()))
    return f"{counted(total, 'finding')} ({', '.join(counts)})" if counts else "no finding"


def checked(survey: Survey) -> str:
    flows = f"flows tried: {', '.join(survey.flows)}" if survey.flows else "no flow was found"
    return f"Checked {counted(survey.states, 'state')} in {counted(len(survey.sections), 'section')}; {flows}."


def not_checked(survey: Survey) -> list[str]:
    """A line for each reason, with the sections that it holds for."""
    reasons: dict[str, list[str]] = {}
    for address, _, reason in (line.partition(": ") for line in survey.not_checked):
        reasons.setdefault(clip(reason, 200), []).append(address)
    widest = sorted(reasons.items(), key=lambda each: -len(each[1]))
    more = [f"and {len(widest) - _REASONS} more, in summary.json"] if len(widest) > _REASONS else []
    return [f"{' '.join(addresses)}: {reason}" for reason, addresses in widest[:_REASONS]] + more


def details(entry: Entry) -> Iterator[tuple[str, str]]:
    said = {"Expected": entry.first.expected, "Also": entry.others, "On": entry.screens, "Steps": entry.way}
    return ((label, text) for label, text in said.items() if text)


def _some(names: list[str]) -> str:
    return ", ".join(names[:_NAMED]) + (f" and {len(names) - _NAMED} more" if len(names) > _NAMED else "")
