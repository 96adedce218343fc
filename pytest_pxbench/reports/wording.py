"""How figures are put into words, in every report alike."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby
from statistics import fmean

from pytest_pxbench.records.audits import PLACES, Calibration, Opinion, Review
from pytest_pxbench.records.cases import Case, Category, State, Usage
from pytest_pxbench.records.noise import Comparison, Floor
from pytest_pxbench.records.runs import Run
from pytest_pxbench.records.summary import BuildResult, Cell, Gate, ItemResult, NewFinding, Summary
from pytest_pxbench.reports import survey
from pytest_pxbench.scoring.audits_and_reviews import as_reviewed
from pytest_pxbench.scoring.causes import deciding_case
from pytest_pxbench.scoring.composite import weighted_mean
from pytest_pxbench.text import clip, counted

COMPOSITE = "Composite"
UNCHECKED = "intent not checked"
_EPOCHS = 10


def figure(value: float | None) -> str:
    """A score to two places, but never rounded to 1.00 or 0.00."""
    if value is None:
        return "none"
    return f"{min(max(value, 0.01), 0.99) if 0 < value < 1 else value:.2f}"


def composite(value: float | None, bounds: tuple[float, float] | None) -> str:
    return f"none ({figure(bounds[0])} to {figure(bounds[1])})" if bounds else figure(value)


def scope(name: str, intent_checked: bool) -> str:
    return name if intent_checked else f"{name}, {UNCHECKED}"


def factors(result: Cell | BuildResult) -> dict[str, str]:
    """The two figures whose product is a build's composite. Empty where there are none."""
    if result.quality is None:
        return {}
    delivered = figure(result.delivered) if result.intent_checked else "not checked"
    return {"Quality": figure(result.quality), "Delivered": delivered}


def headline(cell: Cell) -> str:
    reviewed = "" if cell.reviewed_mean is None else f" ({figure(cell.reviewed_mean)} after review)"
    parts = "".join(f", {name.lower()} {value}" for name, value in factors(cell).items())
    limits = f"scope {scope(cell.scope, cell.intent_checked)}, noise {floor(cell.floor)}"
    return f"{composite(cell.mean, cell.bounds)}{reviewed}{parts}, {limits}"


def result(cell: Cell) -> str:
    """A cell's verdict, for someone who has not read the manual."""
    if cell.mean is None:
        return f"{cell.label} has no score on {cell.scenario}: some of it could not be measured."
    by = {"full": "scripts and judges", "scripts": "scripts, with no judge", "subset": "some of the items"}[cell.scope]
    sentence = f"{cell.label} scores {figure(cell.mean)} out of 1 on {cell.scenario}, by {by}."
    if not cell.intent_checked:
        return f"{sentence} Nothing checked that it does what was asked."
    if cell.delivered is not None and cell.delivered < 1:
        sentence += f" Users can do {cell.delivered:.0%} of what was asked."
    is_noisy = cell.floor and cell.floor.source != "exact"
    return sentence + (f" A difference under {cell.floor.value:.2f} may be chance." if cell.floor and is_noisy else "")


def category(builds: tuple[BuildResult, ...], which: Category) -> str:
    states = {item.state for build in builds for item in build.items if item.category is which}
    if State.ERROR in states:
        return "error"
    if State.SCORED not in states:
        return "–" if State.NOT_ATTEMPTED in states else ""
    return figure(weighted_mean((build.categories[which], 1) for build in builds))


def vote(case: Case) -> str:
    return figure(case.score) if case.score is not None else case.state.replace("_", " ")


def reason(item: ItemResult) -> str:
    """What was found, by a scorer that agrees with the published result."""
    return case.found if (case := deciding_case(item)) else item.note


def published(item: ItemResult) -> str:
    return item.shown + (f" (reviewed: {as_reviewed(item).shown})" if item.reviews else "")


def review(found: Review) -> str:
    score = "not attempted" if found.score is None else figure(found.score)
    cause = f" Cause: {found.cause}." if found.cause else ""
    return f"{score} by {found.author}, {found.time:%Y-%m-%d %H:%M} UTC: {found.reason}{cause}"


def opinion(found: Opinion) -> str:
    text = f"{found.auditor} gives {found.verdict}. {found.reason}"
    if found.cause:
        text += f" Cause of the disagreement: {found.cause}; fix in {PLACES[found.cause]}. {found.explanation}"
    return text


def missing_keys_advice(run: Run) -> str:
    if not run.absent_keys or not any(item.judged for scenario in run.scenarios for item in scenario.items):
        return ""
    what = "complete the panel" if run.judges else "score the judged items too"
    return f"To {what}, set {', '.join(run.absent_keys)}."


