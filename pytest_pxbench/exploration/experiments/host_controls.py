"""Pressing each of the host's own controls again, in the build."""

from dataclasses import replace

from pytest_pxbench.exploration import gestures
from pytest_pxbench.exploration.experiments.setting import Experiment, Setting
from pytest_pxbench.exploration.host_map import HostMap, HostPress
from pytest_pxbench.exploration.walker import Walker, stored
from pytest_pxbench.records.steps import Steps, begins_with
from pytest_pxbench.records.trace import Move, Observations
from pytest_pxbench.records.view import View


def press_again(walker: Walker, host_map: HostMap, press: HostPress) -> list[Move]:
    """None if a step on the way fails, since that step is a press of its own."""
    if (before := walker.visit(press.steps[:-1])).failure:
        return []
    if not press.wrote and _waits_for_input(before.view, press):
        return []
    visit = walker.then(press.steps[-1])
    changed = not visit.failure and gestures.is_noticed(before.view, visit.effect, visit.view)
    if not changed or host_map.new_problems(visit.effect):
        visit = visit.model_copy(update={"pictures": (walker.picture(),)})
    offered = tuple(control for control in before.view.controls if control.new or control.kind == press.kind)
    kept = stored(visit).model_copy(update={"steps": press.steps})
    return [Move(visit=kept, depth=0, changed=changed, offered=offered)]


def _waits_for_input(view: View, press: HostPress) -> bool:
    """A form's button may fairly be disabled until something is entered. The form itself is tried apart."""
    target = press.steps[-1].target
    button = view.find(target) if target else None
    return bool(button and button.disabled and any(c.field and c.group == button.group for c in view.controls))


def _is_amiss(host_map: HostMap, press: HostPress, moves: list[Move]) -> bool:
    return any((press.changed and not move.changed) or host_map.new_problems(move.visit.effect) for move in moves)


def _confirmed(setting: Setting, press: HostPress, moves: list[Move]) -> list[Move]:
    """A control is lost only if it works in the host and fails in the build, both on fresh data and read alike.

    One press may fail by chance. And the map notes any element that changes, where a build notes only new ones.
    """
    host_map = setting.host_map
    with Walker(replace(setting.build, known=setting.host.known), setting.store) as build:
        if not _is_amiss(host_map, press, again := press_again(build, host_map, press)):
            return again
    with setting.host_walker() as host:
        return [] if _is_amiss(host_map, press, press_again(host, host_map, press)) else moves


def _press(setting: Setting) -> Observations:
    host_map, moves = setting.host_map, list[Move]()
    passed_over: list[Steps] = []
    with setting.walker() as walker:
        for press in host_map.presses if setting.coverage.host_screens and not host_map.only_looks else ():
            if setting.is_over_budget:
                return Observations(moves=tuple(moves), ran_out_of_time=True)
            if any(begins_with(press.steps, steps) for steps in passed_over):
                continue
            pressed = press_again(walker, host_map, press)
            pressed = _confirmed(setting, press, pressed) if _is_amiss(host_map, press, pressed) else pressed
            passed_over += [] if pressed else [press.steps]
            moves += pressed
    return Observations(moves=tuple(moves))


HOST_CONTROLS = Experiment("host-controls", _press, "nothing")
