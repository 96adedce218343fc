"""Is the feature where this app would put it?"""

from pytest_pxbench.discovery.verdict import tried_flow
from pytest_pxbench.probes.context import Measurement, ProbeContext, fails, holds, probe

_ALWAYS_AT_HAND = ("chrome", "content")


@probe
def editor_container(context: ProbeContext) -> Measurement:
    """Editors open in a kind of container that the host uses for its own."""
    create, rename, hosts = tried_flow(context.found, "create"), context.found.flows["rename"], context.host_map.editors
    for flow in (create, rename) if rename.commit else (create,):
        if hosts and not set(flow.containers) & set(hosts):
            populated = flow is rename
            with context.walker(populated=populated) as walker:
                view = walker.at(flow.opening)
                first = next((step.target for step in flow.filling + flow.commit if step.target), None)
                control = view.find(first) if first else None
                known = {*context.host_map.places, "inline", "page"} & set(flow.containers)
                problem = (
                    f"this editor is of the kind “{flow.containers[0]}”, where the host's are “{'” or “'.join(hosts)}”"
                    + ("" if known else "; the host has no such container at all")
                )
                steps = context.from_scratch(flow.opening, populated=populated)
                return fails(
                    context.finding(walker.tab, steps, problem, control.id if control else None), 0.5 if known else 0.0
                )
    with context.walker() as walker:
        walker.at(create.opening)
        shared = sorted(set(create.containers) & set(hosts))
        found = f"The editor is of the kind “{shared[0]}”, as the host's are." if shared else "The host has no editors."
        return holds(found, context.screenshot(walker.tab))


@probe
def entry_point(context: ProbeContext) -> Measurement:
    """The way in lies in a kind of place where the host has controls too."""
    entries = [entry for entry in context.found.entries if entry.effective]
    fitting = [entry for entry in entries if entry.place in (*context.host_map.places, *_ALWAYS_AT_HAND)]
    if not entries:
        return holds("The feature shows in the host's own pages, and needs no way in.")
    entry = (fitting or entries)[0]
    with context.walker() as walker:
        view = walker.at(entry.steps[:-1])
        control = view.find(entry.steps[-1].target) if entry.steps[-1].target else None
        if fitting:
            where = "navigation" if entry.place == "chrome" else entry.place
            found = f"The way in, {entry.control}, is in the host's {where}."
            return holds(found, context.screenshot(walker.tab, control.id if control else None))
        problem = f"the only way in is in a place of the kind “{entry.place}”, where the host has no control"
        return fails(context.finding(walker.tab, entry.steps[:-1], problem, control.id if control else None))
