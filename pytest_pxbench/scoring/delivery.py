"""Whether a build does what the brief asked: what it delivers, and whether anything checked."""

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


def deciding_ids(scenario: ScenarioPlan) -> set[str]:
    return {item.id for flow in scenario.flows for item in deciding_items(scenario, flow)}


def user_tasks(scenario: ScenarioPlan) -> list[Item]:
    return [item for item in scenario.items if item.user_task]


def intent_items(scenario: ScenarioPlan) -> list[Item]:
    """Those that speak for the brief, which one that only follows what scripts find does not."""
    asked = (item for item in scenario.items if scenario.asks_for(item) and (item.needs or not item.if_found))
    return [item for item in asked if item.category is Category.INTENT_FIDELITY]


def delivered(scenario: ScenarioPlan, results: Sequence[ItemResult]) -> tuple[float, float]:
    """The lowest and highest share of the declared flows and user tasks that can be done.

    They differ where an item is an error. What no scorer was asked about is left out.
    """
    asked = _asked(results)
    owed = [deciding_items(scenario, flow) for flow in dict.fromkeys(scenario.flows)]
    owed += [[task] for task in user_tasks(scenario)]
    answers = ([asked[item.id] for item in items if item.id in asked] for items in owed)
    if not (checked := [deciding for deciding in answers if deciding]):
        return 1, 1
    done = sum(any(result.points for result in deciding) for deciding in checked)
    possible = sum(any(result.points != 0 for result in deciding) for deciding in checked)
    return done / len(checked), possible / len(checked)


def undecided_flows(scenario: ScenarioPlan) -> list[FlowName]:
    """The declared flows that no item can decide: there is none, or each needs a fix or a judge."""

    def can_decide(item: Item) -> bool:
        return item.id not in scenario.unfit and (not item.judged or bool(scenario.fingerprint.judges))

    return [flow for flow in scenario.flows if not any(map(can_decide, deciding_items(scenario, flow)))]


def is_intent_checked(scenario: ScenarioPlan, results: Sequence[ItemResult]) -> bool:
    """Whether a flow can be decided, or a user task or another intent item was asked.

    Selecting items only narrows the scope.
    """
    decided = set(scenario.flows) - set(undecided_flows(scenario) if counts_delivery(scenario) else ())
    # A script that builds on a flow does not stand in for the item that should have decided it.
    has_deciders = bool(deciding_ids(scenario))
    others = [item for item in intent_items(scenario) if item.judged or not (has_deciders and item.needs)]
    asked = _asked(results)
    return bool(decided or scenario.task) or any(item.id in asked for item in (*others, *user_tasks(scenario)))


def panel_results(scenario: ScenarioPlan, results: Sequence[ItemResult]) -> list[ItemResult]:
    """The judged intent items that speak for the brief. An item that needs a flow cannot speak for one left out."""
    judged, by_id = [item for item in intent_items(scenario) if item.judged], {each.id: each for each in results}
    asked = [item for item in judged if by_id[item.id].state not in _LEFT_OUT]
    covers_the_brief = counts_delivery(scenario) and any(not item.needs for item in asked)
    return [by_id[item.id] for item in (asked if covers_the_brief else judged)]


def _asked(results: Sequence[ItemResult]) -> Mapping[str, ItemResult]:
    return {result.id: result for result in results if result.state not in _LEFT_OUT}
