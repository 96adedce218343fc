"""What may be concluded from a search: not found is not the same as not there."""

from collections.abc import Sequence

from pytest_pxbench.errors import NotAttempted, Unreached
from pytest_pxbench.flows.create import SENT_AWAY
from pytest_pxbench.records.feature import FeatureMap, Flow
from pytest_pxbench.records.runs import FlowName

GIVE_STEPS = """If the feature is there, give the way to it in scenario.toml:

    [[discovery.reach]]
    steps = [{ goto = "/" }, { click = "Tools" }, { press = "Control+j" }]

If it shows only beside data that the app starts without, seed that data in host.build."""
_GIVE_VALUES = """Say what to type in scenario.toml:

    [discovery.values]
    "Label of the field" = "a value that it takes\""""


def require_finished(found: FeatureMap) -> None:
    if found.exhausted:
        raise Unreached(
            f"The search ran out of steps after {found.steps_taken}. Raise the limit in scenario.toml:\n\n"
            f"    [discovery]\n    max_steps = {found.steps_taken * 2}"
        )


def require_attempt(found: FeatureMap, flows: Sequence[FlowName]) -> None:
    """Raises unless scripts have work to score."""
    require_finished(found)
    if not found.surfaces:
        raise Unreached(f"The build changed the app, but scripts reached nothing new. {GIVE_STEPS}")
    no_flow = found.flows["create"].status == "absent"
    all_dead = bool(found.entries) and not any(entry.effective for entry in found.entries)
    # A field does nothing until it is filled, which the search does only to create.
    if no_flow and all_dead and not found.has_fields and (flows or not found.new_content):
        dead = ", ".join(entry.control for entry in found.entries)
        raise NotAttempted(f"What is new does nothing when it is used: {dead}.")
    if no_flow and "create" in flows and not found.has_fields:
        raise Unreached(f"Scripts reached something new, but no way to create with it. {GIVE_STEPS}")


def tried_flow(found: FeatureMap, name: FlowName) -> Flow:
    """The flow, whether it works or is broken."""
    flow = found.flows[name]
    if flow.status == "unreached":
        create = found.flows["create"]
        if create.status == "works":
            raise Unreached(f"Scripts found no way to {name}, but could not try everything: {flow.detail} {GIVE_STEPS}")
        if create.detail == SENT_AWAY:
            advice = f"If that is as it should be, leave `flows` out of scenario.toml. {GIVE_STEPS}"
        else:
            advice = _GIVE_VALUES if create.commit else GIVE_STEPS
        raise Unreached(f"Scripts could not create: {create.detail.rstrip('.')}. {advice}")
    if name == "create" and flow.status == "absent":
        raise Unreached(f"Scripts reached something new, but no way to create with it. {GIVE_STEPS}")
    if flow.status == "blocked":
        raise NotAttempted(f"Creating is broken, and {name} lies behind it.")
    if flow.status == "absent":
        raise NotAttempted(f"Every new control was tried, and none offers to {name}.")
    return flow


def working_flow(found: FeatureMap, name: FlowName) -> Flow:
    flow = tried_flow(found, name)
    if flow.status == "broken":
        raise NotAttempted(f"This lies behind {name}, which is broken: {flow.detail}.")
    return flow
