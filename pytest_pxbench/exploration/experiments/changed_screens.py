"""The host's own screens that a build changed, inspected in both."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

from pytest_pxbench.browser.window import DESKTOP_WIDTH, PHONE_WIDTH
from pytest_pxbench.exploration.experiments.host_controls import press_again
from pytest_pxbench.exploration.experiments.setting import Experiment, Setting, observed
from pytest_pxbench.exploration.host_map import HostMap
from pytest_pxbench.exploration.inspection import Inspector, blames, noting
from pytest_pxbench.exploration.keyboard import tab_through
from pytest_pxbench.exploration.walker import Walker
from pytest_pxbench.records.steps import Steps, Target, resize
from pytest_pxbench.records.trace import Move, Observations, Visit

_WHATEVER_THE_BUDGET = 3
"""The screens that differ are what a change is likeliest to harm, so a few are always inspected."""


def _examine(walker: Walker, steps: Steps, tabbed: set[str]) -> list[Visit]:
    """The screen, and the same in a narrow window. `tabbed` holds the components that have met the keyboard."""
    visit, inspector = walker.load(steps), Inspector(walker)
    if visit.failure:
        return [visit]
    visit, tab, view = inspector.look(visit), walker.tab, visit.view
    within_reach = [c for c in view.controls if not c.disabled and view.is_covered == (c.overlay is not None)]
    targets = {c.component: c for c in reversed(within_reach) if c.component not in tabbed}
    tabbed |= targets.keys()
    keys = inspector.with_pictures(tab_through(tab, list(reversed(targets.values()))) if targets else ())
    visits = [noting(visit, defects=visit.inspection.defects + keys, tabbed=len(targets))]
    if not view.is_covered:  # A popover keeps the place that it was given on the wide screen.
        narrow = walker.then(resize(PHONE_WIDTH))
        visits.append(noting(narrow, defects=inspector.with_pictures(blames(tab, "offScreen"))))
        tab.resize(DESKTOP_WIDTH)
    return visits


def _defects(visits: list[Visit]) -> Counter[tuple[str, ...]]:
    return Counter((d.rule, d.component, d.element) for visit in visits for d in visit.inspection.defects)


def _compare(setting: Setting) -> Observations:
    """Trails are named "host N L" and "build N L", for the Lth look at the Nth changed screen."""
    if not setting.coverage.host_screens:
        return Observations()
    trails: dict[str, list[Visit]] = {}
    moves: list[Move] = []
    tabbed: tuple[set[str], set[str]] = set(), set()
    whole = replace(setting.build, known=setting.host.known)
    with setting.host_walker() as host, Walker(whole, setting.store) as build:
        for number, steps in enumerate(_suspects(setting)):
            if number >= _WHATEVER_THE_BUDGET and setting.is_over_budget:
                return observed(trails).model_copy(update={"moves": tuple(moves), "ran_out_of_time": True})
            # A screen may differ from the cached map only by the date that it shows.
            if _signature(host, steps) == _signature(build, steps):
                continue
            moves += _out_of_reach(build, setting.host_map, steps) if setting.host_map.only_looks else []
            so_far = tabbed
            # The two take turns, so that both meet whatever changes with the time.
            for look in range(setting.coverage.looks):
                tabbed = set(so_far[0]), set(so_far[1])
                before = trails[f"host {number} {look}"] = _examine(host, steps, tabbed[0])
                after = trails[f"build {number} {look}"] = _examine(build, steps, tabbed[1])
                if _defects(after) <= _defects(before):
                    break
    return observed(trails).model_copy(update={"moves": tuple(moves)})


def _suspects(setting: Setting) -> Iterator[Steps]:
    """Each state that is the first to show some difference. A page's new heading also shows behind its dialogs."""
    visits = {move.steps: move.visit for move in setting.trace.moves if not move.visit.populated}
    seen: set[str] = set()
    for state in setting.host_map.states:
        if (visit := visits.get(state.steps)) and not visit.failure and visit.signature != state.signature:
            if visit.differences is None or not seen.issuperset(visit.differences):
                yield state.steps
            seen.update(visit.differences or ())
    # A list that starts empty shows its rows only once something is created.
    sizes = {state.steps: state.longest_list for state in setting.host_map.states}
    yield from (flow.steps + flow.home for flow in setting.host_map.flows if not sizes.get(flow.home))


def _out_of_reach(walker: Walker, host_map: HostMap, steps: Steps) -> list[Move]:
    """A style may hide or cover a control, which shows without pressing every one."""

    def can_aim_at(target: Target) -> bool:
        return (element := view.element(target)) is not None and bool(walker.tab.call("aim", element))

    view = walker.visit(steps).view
    own = (press for press in host_map.presses if press.steps[:-1] == steps)
    doubtful = [press for press in own if (target := press.steps[-1].target) and not can_aim_at(target)]
    return [move for press in doubtful for move in press_again(walker, host_map, press)]


def _signature(walker: Walker, steps: Steps) -> str:
    return walker.visit(steps).failure or str(walker.tab.call("signature"))


CHANGED_SCREENS = Experiment("changed-screens", _compare)
