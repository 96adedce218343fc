"""The test pack's result for one agent, and Tested Score v2."""

from collections.abc import Iterator, Mapping, Sequence
from math import log
from pathlib import Path
from statistics import fmean

from pytest_pxbench.records.attempts import Effort
from pytest_pxbench.records.base import Record
from pytest_pxbench.records.cases import State, Usage
from pytest_pxbench.records.run_folder import RunFolder
from pytest_pxbench.records.runs import BuildId
from pytest_pxbench.records.summary import BuildResult, ItemResult
from pytest_pxbench.scoring.sides import Side

PARTS = {
    "bug_fix": 0.3,
    "terminal": 0.2,
    "feature": 0.15,
    "refactor": 0.15,
    "cost_and_latency": 0.1,
    "maintainability": 0.1,
}
V2 = {
    "real_task_pass": 0.35,
    "swe_bench": 0.2,
    "terminal_bench": 0.15,
    "cost_efficiency": 0.1,
    "availability": 0.1,
    "maintainability": 0.1,
}
_PASSES, _REVIEW = "test-pack/passes", "test-pack/is_maintainable"
_FULL_MARKS = {"dollars": 0.05, "tokens": 20_000, "seconds": 30}
"""Full marks, for each accepted solution. A hundred times as much earns none."""
_RETRIES_FOR_NOTHING = 10


class Pack(Record):
    parts: dict[str, float]
    """The parts that could be measured, from 0 to 100."""
    real_task_pass: float | None = None
    cost_efficiency: float | None = None
    dollars_an_accepted_solution: float | None = None
    retries_an_attempt: float | None = None
    seconds_a_call: float | None = None
    tool_failure_rate: float | None = None
    lacking: tuple[str, ...]


def weighted(weights: Mapping[str, float], values: Mapping[str, float | None]) -> float | None:
    """The weighted sum, or None if an input is missing."""
    if any(values.get(name) is None for name in weights):
        return None
    return round(sum(weight * (values[name] or 0) for name, weight in weights.items()), 6)


def on_the_scale(what: str, amount: float) -> float:
    return 100 * min(max(1 - log(max(amount / _FULL_MARKS[what], 1), 100), 0), 1)


def pack(sides: Sequence[Side]) -> Pack:
    """One agent's result. `sides` are its cells on tasks, all complete."""
    builds = [build for side in sides for build in side.cell.builds]
    missing = (name for side in sides for build in side.cell.builds for name in _missing_receipts(side, build))
    lacking = dict.fromkeys(missing)
    parts = {}
    for part in PARTS:
        chosen = sides if part == "maintainability" else [side for side in sides if side.scenario.task == part]
        deciding = _REVIEW if part == "maintainability" else _PASSES
        points = [[_item(build, deciding) for build in side.cell.builds] for side in chosen]
        if chosen and all(item for items in points for item in items):
            parts[part] = 100 * fmean(fmean(item.points or 0 for item in items if item) for items in points)
    lacking |= dict.fromkeys(f"a {kind} task" for kind in list(PARTS)[:4] if kind not in parts)
    if not builds or lacking.keys() & {"runtime", "token cost", "pass/fail output"}:
        return Pack(parts=parts, lacking=tuple(lacking))
    efforts: list[Effort] = [build.attempt.effort for build in builds if build.attempt and build.attempt.effort]
    usage = sum((effort.usage for effort in efforts), Usage())
    accepted = sum(item.points or 0 for build in builds if (item := _item(build, _PASSES)))
    retries, calls = fmean(effort.retries for effort in efforts), sum(effort.tool_calls for effort in efforts)
    spent = {
        "dollars": usage.dollars or 0,
        "tokens": usage.input_tokens + usage.output_tokens,
        "seconds": sum(build.attempt.seconds for build in builds if build.attempt),
    }
    # Failing quickly and cheaply earns nothing.
    marks = {what: on_the_scale(what, amount / accepted) if accepted else 0 for what, amount in spent.items()}
    marks["retries"] = 100 * max(1 - retries / _RETRIES_FOR_NOTHING, 0) if accepted else 0
    parts["cost_and_latency"] = fmean(marks.values())
    return Pack(
        parts=parts,
        real_task_pass=weighted(PARTS, parts),
        cost_efficiency=marks["dollars"],
        dollars_an_accepted_solution=spent["dollars"] / accepted if accepted else None,
        retries_an_attempt=retries,
        seconds_a_call=sum(effort.model_seconds for effort in efforts) / usage.turns,
        tool_failure_rate=sum(effort.failed_tool_calls for effort in efforts) / calls if calls else None,
        lacking=tuple(lacking),
    )


def _item(build: BuildResult, name: str) -> ItemResult | None:
    return next((item for item in build.items if item.id == name and item.points is not None), None)


def _missing_receipts(side: Side, build: BuildResult) -> Iterator[str]:
    run = RunFolder(Path(side.folder))
    files = run.build(BuildId(scenario=side.cell.scenario, agent=side.cell.label, epoch=build.epoch))
    passes, review, attempt = _item(build, _PASSES), _item(build, _REVIEW), build.attempt
    output = [path for case in passes.cases for path in case.evidence] if passes else []
    usage = attempt.effort.usage if attempt and attempt.effort else None
    has_output = output and all(map(run.inside, output))
    receipts = {
        "logs": files.agent_log.is_file(),
        "prompts": files.transcript_file.is_file(),
        # A build that changes nothing has no tests to run, and its case says so.
        "pass/fail output": passes and (passes.state is State.NOT_ATTEMPTED or has_output),
        "runtime": attempt and attempt.seconds,
        "token cost": usage and usage.turns and usage.dollars is not None,
        "reviewer notes": review and all(case.found for case in review.cases),
    }
    return (name for name, there in receipts.items() if not there)
