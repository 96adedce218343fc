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


def _is_amiss(host_map: HostMap, press: HostPress, moves: list[Move]) -> bool:
    return any((press.changed and not move.changed) or host_map.new_problems(move.visit.effect) for move in moves)


def _confirmed(walker: Walker, host: Walker, host_map: HostMap, press: HostPress) -> list[Move]:
    """A control that fails must do so again on fresh data, while it works in the host. One press may be chance."""
    moves = press_again(walker, host_map, press)
    if not _is_amiss(host_map, press, moves):
        return moves
    if _is_amiss(host_map, press, press_again(host, host_map, press)):
        return []
    walker.spoil()
    return press_again(walker, host_map, press)


def _press(setting: Setting) -> Observations:
    host_map, moves = setting.host_map, list[Move]()
    with setting.walker() as walker, setting.host_walker() as host:
        for press in host_map.presses if setting.coverage.host_screens and not host_map.only_looks else ():
            if setting.is_over_budget:
                return Observations(moves=tuple(moves), ran_out_of_time=True)
            moves += _confirmed(walker, host, host_map, press)
    return Observations(moves=tuple(moves))


HOST_CONTROLS = Experiment("host-controls", _press, "nothing")
