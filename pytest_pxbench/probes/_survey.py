"""One visit to every new surface, whose findings many probes share."""

from collections.abc import Collection, Iterator
from contextlib import suppress

from filelock import FileLock

from pytest_pxbench.browser.tab import Effect, StepFailed, Tab
from pytest_pxbench.browser.view import Control
from pytest_pxbench.discovery.walker import Walker
from pytest_pxbench.probes import _faults, copy_rules
from pytest_pxbench.probes._blame import Blame, blame
from pytest_pxbench.probes._changed_screens import ChangedScreens
from pytest_pxbench.probes._inspection import look_over, use_keyboard
from pytest_pxbench.probes._styles import strays
from pytest_pxbench.probes.context import Measurement, ProbeContext, by_count
from pytest_pxbench.records.base import Record, Verbatim
from pytest_pxbench.records.cases import Finding
from pytest_pxbench.records.run_folder import load_if_whole
from pytest_pxbench.records.steps import Steps
from pytest_pxbench.text import clip, counted

_HOST_STATES_PER_COMPONENT = 4
_INHERITABLE = ("axe", "keyboard", "focus", "trap", "dialog", "overlap", "misaligned")
"""Defects that a feature can take over from the host, by using its components."""


class Defect(Record):
    rule: Verbatim[str]
    component: Verbatim[str]
    finding: Finding


class Survey(Record):
    defects: tuple[Defect, ...]
    screenshots: Verbatim[tuple[str, ...]]
    changed_screens: int = 0

    def findings(self, rules: Collection[str]) -> list[Finding]:
        return [defect.finding for defect in self.defects if defect.rule.partition(":")[0] in rules]


def survey_of(context: ProbeContext) -> Survey:
    path = context.build_folder.path / "survey.json"
    with FileLock(context.tab_factory.launcher.compiled.files.with_name("survey.lock")):
        if (survey := load_if_whole(Survey, path)) is None:
            survey = _Surveyor(context).survey()
            survey.save(path)
    return survey


def surveyed(context: ProbeContext, rules: Collection[str], otherwise: str) -> Measurement:
    survey = survey_of(context)
    seen = counted(len(context.found.surfaces), "new surface")
    if context.coverage.host_screens:
        seen += f" and {counted(survey.changed_screens, 'changed screen')}"
    return by_count(survey.findings(rules), f"On {seen}, {otherwise}.", survey.screenshots[:3])


