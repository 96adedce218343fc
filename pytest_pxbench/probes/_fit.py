"""Is the feature where this app would put it?"""

from pytest_pxbench.assertions import looks
from pytest_pxbench.assertions.calls import that
from pytest_pxbench.exploration.forms import IN_THE_PAGE
from pytest_pxbench.flows.kind import trial_of
from pytest_pxbench.probes._intent import searched_creation
from pytest_pxbench.probes.context import Measurement, ProbeContext, fails, holds, nothing_to_test, probe

_ALWAYS_AT_HAND = ("chrome", "content")


@probe(severity="minor")
def editor_container(context: ProbeContext) -> Measurement:
    """Editors open in a kind of container that the host uses for its own."""
    create, hosts = searched_creation(context), context.host_map.editors
    if not hosts:
        return nothing_to_test("The host has no editors to compare with.")
    if set(hosts) <= IN_THE_PAGE and "dialog" in context.host_map.places:
        hosts += ("dialog",)  # It has dialogs, and no floating editor of another kind that they would depart from.
    editors = [trial for flow in (create, context.found.flows["rename"]) if (trial := trial_of(context.trace, flow))]
    for editor in (editor for editor in editors if not set(editor.containers) & set(hosts)):
        if context.host_map.form_count == 1 and set(hosts) <= IN_THE_PAGE:
            return nothing_to_test("The host has one form, which stands in its page. That shows no habit.")
        first = next((step.target for step in (*editor.filling, editor.commit) if step.target), None)
        known = {*context.host_map.places, "inline", "page"} & set(editor.containers)
        problem = f"this editor is of the kind “{editor.containers[0]}”, where the host's are “{'” or “'.join(hosts)}”"
        problem += "" if known else "; the host has no such container at all"
        element = editor.before.view.element(first) if first else None
        fixed_if = [that(looks.opens_as, first.role, first.name, *hosts)] if first else None
        finding = context.finding(editor.before, problem, element, fixed_if=fixed_if)
        clues = finding.clues.model_copy(update={"topic": f"editor:{editor.containers[0]}"})
        return fails(finding.model_copy(update={"clues": clues}), 0.5 if known else 0.0)
    shared = min(set(create.containers) & set(hosts))
    return holds(f"The editor is of the kind “{shared}”, as the host's are.", context.screenshot(editors[0].before))


@probe(severity="minor")
def entry_point(context: ProbeContext) -> Measurement:
    """The way in lies in a kind of place where the host has controls too."""
    entries = [entry for entry in context.found.entries if entry.effective]
    fitting = [entry for entry in entries if entry.place in (*context.host_map.places, *_ALWAYS_AT_HAND)]
    if not entries or context.coverage.whole_app:
        return nothing_to_test("The feature shows in the host's own pages, and needs no way in.")
    entry = (fitting or entries)[0]
    visit = next(move.visit for move in context.trace.moves if move.steps == entry.steps[:-1])
    element = visit.view.element(target) if (target := entry.steps[-1].target) else None
    if fitting:
        where = "navigation" if entry.place == "chrome" else entry.place
        return holds(f"The way in, {entry.control}, is in the host's {where}.", context.screenshot(visit, element))
    problem = f"the only way in is in a place of the kind “{entry.place}”, where the host has no control"
    return fails(context.finding(visit, problem, element))
