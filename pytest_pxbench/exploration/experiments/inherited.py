"""Looking for a build's defects in the host, which may have them too."""

from collections.abc import Sequence

from pytest_pxbench.exploration.experiments.setting import Setting
from pytest_pxbench.exploration.inspection import Inspector, noting
from pytest_pxbench.records.steps import Steps
from pytest_pxbench.records.trace import Visit

INHERITABLE = ("axe", "keyboard", "focus", "trap", "dialog", "overlap", "misaligned")
"""Defects that a feature can take over from the host, by using its components."""
_STATES_PER_COMPONENT = 4


def in_the_host(setting: Setting, inspected: Sequence[Visit]) -> list[Visit]:
    """Visits the host only where it has a suspect component, so a clean build costs nothing here."""
    suspects = {d.key for visit in inspected for d in visit.inspection.defects if d.rule.startswith(INHERITABLE)}
    places: dict[Steps, list[str]] = {}
    for component in sorted({component for _, component in suspects}):
        having = [
            state
            for state in (*setting.host_map.states, *setting.host_map.other_states)
            if component in state.components
        ]
        for state in having[:_STATES_PER_COMPONENT]:
            places.setdefault(state.steps, []).append(component)
    visits = []
    with setting.host_walker() as walker:
        for steps, components in places.items():
            if all(component not in components for _, component in suspects):
                continue
            inspector, visit = Inspector(walker), walker.load(steps)
            if not visit.failure:
                alike = {c.component: c for c in reversed(visit.view.controls) if c.component in components}
                visit = inspector.press_keys(inspector.look(visit, components), alike.values(), any_dialog=True)
            visits.append(visit)
            suspects -= {defect.key for defect in visit.inspection.defects}
    return visits


def hosts_scroll(setting: Setting, narrowed: Sequence[Visit], width: int) -> list[Visit]:
    """For each page that scrolls sideways, the host as far along its steps as it can go."""
    visits = []
    with setting.host_walker() as walker:
        for visit in narrowed if not setting.coverage.whole_app else ():
            if visit.inspection.defects and visit.inspection.sideways:
                # The feature's own steps fail here, and the host is measured where they do.
                stopped = walker.load(visit.steps).model_copy(update={"steps": visit.steps, "failure": ""})
                walker.tab.resize(width)
                visits.append(noting(stopped, sideways=walker.tab.call("sidewaysScroll")))
    return visits