def costs(summary: Summary) -> list[str]:
    spent = {"Agents": summary.agent_usage, "Judges": summary.judge_usage, "Auditors": summary.audit_usage}
    return [f"{who} cost {spending(usage)}." for who, usage in spent.items() if usage.turns]


def spending(usage: Usage) -> str:
    cost = "an unknown amount" if usage.dollars is None else f"${usage.dollars:.2f}"
    tokens = f"{usage.input_tokens:,} tokens in ({usage.cached_tokens:,} cached), {usage.output_tokens:,} out"
    return f"{cost}: {counted(usage.turns, 'turn')}, {tokens}"


def named_builds(cells: tuple[Cell, ...]) -> Iterator[tuple[str, BuildResult]]:
    for cell in cells:
        for build in cell.builds:
            yield cell.label + (f" e{build.epoch}" if len(cell.builds) > 1 else ""), build


def attempt_rows(builds: tuple[BuildResult, ...], *, public_host: bool) -> dict[str, str]:
    """What the attempts cost on average, and what the agent could see. Empty for finished work."""
    attempts = [build.attempt for build in builds if build.attempt]
    if not attempts:
        return {}
    rows = {"Agent's time": f"{fmean(attempt.seconds for attempt in attempts):,.0f} s"}
    efforts = [attempt.effort for attempt in attempts if attempt.effort]
    if (usage := sum((effort.usage for effort in efforts), Usage())).turns:
        rows["Agent's cost"] = "unknown" if usage.dollars is None else f"${usage.dollars / len(efforts):.2f}"
        rows["Agent's tokens"] = f"{(usage.input_tokens + usage.output_tokens) / len(efforts):,.0f}"
    leaks = sum(len(attempt.leaks or ()) for attempt in attempts)
    unchecked = any(attempt.leaks is None for attempt in attempts)
    rows["Leak check"] = counted(leaks, "leak") if leaks else "not made" if unchecked else "clean"
    return rows | {"Host": "public" if public_host else "private"}


def floor(found: Floor | None) -> str:
    if found is None:
        return "not measured"
    provisional = " (provisional)" if found.provisional else ""
    return "none" if found.source == "exact" else f"{found.value:.3f}{provisional}"


def interval(cell: Cell) -> str:
    return " to ".join(map(figure, cell.interval or ()))


def total_cost(summary: Summary) -> str:
    dollars = (summary.agent_usage + summary.judge_usage + summary.audit_usage).dollars
    return "cost unknown" if dollars is None else f"${dollars:.2f}"


def unwrapped(docstring: str) -> str:
    """The text without the line breaks that only kept its source narrow."""
    return re.sub(r"(?<!\n)\n(?![\n\d-])", " ", docstring)


def cell_rows(cells: Sequence[Cell]) -> dict[str, list[str]]:
    """A scenario's table: each row, with a value for each agent."""
    rows = {which.label: [category(cell.builds, which) for cell in cells] for which in Category}
    for name in max(map(factors, cells), key=len):
        rows[name] = [factors(cell).get(name, "") for cell in cells]
    rows[COMPOSITE] = [composite(cell.mean, cell.bounds) for cell in cells]
    if not all(cell.intent_checked for cell in cells):
        rows["Intent"] = ["checked" if cell.intent_checked else "not checked" for cell in cells]
    if any(cell.reviewed_mean is not None for cell in cells):
        rows["After review"] = ["" if cell.reviewed_mean is None else figure(cell.reviewed_mean) for cell in cells]
    if any(len(cell.builds) > 1 for cell in cells):
        rows["95% interval"] = [interval(cell) for cell in cells]
        rows["By epoch"] = [
            " ".join(figure(build.composite) for build in cell.builds[:_EPOCHS])
            + (" …" if len(cell.builds) > _EPOCHS else "")
            for cell in cells
        ]
    rows["Noise floor"] = [floor(cell.floor) if cell.mean is not None else "" for cell in cells]
    if any(cell.attempted_mean not in (None, cell.mean, cell.quality) for cell in cells):
        rows["Of what was attempted"] = [figure(cell.attempted_mean) if cell.mean is not None else "" for cell in cells]
    rows["Scope"] = [cell.scope for cell in cells]
    attempts = [attempt_rows(cell.builds, public_host=cell.public_host) for cell in cells]
    return rows | {name: [each.get(name, "") for each in attempts] for name in max(attempts, key=len)}


