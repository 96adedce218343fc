"""Pressing each of the host's own controls again, in the build."""

from pytest_pxbench.exploration import gestures
from pytest_pxbench.exploration.experiments.setting import Experiment, Setting
from pytest_pxbench.exploration.host_map import HostMap, HostPress
from pytest_pxbench.exploration.walker import Walker, stored
from pytest_pxbench.records.trace import Move, Observations


def press_again(walker: Walker, host_map: HostMap, press: HostPress) -> list[Move]:
    """None if a step on the way fails, since that step is a press of its own."""
    if (before := walker.visit(press.steps[:-1])).failure:
        return []
    visit = walker.then(press.steps[-1])
    changed = not visit.failure and gestures.is_noticed(before.view, visit.effect, visit.view)
    if not changed or host_map.new_problems(visit.effect):
        visit = visit.model_copy(update={"pictures": (walker.picture(),)})
    offered = tuple(control for control in before.view.controls if control.new or control.kind == press.kind)
    kept = stored(visit).model_copy(update={"steps": press.steps})
    return [Move(visit=kept, depth=0, changed=changed, offered=offered)]


def _press(setting: Setting) -> Observations:
    host_map, moves = setting.host_map, list[Move]()
    with setting.walker() as walker:
        for press in host_map.presses if setting.coverage.host_screens and not host_map.only_looks else ():
            if setting.is_over_budget:
                return Observations(moves=tuple(moves), ran_out_of_time=True)
            moves += press_again(walker, host_map, press)
    return Observations(moves=tuple(moves))


HOST_CONTROLS = Experiment("host-controls", _press, "nothing")
