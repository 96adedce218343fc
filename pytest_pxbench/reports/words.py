"""How figures are put into words, in every report alike."""

from collections.abc import Iterator
from statistics import fmean

from pytest_pxbench.records.cases import Case, Category, State, Usage
from pytest_pxbench.records.summary import BuildResult, Cell, ItemResult
from pytest_pxbench.scoring.composite import weighted_mean
from pytest_pxbench.text import counted


def figure(value: float | None) -> str:
    """Two places, but never 1.00 or 0.00 for what is not quite that."""
    if value is None:
        return "none"
    return f"{min(max(value, 0.01), 0.99) if 0 < value < 1 else value:.2f}"


def composite(value: float | None, bounds: tuple[float, float] | None) -> str:
    return f"none ({figure(bounds[0])} to {figure(bounds[1])})" if bounds else figure(value)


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
    agreeing = (case.found for case in item.cases if (case.state, case.score) == (item.state, item.score))
    return next(agreeing, item.note)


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
