"""A summary for pull requests, in GitHub's Markdown."""

import re
from collections.abc import Iterable, Iterator, Sequence

from pytest_pxbench.records.cases import SEVERITIES
from pytest_pxbench.records.fixes import Fix, Fixes
from pytest_pxbench.records.summary import Summary
from pytest_pxbench.reports import fixes as words
from pytest_pxbench.reports import survey, wording
from pytest_pxbench.reports.highlights import highlights
from pytest_pxbench.text import clip, printable

_CHANGES, _COMPARISONS, _FINDINGS = 10, 30, 25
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


def markdown(summary: Summary, fixes: Fixes) -> str:
    return "\n\n".join(_blocks(summary, fixes)) + "\n"


def _findings(fixes: Fixes, *, name_builds: bool) -> Iterator[str]:
    for severity in SEVERITIES:
        if own := [fix for fix in fixes.findings if fix.severity == severity]:
            more = [f"- and {len(own) - _FINDINGS} more, in findings.json"] if len(own) > _FINDINGS else []
            listed = [*(_finding(fix, name_builds) for fix in own[:_FINDINGS]), *more]
            yield f"### {severity.capitalize()} ({len(own)})\n\n" + "\n".join(listed)


def _finding(fix: Fix, name_the_build: bool) -> str:
    said = {
        "Build": fix.build if name_the_build else "",
        "Where": words.place(fix),
        "Steps": survey.way(fix.steps),
        "Expected": clip(fix.expected.partition("\n")[0], 300),
    }
    lines = [f"- **{text(words.title(fix))}** ({text(fix.items[0])}; {words.stake(fix)})"]
    lines += [f"  - {label}: {text(value)}" for label, value in said.items() if value]
    return "\n".join([*lines, *([f"  - Again: `{fix.command}`"] if fix.command else [])])


def _blocks(summary: Summary, fixes: Fixes) -> Iterator[str]:
    yield f"## pxbench: {text(wording.outcome(summary))}"
    if summary.gate_warning:
        yield f"**Warning:** {text(summary.gate_warning)}"
    yield from _findings(fixes, name_builds=not summary.findings_only and len(summary.cells) > 1)
    if summary.survey:
        yield text(survey.checked(summary.survey))
        yield "\n".join(f"- Not checked: {text(line)}" for line in survey.not_checked(summary.survey))
    for gate in summary.gates:
        yield f"**{'Holds' if gate.passed else 'Fails'}:** {text(gate.id)}. {text(gate.message)}"
        if lines := wording.beside_findings(gate):
            yield "\n".join(f"- {text(line)}" for line in lines)
    for comparison in summary.comparisons[:_COMPARISONS]:
        yield text(wording.verdict(comparison))
        if rows := [[c.name, wording.figure(c.first), wording.figure(c.second)] for c in comparison.items[:_CHANGES]]:
            changed = table(["Item", comparison.first, comparison.second], rows)
            yield f"<details><summary>The items that changed most</summary>\n\n{changed}\n\n</details>"
    for scenario, cells in wording.scenarios(summary):
        rows = [[name, *values] for name, values in wording.cell_rows(cells).items()]
        if not summary.findings_only:
            yield table([scenario, *(cell.label for cell in cells)], rows)
        for title, lines in highlights(cells).items():
            yield f"### {title}\n\n" + "\n".join(f"- {text(line)}" for line in lines)
        if not summary.findings_only:
            yield from map(text, wording.notes(cells))
