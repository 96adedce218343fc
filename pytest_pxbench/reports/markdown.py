"""A summary for pull requests, in GitHub's Markdown."""

import re
from collections.abc import Iterable, Iterator, Sequence

from pytest_pxbench.records.summary import Summary
from pytest_pxbench.reports import survey, wording
from pytest_pxbench.reports.highlights import highlights
from pytest_pxbench.text import printable

_CHANGES, _COMPARISONS = 10, 30
"""GitHub drops a step's summary that is over 1 MB."""
_ACTIVE = re.compile(r"[\\`*\[\]<>|~&$!#]|(?<![^\W_])_|_(?![^\W_])|^[-+=]")
_LINKING = re.compile(r"(?<=@)|(?<=:)(?=//)|(?<=www)(?=\.)", re.IGNORECASE)


def text(raw: str) -> str:
    """Escape text. A zero-width space keeps it from becoming a link or a mention."""
    line = " ".join(printable(raw).split())
    return _LINKING.sub("&#8203;", _ACTIVE.sub(r"\\\g<0>", line))


def table(heads: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = [list(map(text, heads)), ["---", *["--:"] * (len(heads) - 1)], *(list(map(text, row)) for row in rows)]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def markdown(summary: Summary) -> str:
    return "\n\n".join(_blocks(summary)) + "\n"


def _blocks(summary: Summary) -> Iterator[str]:
    yield f"## pxbench: {text(wording.outcome(summary))}"
    if summary.gate_warning:
        yield f"**Warning:** {text(summary.gate_warning)}"
    if summary.survey:
        for severity, entries in survey.by_severity(summary.survey).items():
            listed = (f"- {text(entry.title)}. On {text(entry.screens)}" for entry in entries)
            yield f"### {severity.capitalize()}\n\n" + "\n".join(listed)
        yield text(survey.checked(summary.survey))
        yield "\n".join(f"- Not checked: {text(line)}" for line in survey.not_checked(summary.survey))
    for gate in summary.gates:
        yield f"**{'Holds' if gate.passed else 'Fails'}:** {text(gate.id)}. {text(gate.message)}"
        if gate.findings or gate.checked:
            yield "\n".join(f"- {text(line)}" for line in wording.new_findings(gate))
    for comparison in summary.comparisons[:_COMPARISONS]:
        yield text(wording.verdict(comparison))
        if rows := [[c.name, wording.figure(c.first), wording.figure(c.second)] for c in comparison.items[:_CHANGES]]:
            changed = table(["Item", comparison.first, comparison.second], rows)
            yield f"<details><summary>The items that changed most</summary>\n\n{changed}\n\n</details>"
    for scenario, cells in wording.scenarios(summary):
        rows = [[name, *values] for name, values in wording.cell_rows(cells).items()]
        if not summary.findings_only:
            yield table([scenario, *(cell.label for cell in cells)], rows)
        for title, lines in highlights(cells, losses=not summary.findings_only).items():
            yield f"### {title}\n\n" + "\n".join(f"- {text(line)}" for line in lines)
        if not summary.findings_only:
            yield from map(text, wording.notes(cells))
