"""Whether a build does what the brief asked: the flows that it delivers, and whether anything checked."""

from collections.abc import Mapping, Sequence

from pytest_pxbench.records.cases import Category, State
from pytest_pxbench.records.runs import FlowName, Item, ScenarioPlan
from pytest_pxbench.records.summary import ItemResult

_LEFT_OUT = (State.SKIPPED, State.NOT_APPLICABLE)


def counts_delivery(scenario: ScenarioPlan) -> bool:
    """False for a run of scorer version 1 or 2, whose composite was the mean of its categories alone."""
    return scenario.fingerprint.scorer_version >= 3


def deciding_items(scenario: ScenarioPlan, flow: FlowName) -> list[Item]:
    """The items that deliver the flow. In a rubric with none, the intent items that need this flow alone."""
    declared = [item for item in scenario.items if item.delivers == flow]
    return declared or [item for item in intent_items(scenario) if set(item.needs) == {flow}]


def intent_items(scenario: ScenarioPlan) -> list[Item]:
    return [item for item in scenario.items if item.category is Category.INTENT_FIDELITY and scenario.applies(item)]


def delivered(scenario: ScenarioPlan, results: Sequence[ItemResult]) -> tuple[float, float]:
    """The lowest and highest share of the declared flows that can be done. They differ where an item is an error.

    A flow that no scorer was asked about is left out.
    """
    asked = _asked(results)
    by_flow = [
        [asked[item.id] for item in deciding_items(scenario, flow) if item.id in asked]
        for flow in dict.fromkeys(scenario.flows)
    ]
    if not (checked := [deciding for deciding in by_flow if deciding]):
        return 1, 1
    done = sum(any(result.points for result in deciding) for deciding in checked)
    possible = sum(any(result.points != 0 for result in deciding) for deciding in checked)
    return done / len(checked), possible / len(checked)


def is_intent_checked(scenario: ScenarioPlan, results: Sequence[ItemResult]) -> bool:
    asked = _asked(results)
    return bool(scenario.flows or scenario.task) or any(item.id in asked for item in intent_items(scenario))


def _asked(results: Sequence[ItemResult]) -> Mapping[str, ItemResult]:
    return {result.id: result for result in results if result.state not in _LEFT_OUT}