def calibration(found: Calibration | None) -> str:
    if found is None or not any(criterion.count for criterion in found.criteria):
        return "The scorers are not calibrated: no audit has met this fingerprint."
    counts = (
        f"{each.name.lower()} {f'{each.agreeing}/{each.count}' if each.count else 'not measured'}"
        for each in found.criteria
    )
    return f"The scorers are {'' if found.holds else 'not '}calibrated: {', '.join(counts)}."


def notes(cells: Sequence[Cell]) -> list[str]:
    floors = {cell.floor.provisional: None for cell in cells if cell.floor and cell.floor.provisional}
    unchecked = (
        "Intent was not checked: any change that breaks nothing scores well here, so no agent is ranked on it. "
        "Declare the brief's `flows`, or set up a judge."
    )
    return [
        *([] if all(cell.intent_checked for cell in cells) else [unchecked]),
        *cells[0].notes,
        calibration(cells[0].calibration),
        *(f"A floor is provisional: it is {reason}." for reason in floors),
    ]


def verdict(found: Comparison) -> str:
    first, second = found.first, found.second
    where = f"On {found.scenarios[0]}" if len(found.scenarios) == 1 else f"Over {len(found.scenarios)} scenarios"
    claim = {"same": f"{second} scores the same as {first}", "cannot tell": f"cannot tell {second} from {first}"}
    sentences = [f"{where}: {claim.get(found.verdict, f'{second} is {found.verdict} than {first}')}."]
    if found.gap is not None:
        exact = found.floor and found.floor.source == "exact"
        interval = ", interval {:+.3f} to {:+.3f}".format(*found.interval) if found.interval and not exact else ""
        chance = "Scripts repeat exactly, so chance plays no part." if exact else f"Noise floor: {floor(found.floor)}."
        sentences.append(f"Gap {found.gap:+.3f}{interval}. {chance}")
    if found.more_epochs:
        sentences.append(f"About {counted(found.more_epochs, 'more epoch')} each would tell, if the gap is real.")
    for name, form, (before, after) in (("costs", "${:.2f}", found.dollars), ("takes", "{:,.0f} s", found.seconds)):
        if before is not None and after is not None and (before or after):
            sentences.append(f"An attempt {name} {form.format(after)} against {form.format(before)}.")
    return " ".join([*sentences, found.note]).strip()


def new_findings(gate: Gate) -> list[str]:
    """Each finding in a line, with where it shows, and then what was checked."""
    by_words: dict[str, NewFinding] = {}
    for each in gate.findings:
        by_words.setdefault(str(each.finding), each)  # An app that does not start fails every item alike.
    lines = []
    for text, each in by_words.items():
        steps, picture = " → ".join(each.finding.steps), each.finding.screenshot
        line = f" In {at.file}:{at.line}." if (at := each.finding.location) else ""
        where = line + (f" Steps: {steps}." if steps else "") + (f" See {picture}" if picture else "")
        ending = f" Waived: {each.waived}" if each.waived else where
        severity = f" ({each.finding.severity})" if each.finding.severity else ""
        expected = f" Expected: {each.finding.expected}" if each.finding.expected and not each.waived else ""
        lines.append(f"{each.item}{severity}: {clip(text, 600).rstrip('.')}.{expected}{ending}")
    return lines + ([f"Checked: {gate.checked}"] if gate.checked else [])


def beside_findings(gate: Gate) -> list[str]:
    """What was waived, and what was checked."""
    return new_findings(gate.model_copy(update={"findings": tuple(each for each in gate.findings if each.waived)}))


def scenarios(summary: Summary) -> Iterator[tuple[str, tuple[Cell, ...]]]:
    for scenario, cells in groupby(summary.cells, key=lambda cell: cell.scenario):
        yield scenario, tuple(cells)


def outcome(summary: Summary) -> str:
    if summary.survey:
        return survey.headline(summary.survey) + ("" if summary.complete else ", and some items were not measured")
    if not summary.complete:
        return "incomplete, so there is no verdict"
    failed = [f"{counted(count, 'gate')} failed"] if (count := sum(not gate.passed for gate in summary.gates)) else []
    if summary.strict_failures:
        failed.append(f"{counted(summary.strict_failures, 'item')} failed under --pxbench-strict")
    if failed:
        return ", and ".join(failed)
    verdict = "every gate holds" if summary.gates else "measured"
    if summary.gate_warning:
        judged = any(cell.scope == "full" for cell in summary.cells) or summary.judge_usage.turns
        verdict += ", with a key missing" if judged else ", on scripts alone"
    checked = summary.findings_only or all(cell.intent_checked for cell in summary.cells)
    return verdict if checked else f"{verdict} ({UNCHECKED})"
