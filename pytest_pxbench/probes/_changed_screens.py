"""The host's own screens, where a build changed them: what is wrong there now, and was not before."""

from collections.abc import Sequence
from itertools import count, takewhile

from pytest_pxbench.exploration.experiments.changed_screens import CHANGED_SCREENS
from pytest_pxbench.probes.context import ProbeContext
from pytest_pxbench.records.trace import Blame, Visit

_OF_A_STYLE = ("axe:color-contrast", "axe:link-in-text-block", "axe:target-size", "focus", "overflow")
"""Defects that lie in a component's style, so that one more use of the component adds none."""
Key = tuple[str, str]
Sighting = tuple[Visit, Blame]


class ChangedScreens:
    def __init__(self, context: ProbeContext) -> None:
        self._trails = context.trails(CHANGED_SCREENS) if context.coverage.host_screens else {}
        self._styles: set[Key] = set()
        self.old: set[Key] = set()
        """The defects of the build that the host has too."""
        self.new: dict[Key, Sighting] = {}
        firsts = {
            name.split()[1]: trail
            for name, trail in self._trails.items()
            if name.startswith("build") and name.endswith(" 0")
        }
        # A screen that is gone has no defects.
        self.visits = [trail[0] for trail in firsts.values() if not trail[0].failure]
        self.count = len(self.visits)
        for screen in firsts:
            self.new = self._lasting(screen) | self.new

    def _lasting(self, screen: str) -> dict[Key, Sighting]:
        """The new defects that every look showed."""
        lasting: dict[Key, Sighting] | None = None
        for look in takewhile(lambda look: f"build {screen} {look}" in self._trails, count()):
            before = [
                d for visit in self._trails[f"host {screen} {look}"] for d in _once_per_slot(visit.inspection.defects)
            ]
            self._styles |= {defect.key for defect in before if defect.rule in _OF_A_STYLE}
            seen: dict[Key, Sighting] = {}
            for visit in self._trails[f"build {screen} {look}"]:
                for defect in self._unmatched(visit.inspection.defects, before):
                    seen.setdefault(defect.key, (visit, defect))
            lasting = seen if lasting is None else {key: first for key, first in lasting.items() if key in seen}
        return lasting or {}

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


def _once_per_slot(found: Sequence[Blame]) -> list[Blame]:
    """A list with more rows has no more defects."""
    return list({(defect.rule, defect.slot): defect for defect in reversed(found)}.values())[::-1]
