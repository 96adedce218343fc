"""The host's own screens, where a build changed them: what is wrong there now, and was not before."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

from pytest_pxbench.browser.tab import DESKTOP_WIDTH, PHONE_WIDTH, StepFailed, Tab
from pytest_pxbench.discovery.walker import Walker
from pytest_pxbench.probes import _keyboard
from pytest_pxbench.probes._blame import Blame, blames
from pytest_pxbench.probes._inspection import look_over
from pytest_pxbench.probes.context import ProbeContext
from pytest_pxbench.records.steps import Steps

_OF_A_STYLE = ("axe:color-contrast", "axe:link-in-text-block", "axe:target-size", "focus", "overflow")
"""Defects that lie in a component's style, so that one more use of the component adds none."""
Sighting = tuple[tuple[object, ...], Tab, list[Blame]]
Key = tuple[str, str]


class ChangedScreens:
    def __init__(self, context: ProbeContext) -> None:
        self._context = context
        self._styles: set[Key] = set()
        self._walked: set[tuple[Walker, str]] = set()
        self.old: set[Key] = set()
        """The defects of the build that the host has too."""
        self.count = 0

    def inspect(self) -> Iterator[Sighting]:
        """Each batch of new defects, with the steps to it and the tab that still shows it."""
        context = self._context
        with Walker(replace(context.tab_factory, known=None)) as build, Walker(context.host_tab_factory) as host:
            for state in context.host_map.states:
                with suppress(StepFailed):  # A screen that is gone has no defects.
                    if _signature(host, state.steps) != _signature(build, state.steps):
                        self.count += 1
                        yield from self._compare(host, build, state.steps)

    def _compare(self, host: Walker, build: Walker, steps: Steps) -> Iterator[Sighting]:
        """The two take turns, so that both meet whatever changes with the time."""
        walked_before, suspects = set(self._walked), None
        for look in range(1, self._context.coverage.looks + 1):
            self._walked = set(walked_before)
            before = [defect for _, _, found in self._examine(host, steps) for defect in _once_per_slot(found)]
            self._styles |= {defect.key for defect in before if defect.rule in _OF_A_STYLE}
            lasting: set[Key] = set()
            for trail, tab, found in self._examine(build, steps):
                new = [each for each in self._unmatched(found, before) if suspects is None or each.key in suspects]
                lasting |= {defect.key for defect in new}
                if look == self._context.coverage.looks:
                    yield trail, tab, new
            if not (suspects := lasting):
                return

    def _unmatched(self, found: Sequence[Blame], before: Sequence[Blame]) -> list[Blame]:
        """Each element of the host excuses one of the build: its twin, or else one with its words or its component."""
        unused, left = list(before), _once_per_slot(found)
        for parts in (("component", "element"), ("element",), ("component",)):
            for defect in list(left):
                alike = (old for old in unused if all(getattr(old, p) == getattr(defect, p) for p in ("rule", *parts)))
                if twin := next(alike, None):
                    unused.remove(twin)
                    left.remove(defect)
                    self._styles |= {defect.key} if defect.rule in _OF_A_STYLE else set()
        left = [defect for defect in left if defect.key not in self._styles]
        self.old |= {defect.key for defect in found} - {defect.key for defect in left}
        return left

    def _examine(self, walker: Walker, steps: Steps) -> Iterator[Sighting]:
        view, tab = walker.at(steps), walker.tab
        yield steps, tab, look_over(tab, None)
        covered = any(control.overlay is not None for control in view.controls)
        within_reach = [c for c in view.controls if not c.disabled and covered == (c.overlay is not None)]
        targets = {c.component: c for c in reversed(within_reach) if (walker, c.component) not in self._walked}
        self._walked |= {(walker, component) for component in targets}
        walker.lose_place()
        if targets:
            yield steps, tab, _keyboard.tab_through(tab, list(reversed(targets.values())))
        if not covered:  # A popover keeps the place that it was given on the wide screen.
            tab.resize(PHONE_WIDTH)
            tab.look()
            yield (*steps, f"Make the window {PHONE_WIDTH} px wide"), tab, blames(tab, "offScreen")
            tab.resize(DESKTOP_WIDTH)


def _once_per_slot(found: Sequence[Blame]) -> list[Blame]:
    """A list with more rows has no more defects."""
    return list({(defect.rule, defect.slot): defect for defect in reversed(found)}.values())[::-1]


def _signature(walker: Walker, steps: Steps) -> str:
    walker.at(steps)
    return str(walker.tab.call("signature"))
