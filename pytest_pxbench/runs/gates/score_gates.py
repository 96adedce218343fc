"""Gates on published results. An incomplete measurement passes none."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from pytest_pxbench.errors import Refusal
from pytest_pxbench.records.noise import Comparison
from pytest_pxbench.records.runs import Item, Run
from pytest_pxbench.records.summary import Cell, Gate, Summary
from pytest_pxbench.scoring.comparison import Pair, compare
from pytest_pxbench.scoring.sides import Side, differences
from pytest_pxbench.scoring.significance import decide, gap
from pytest_pxbench.scoring.summary import published_items
from pytest_pxbench.text import counted

_NO_COMPOSITE = "There is no composite to hold against the gate."
_NAMED = 5


def under_pass_mark(item: Item, points: float | None) -> bool:
    return points is not None and points < item.pass_mark


def strict_failures(run: Run, summary: Summary) -> int:
    results = published_items(run, summary) if run.strict else ()
    return sum(under_pass_mark(item, result.points) for _, item, result in results)


def warning(run: Run, summary: Summary) -> str:
    """Says what a missing key kept from the gates. In CI, a secret that is not set would look like a pass."""
    judged = sum(item.judged and plan.applies(item) for plan in run.scenarios for item in plan.items)
    if not (run.absent_keys and judged and (summary.gates or run.strict)):
        return ""
    keys = ", ".join(run.absent_keys)
    if run.judges:
        return f"The gates saw only part of the panel: no key was found in {keys}."
    return (
        f"The gates saw scripts alone: no key was found in {keys}, so {counted(judged, 'judged item')} went unscored. "
        "If that is meant, pass --pxbench-judge=none."
    )


def gate(name: str, cell: Cell, passed: bool, message: str) -> Gate:
    if not cell.intent_checked and cell.mean is not None:
        message += " Intent was not checked."
    return Gate(id=f"{cell.scenario}::gates::{name}[{cell.label}]", passed=passed, message=message)


def fail_under(cell: Cell, threshold: float) -> Gate:
    if cell.mean is None:
        return gate("fail_under", cell, False, _NO_COMPOSITE)
    passed = cell.mean >= threshold
    relation = "not under" if passed else "under"
    return gate("fail_under", cell, passed, f"The composite {cell.mean:.4g} is {relation} {threshold:g}.")


def lost_baseline(run: Run) -> str:
    return (
        f"The run is held against the baseline {run.baseline}, but its folder lacks baseline.json. "
        "Copy that file again, or resume the run with --pxbench-baseline."
    )


def match_baseline(baseline: Sequence[Side], sides: Sequence[Side]) -> Iterator[Pair]:
    """By scenario and agent, or directly where each run has one agent."""
    for side in sides:
        earlier = [other for other in baseline if other.cell.scenario == side.cell.scenario]
        if len(earlier) != 1 or len(side.run.agents) > 1:
            same = [other for other in earlier if other.cell.agent == side.cell.agent]
            earlier = same or [other for other in earlier if other.cell.label == side.cell.label]
        if not earlier:
            held = ", ".join(f"{other.cell.agent} on {other.cell.scenario}" for other in baseline)
            wanted = f"{side.cell.agent} on {side.cell.scenario}"
            raise Refusal(f"The baseline has no {wanted}. It has {held}. Give one that does.")
        yield replace(earlier[0], name=f"baseline {earlier[0].cell.label}"), side


def require_able_to_fail(pairs: Sequence[Pair]) -> None:
    """The later sides are still to be scored, and are taken at their worst."""
    gaps = []
    for earlier, side in pairs:
        if earlier.sample is None:
            raise Refusal(f"The baseline is incomplete. Finish it: pytest --pxbench-resume={earlier.folder}")
        gaps.append(gap(earlier.sample, side.with_scores([0] * len(side.cell.builds))))
    for (earlier, side), worst, decision in zip(pairs, gaps, decide(gaps), strict=True):
        if not decision.real and (worst.value or not worst.floor):
            lack = "would hide any drop" if worst.floor else "is not measured"
            raise Refusal(
                f"The baseline gate could not fail for {side.cell.label} on {side.cell.scenario}: with "
                f"{len(earlier.cell.builds)} and {len(side.cell.builds)} epochs the noise {lack}. "
                "Give both runs more --pxbench-epochs, or measure the floor with `pxbench noise`."
            )


def against_baseline(pairs: Sequence[Pair]) -> Iterator[tuple[Gate, Comparison]]:
    for (earlier, side), found in zip(pairs, compare([[pair] for pair in pairs], as_gate=True), strict=True):
        if found.gap is None:
            passed, message = False, _NO_COMPOSITE
        elif differing := differences(earlier, side):
            passed, message = False, f"The baseline differs in its {' and '.join(differing)}."
        else:
            passed = found.verdict != "worse" and found.floor is not None
            lower = (each for each in found.items if (each.first or 0) > (each.second or 0))
            fell = [f"{each.name} ({each.first:.2f} to {each.second or 0:.2f})" for each in lower]
            message = f"From {earlier.cell.mean:.4g} to {side.cell.mean:.4g}: {'no' if passed else 'a'} real drop."
            if fell:
                message += f" Lower: {', '.join(fell[:_NAMED])}{', and more' if len(fell) > _NAMED else ''}."
        yield gate("baseline", side.cell, passed, message), found
