"""The host's own screens, where a build changed them: what is wrong there now, and was not before."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from pytest_pxbench.browser.tab import DESKTOP_WIDTH, PHONE_WIDTH, StepFailed, Tab
from pytest_pxbench.discovery.walker import Walker
from pytest_pxbench.probes import _keyboard
from pytest_pxbench.probes._blame import Blame, blames
from pytest_pxbench.probes._inspection import look_over
from pytest_pxbench.probes._scene import Scene
from pytest_pxbench.records.steps import Steps

Sighting = tuple[tuple[object, ...], Tab, list[Blame]]


class ChangedScreens:
    def __init__(self, scene: Scene) -> None:
        self._scene = scene
        self._before: set[tuple[str, str]] = set()
        self._walked: dict[Walker, set[str]] = {}
        self.count = 0

    def had(self, rule: str, component: str, element: str) -> bool:
        """By its words too, since a renamed class makes a new component of an old one."""
        return not self._before.isdisjoint({(rule, component), (rule, element)})

    def inspect(self) -> Iterator[Sighting]:
        """Each batch of defects, with the steps to it and the tab that still shows it."""
        scene = self._scene
        with Walker(replace(scene.stage, known=None)) as build, Walker(scene.host_stage) as host:
            for state in scene.baseline.states:
                with suppress(StepFailed):  # A screen that is gone has no defects.
                    if _signature(host, state.steps) == _signature(build, state.steps):
                        continue
                    self.count += 1
                    for _, _, found in self._examine(host, state.steps):
                        self._before |= {(each.rule, name) for each in found for name in (each.component, each.element)}
                    for trail, tab, found in self._examine(build, state.steps):
                        yield trail, tab, [each for each in found if not self.had(*each.key, each.element)]

    def _examine(self, walker: Walker, steps: Steps) -> Iterator[Sighting]:
        view, tab, walked = walker.at(steps), walker.tab, self._walked.setdefault(walker, set())
        yield steps, tab, look_over(tab, None)
        covered = any(control.overlay is not None for control in view.controls)
        within_reach = [c for c in view.controls if not c.disabled and covered == (c.overlay is not None)]
        targets = {c.component: c for c in reversed(within_reach) if c.component not in walked}
        walked.update(targets)
        walker.lose_place()
        if targets:
            yield steps, tab, _keyboard.tab_through(tab, list(reversed(targets.values())))
        if not covered:  # A popover keeps the place that it was given on the wide screen.
            tab.resize(PHONE_WIDTH)
            tab.look()
            yield (*steps, f"Make the window {PHONE_WIDTH} px wide"), tab, blames(tab, "offScreen")
            tab.resize(DESKTOP_WIDTH)


def _signature(walker: Walker, steps: Steps) -> str:
    walker.at(steps)
    return str(walker.tab.call("signature"))