class _Surveyor:
    def __init__(self, context: ProbeContext) -> None:
        self._context = context
        self._house_case = copy_rules.HouseCase(context.host_map.texts)
        self._host_texts = {text for texts in context.host_map.texts.values() for text in texts}
        self._defects: dict[tuple[str, str], Defect] = {}
        self._walked: set[object] = set()
        self._trail: tuple[object, ...] = ()
        self._first_shown: dict[tuple[str, str], tuple[object, ...]] = {}

    def survey(self) -> Survey:
        context = self._context
        screenshots: list[str] = []
        with context.walker() as walker:
            for surface in context.tour(walker):
                walker.at(surface.steps)
                self._trail = context.from_scratch(surface.steps, populated=surface.populated)
                if len(screenshots) < 3:
                    screenshots.append(context.screenshot(walker.tab))
                self._inspect(walker.tab, walker.arrival)
                use_keyboard(walker, surface.steps, self._unwalked(walker), lambda found: self._keep(walker.tab, found))
            for self._trail, effect in _faults.unhappy_states(context, walker):
                self._inspect(walker.tab, effect)
            self._drop_passing(walker)
        inherited, screens = self._inherited(), ChangedScreens(context)
        added: set[tuple[str, str]] = set()
        for self._trail, tab, found in screens.inspect() if context.coverage.host_screens else ():
            self._keep(tab, found)
            added |= {defect.key for defect in found}
        excused = (inherited | screens.old) - added
        return Survey(
            defects=tuple(defect for key, defect in self._defects.items() if key not in excused),
            screenshots=tuple(screenshots),
            changed_screens=screens.count,
        )

    def _inspect(self, tab: Tab, effect: Effect) -> None:
        found = self._shown(tab)
        self._first_shown = {defect.key: self._trail for defect in found} | self._first_shown
        self._keep(tab, found)
        for _, message in effect.dialogs:
            if (what := copy_rules.leak(message)) and message not in self._host_texts:
                finding = self._context.finding(
                    tab, self._trail, f"a native dialog shows {what}: “{clip(message, 80)}”"
                )
                self._defects.setdefault((f"leak:{what}", ""), Defect(rule="leak", component="", finding=finding))

    def _shown(self, tab: Tab) -> list[Blame]:
        found = look_over(tab, None)
        low_contrast = [defect.id for defect in found if defect.rule == "axe:color-contrast"]
        return [*found, *strays(tab, self._context.host_map.style, low_contrast), *self._words(tab)]

    def _drop_passing(self, walker: Walker) -> None:
        """Forget each defect that does not show again at every further visit."""
        for _ in range(self._context.coverage.looks - 1):
            for trail in self._revisit(walker, set(self._first_shown.values())):
                again = {defect.key for defect in self._shown(walker.tab)}
                for key in [key for key, first in self._first_shown.items() if first == trail and key not in again]:
                    del self._first_shown[key], self._defects[key]

    def _revisit(self, walker: Walker, trails: set[tuple[object, ...]]) -> Iterator[tuple[object, ...]]:
        for surface in self._context.found.surfaces:
            if (trail := self._context.from_scratch(surface.steps, populated=surface.populated)) in trails:
                trails.remove(trail)
                walker.start_from(self._context.found.setup if surface.populated else ())
                walker.lose_place()
                with suppress(StepFailed):  # The way may lead through an advert, and then the defect stands.
                    walker.at(surface.steps)
                    yield trail
        if trails:
            yield from (trail for trail, _ in _faults.unhappy_states(self._context, walker) if trail in trails)

    def _words(self, tab: Tab) -> list[Blame]:
        found = []
        for text in tab.look().texts:
            if not text.new or text.text in self._host_texts:
                continue
            if what := copy_rules.leak(text.text):
                found.append(blame(tab, text.id, f"leak:{what}", f"shows {what}"))
            elif not text.in_row and (breach := self._house_case.breach(text.kind, text.text)):
                found.append(blame(tab, text.id, "case", breach))
        return found

    def _unwalked(self, walker: Walker) -> list[Control]:
        view = walker.tab.look()
        ours = {c.overlay for c in view.controls if c.new} | {t.overlay for t in view.texts if t.new}
        covered = any(control.overlay is not None for control in view.controls)
        controls = {
            (c.component, c.kind, c.container): c
            for c in reversed(view.controls)
            if not c.disabled and (c.overlay in ours - {None} if covered else c.new)
        }
        targets = [control for key, control in reversed(controls.items()) if key not in self._walked]
        self._walked |= controls.keys()
        return targets

    def _keep(self, tab: Tab, found: list[Blame]) -> None:
        for defect in found:
            if defect.key not in self._defects:
                finding = Finding(
                    problem=defect.problem,
                    element=defect.element,
                    steps=tuple(map(str, self._trail)),
                    screenshot=self._context.screenshot(tab, defect.id),
                )
                self._defects[defect.key] = Defect(rule=defect.rule, component=defect.component, finding=finding)

    def _inherited(self) -> set[tuple[str, str]]:
        """Looks at the host only where it has a suspect component, so a clean build costs nothing here."""
        suspects = {component for rule, component in self._defects if rule.startswith(_INHERITABLE)}
        visits: dict[Steps, list[str]] = {}
        for component in sorted(suspects):
            having = [state for state in self._context.host_map.states if component in state.components]
            for state in having[:_HOST_STATES_PER_COMPONENT]:
                visits.setdefault(state.steps, []).append(component)
        found: list[Blame] = []
        with Walker(self._context.host_tab_factory) as walker:
            for steps, components in [*visits.items()] if self._context.coverage.looks else []:
                if {key for key in self._defects if key[1] in components} <= {defect.key for defect in found}:
                    continue
                with suppress(StepFailed):
                    walker.lose_place()
                    view = walker.at(steps)
                    found += look_over(walker.tab, components)
                    alike = {c.component: c for c in reversed(view.controls) if c.component in components}
                    use_keyboard(walker, steps, [c for c in alike.values() if not c.disabled], found.extend, True)
        return {defect.key for defect in found}
