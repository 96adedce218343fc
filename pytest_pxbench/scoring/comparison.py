"""Comparisons between agents: a verdict for each scenario, and one over all that they share."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations, count
from statistics import fmean

from pytest_pxbench.records.cases import Category
from pytest_pxbench.records.noise import Change, Comparison
from pytest_pxbench.scoring.composite import weighted_mean
from pytest_pxbench.scoring.permutation import chance_of_lying_apart
from pytest_pxbench.scoring.sides import Side
from pytest_pxbench.scoring.significance import Decision, Gap, decide, gap, mean_gap
from pytest_pxbench.scoring.statistics import ALPHA, epochs_to_find

Pair = tuple[Side, Side]


def compare_all(sides: Sequence[Side]) -> list[Comparison]:
    """A comparison for every pair of names. Those over several scenarios come first."""
    by_name: dict[str, dict[str, Side]] = {}
    for side in sides:
        by_name.setdefault(side.name, {})[side.cell.scenario] = side
    contests = [
        [(first[scenario], second[scenario]) for scenario in first if scenario in second]
        for first, second in combinations(by_name.values(), 2)
    ]
    comparisons = compare([pairs for pairs in contests if len(pairs) > 1])
    for scenario in dict.fromkeys(side.cell.scenario for side in sides):
        comparisons += compare([[pair] for pairs in contests for pair in pairs if pair[0].cell.scenario == scenario])
    return comparisons


def compare(contests: Sequence[Sequence[Pair]], *, as_gate: bool = False) -> list[Comparison]:
    """One family of verdicts. A contest is the same two agents, on one scenario or on several.

    A gate asks only whether quality dropped, which can be told even where intent was not checked.
    """
    gaps = [_gap(pairs) for pairs in contests]
    decisions = decide([each or Gap(0) for each in gaps])
    judged = zip(contests, gaps, decisions, strict=True)
    return [_comparison(*parts, ALPHA / len(contests), as_gate) for parts in judged]


def _gap(pairs: Sequence[Pair]) -> Gap | None:
    gaps = [gap(first.sample, second.sample) for first, second in pairs if first.sample and second.sample]
    return mean_gap(gaps) if len(gaps) == len(pairs) else None


def _comparison(
    pairs: Sequence[Pair], found: Gap | None, decision: Decision, alpha: float, as_gate: bool
) -> Comparison:
    firsts, seconds = zip(*pairs, strict=True)
    fields = {
        "scenarios": [side.cell.scenario for side in firsts],
        "first": firsts[0].name,
        "second": seconds[0].name,
        "dollars": [_mean([side.dollars for side in sides]) for sides in (firsts, seconds)],
        "seconds": [_mean([side.seconds for side in sides]) for sides in (firsts, seconds)],
    }
    if found is None:
        return Comparison.model_validate({**fields, "gap": None, "note": "A side has no composite."})
    verdict, more, note = "cannot tell", None, ""
    unchecked = not all(side.cell.intent_checked for side in (*firsts, *seconds))
    if unchecked and found.value and not (as_gate and found.value < 0):
        note = "Intent was not checked, so neither is called better."
    elif decision.real:
        verdict = "better" if found.value > 0 else "worse"
    elif found.floor is None:
        note = "One epoch shows no noise. Give each side two or more, or run `pxbench noise`."
    elif found.floor.source == "exact":
        verdict = "same"
    elif found.value and (needed := epochs_to_find(found.floor.sd, found.value, alpha)):
        needed = max(needed, next(n for n in count(2) if chance_of_lying_apart(n, n) < alpha))
        more = max(needed - min(len(side.cell.builds) for side in (*firsts, *seconds)), 1)
        if not (decision.interval and decision.interval[0] <= 0 <= decision.interval[1]) and found.p >= alpha:
            note = "Scores come in steps, and so few epochs differ like these by chance."
    else:
        note = "The gap is too small for any number of epochs to show."
    changes = {"categories": [*_categories(*pairs[0])], "items": [*_items(*pairs[0])]} if len(pairs) == 1 else {}
    measured = {"gap": found.value, "interval": decision.interval, "floor": found.floor}
    concluded = {"verdict": verdict, "more_epochs": more, "note": note}
    return Comparison.model_validate({**fields, **measured, **changes, **concluded})


def _mean(values: Sequence[float | None]) -> float | None:
    known = [value for value in values if value is not None]
    return round(fmean(known), 4) if len(known) == len(values) else None


def _categories(*sides: Side) -> Iterator[Change]:
    for category in Category:
        first, second = (weighted_mean((b.categories[category], 1) for b in side.cell.builds) for side in sides)
        if first != second:
            yield Change(name=category.label, first=first, second=second)


def _items(first: Side, second: Side) -> list[Change]:
    def by_item(side: Side) -> Mapping[str, dict[int, float]]:
        points: dict[str, dict[int, float]] = {item.id: {} for each in (first, second) for item in each.scenario.items}
        for build in side.cell.builds:
            for item in build.items:
                if item.points is not None:
                    points[item.id][build.epoch] = item.points
        return points

    def furthest(side: Side, item: str, points: dict[int, float], other: float | None) -> str:
        return side.cases_folder(max(points, key=lambda epoch: abs(points[epoch] - (other or 0)), default=1), item)

    changes, later = [], by_item(second)
    for item, earlier in by_item(first).items():
        before, after = (weighted_mean((value, 1) for value in points.values()) for points in (earlier, later[item]))
        if before != after:
            evidence = furthest(first, item, earlier, after), furthest(second, item, later[item], before)
            changes.append(Change(name=item, first=before, second=after, evidence=evidence))
    return sorted(changes, key=lambda change: -abs((change.second or 0) - (change.first or 0)))
