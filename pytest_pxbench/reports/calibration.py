"""Checks, known answers, audits and the review queue in the terminal."""

from collections.abc import Iterator, Sequence

from rich.console import RenderableType

from pytest_pxbench.calibration.known_answer_matrix import Matrix
from pytest_pxbench.records.audits import PLACES, Criterion
from pytest_pxbench.records.cases import State
from pytest_pxbench.records.checks import Check
from pytest_pxbench.records.runs import Run
from pytest_pxbench.records.summary import Summary
from pytest_pxbench.reports import wording
from pytest_pxbench.reports.terminal import indented, plain, table
from pytest_pxbench.scoring.audits_and_reviews import Question, builds_of, disagrees, leans, queue
from pytest_pxbench.text import clip, counted

_PARTS = ("convention", "reference", "nop", "model")


def check(scenario: str, found: Check) -> Iterator[RenderableType]:
    rows = []
    for item, remarks in found.items.items():
        parts = [sorted({each.outcome for each in remarks if each.about == part}) or ["not checked"] for part in _PARTS]
        rows.append([item, found.outcome(item), *(outcomes[0] for outcomes in parts)])
    yield table([scenario, "Outcome", *map(str.capitalize, _PARTS)], rows)
    yield from (f"{item} needs a fix: {why}" for item, why in found.details("needs_fix").items())
    yield from (f"Footnote to {item}: {why}" for item, why in found.details("footnote").items())


def matrix(found: Matrix) -> Iterator[RenderableType]:
    rows = ([row.name, row.kind, row.result, "\n".join(row.items)] for row in found.rows)
    yield table([found.scenario, "Kind", "Result", "Items"], rows)
    if any(row.result == "not tried" for row in found.rows):
        yield "Flaws that only a judge can see are not tried without a key."
    yield f"No flaw covers {counted(len(found.uncovered), 'item')}: {', '.join(found.uncovered) or 'none'}"


def audit(run: Run, summary: Summary) -> Iterator[RenderableType]:
    order = {(question.build, question.item): number for number, question in enumerate(queue(summary))}
    items = [(name, item) for name, _, build in builds_of(summary) for item in build.items if item.opinions]
    for name, item in sorted(items, key=lambda each: order.get((each[0], each[1].id), len(order))):
        missing = item.state in (State.NOT_ATTEMPTED, State.ERROR)
        if told := [each for each in item.opinions if disagrees(item, each) or (missing and each.missing)]:
            yield plain(f"{name}, {item.id}: published as {item.shown}", "bold")
        for each in told:
            kind = f" The missing score is {each.missing}." if missing else ""
            cause = f" Cause: {each.cause}. Fix in: {PLACES[each.cause]}." if each.cause else ""
            reason = clip(each.explanation or each.reason, 500)
            yield indented(f"{each.auditor} gives {each.verdict}.{kind}{cause} {reason}")
    for scenario, cells in wording.scenarios(summary):
        if found := cells[0].calibration:
            yield table([scenario, "Agree", "Wilson 95%", "α", "Needed", ""], map(_criterion, found.criteria))
            yield wording.calibration(found)
    rows = [[lean.judge, *map(_lean, (lean.overall, lean.own_lab, lean.other_labs))] for lean in leans(run, summary)]
    if rows:
        yield table(["Judge", "From the median", "On its own lab's agents", "On others'"], rows)


def questions(waiting: Sequence[Question]) -> Iterator[RenderableType]:
    for each in waiting:
        options = f"--build={each.build} --item={each.item}"
        yield plain(f"{each.kind.capitalize()}: {options}, published as {each.published}", "bold")
        yield indented(clip(each.detail, 600))
    advice = "To decide one, add its --build and --item, with --score and --reason."
    yield advice if waiting else "Nothing needs a person."


def _criterion(found: Criterion) -> list[str]:
    share = f"{found.agreeing}/{found.count} ({found.agreeing / found.count:.1%})" if found.count else "not measured"
    interval = " to ".join(f"{end:.1%}" for end in found.interval or ())
    alpha = "" if found.alpha is None else f"{found.alpha:.2f}"
    return [found.name, share, interval, alpha, f"{found.needed:.0%}", "holds" if found.holds else "does not hold"]


def _lean(found: tuple[float, int] | None) -> str:
    return f"{found[0]:+.3f} ({counted(found[1], 'vote')})" if found else "no votes"
