"""Pressing each of the host's own controls again, in the build."""

from pytest_pxbench.exploration import gestures
from pytest_pxbench.exploration.experiments.setting import Experiment, Setting
from pytest_pxbench.exploration.walker import stored
from pytest_pxbench.records.trace import Move, Observations


def _press(setting: Setting) -> Observations:
    moves = []
    with setting.walker() as walker:
        for press in setting.host_map.presses if setting.coverage.host_screens else ():
            if (before := walker.visit(press.steps[:-1])).failure:
                continue  # The step that failed is a press of its own.
            visit = walker.then(press.steps[-1])
            changed = not visit.failure and gestures.is_noticed(before.view, visit.effect, visit.view)
            if not changed or setting.host_map.new_problems(visit.effect):
                visit = visit.model_copy(update={"pictures": (walker.picture(),)})
            offered = tuple(control for control in before.view.controls if control.new or control.kind == press.kind)
            moves.append(
                Move(
                    visit=stored(visit).model_copy(update={"steps": press.steps}),
                    depth=0,
                    changed=changed,
                    offered=offered,
                )
            )
    return Observations(moves=tuple(moves))


HOST_CONTROLS = Experiment("host-controls", _press, "nothing")
