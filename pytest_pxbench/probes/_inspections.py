"""The defects of every state that was inspected, less those that the host has too."""

import re
from collections.abc import Collection, Iterator
from functools import cached_property

from pytest_pxbench.exploration.experiments.inherited import INHERITABLE
from pytest_pxbench.exploration.experiments.loading import LOADING
from pytest_pxbench.exploration.experiments.saving import SAVING
from pytest_pxbench.exploration.experiments.surfaces import SURFACES
from pytest_pxbench.probes import copy_rules
from pytest_pxbench.probes._changed_screens import ChangedScreens, Key, Sighting
from pytest_pxbench.probes._styles import is_kept_to, strays
from pytest_pxbench.probes.context import Measurement, ProbeContext, by_count, describe, nothing_to_test, reached
from pytest_pxbench.records.cases import Reach
from pytest_pxbench.records.findings import Markup
from pytest_pxbench.records.trace import Blame, Visit
from pytest_pxbench.text import clip, counted

UNHAPPY = (SAVING, LOADING)
_NO_NETWORK = re.compile("Failed to fetch|Network ?Error")


class Inspections:
    """`unhappy` adds the states of a refused form, a failed save and a failed load."""

    def __init__(self, context: ProbeContext, *, unhappy: bool) -> None:
        self._context = context
        self._trails = context.trails(*SURFACES)
        self.surfaces = self._trails.get("wide", ())
        reached(*self.surfaces, *self._trails.get("saved", ()))
        self.lost_to_the_keyboard = self._trails.get("keyboard", ())
        self.screens = ChangedScreens(context)
        self.visits = [*self.surfaces, *self._trails.get("saved", ())]
        self._of_the_host = list(self._trails.get("host", ()))
        for experiment in UNHAPPY if unhappy else ():
            trails = context.trails(experiment)
            self.visits += [visit for trail in trails.values() for visit in trail if visit.inspection.is_whole]
            self._of_the_host += trails.get("host", ())
        self.visits = [visit for visit in self.visits if visit not in self._of_the_host]

    def measure(self, rules: Collection[str], otherwise: str) -> Measurement:
        if not (self.surfaces or self.screens.count):
            return nothing_to_test("No screen is new or changed.")
        inherited = {
            d.key for visit in self._of_the_host for d in visit.inspection.defects if d.rule.startswith(INHERITABLE)
        }
        excused = (inherited | self.screens.old) - self.screens.new.keys()
        sightings: dict[Key, Sighting] = {}
        for visit in self.visits:
            for defect in self._lasting(visit):
                sightings.setdefault(defect.key, (visit, defect))
        for key, sighting in self.screens.new.items():
            sightings.setdefault(key, sighting)
        findings = [
            self._context.blamed(*sighting)
            for key, sighting in sightings.items()
            if key[0].partition(":")[0] in rules and key not in excused
        ]
        seen = counted(len(self.surfaces), "new surface")
        if self._context.coverage.host_screens:
            seen += f" and {counted(self.screens.count, 'changed screen')}"
        screens = (" → ".join(map(str, visit.steps)) for visit in (*self.surfaces, *self.screens.visits))
        is_late = self._context.coverage.whole_app and len(self.surfaces) < len(self._context.found.surfaces)
        missed = ("There was no time to inspect every state.",) if is_late else ()
        reach = Reach(screens=tuple(dict.fromkeys(screens)), missed=missed)
        return by_count(
            findings, f"On {seen}, {otherwise}.", map(self._context.screenshot, self.surfaces[:3])
        ).reaching(reach)

    @cached_property
    def house_case(self) -> copy_rules.HouseCase:
        return copy_rules.HouseCase(self._context.host_map.texts)

    @cached_property
    def _host_texts(self) -> set[str]:
        """In a survey they hold the section's own, and excuse nothing."""
        kinds = () if self._context.coverage.whole_app else self._context.host_map.texts.values()
        return {text for texts in kinds for text in texts}

    @cached_property
    def _options(self) -> set[str]:
        controls = (control for visit in self._context.trace.visits for control in visit.view.controls)
        return {option for control in controls if control.field for option in control.field.options}

    def _lasting(self, visit: Visit) -> list[Blame]:
        """Its defects, less each that did not show again at a further look."""
        defects = self._defects(visit)
        for again in self._trails.get("again", ()):
            if (again.steps, again.populated) == (visit.steps, visit.populated):
                keys = {defect.key for defect in self._defects(again)}
                defects = [
                    d for d in defects if d.key in keys or d.rule.startswith(("keyboard", "focus", "trap", "dialog"))
                ]
        return defects

    def _defects(self, visit: Visit) -> list[Blame]:
        seen = visit.inspection
        low_contrast = {
            d.component for each in self.visits for d in each.inspection.defects if d.rule == "axe:color-contrast"
        }
        # A box may only listen for its children's clicks. It needs a keyboard if a click on it was seen to act.
        acting = {move.control.component for move in self._context.trace.moves if move.control and move.changed}
        idle = {c.id for c in visit.view.controls if c.role == "clickable" and c.component not in acting}
        defects = [defect for defect in seen.defects if not (defect.rule == "keyboard" and defect.id in idle)]
        style = self._context.host_map.style
        authored = list(seen.authored)
        if self._context.coverage.whole_app:  # A ready-made widget brings a look of its own.
            authored = [each for each in authored if is_kept_to(style, each.rule) and not each.in_a_widget]
        return [*defects, *strays(authored, style, low_contrast), *self._words(visit)]

    def _words(self, visit: Visit) -> Iterator[Blame]:
        row_labels = copy_rules.row_labels(visit.view)
        for text in (text for text in visit.view.texts if text.new and text.text not in self._host_texts):
            if (text.in_code or copy_rules.explains_a_status(text.text)) and not (text.live or _is_in_trouble(visit)):
                continue  # A manual or a diff shows these on purpose.
            is_offline = visit.view.page in self._context.unreachable and _NO_NETWORK.search(text.text)
            if not is_offline and (what := copy_rules.leak(text.text) or copy_rules.untranslated(text)):
                rule, problem = f"leak:{what}", f"shows {what}"
            elif copy_rules.is_a_code(text, visit.view, self._options):
                rule, problem = "code", "shows a code in place of its label"
            elif (not text.in_row or text.id in row_labels) and (
                breach := self.house_case.breach(text.kind, text.text)
            ):
                rule, problem = "case", breach
            else:
                continue
            element, markup = describe(visit, text.id), Markup(words=text.text)
            yield Blame(
                id=text.id, rule=rule, problem=problem, component=text.component, element=element, markup=markup
            )
        for _, message in visit.effect.dialogs:
            if (what := copy_rules.leak(message)) and message not in self._host_texts:
                problem = f"a native dialog shows {what}: “{clip(message, 80)}”"
                yield Blame(
                    id=-1, rule=f"leak:{what}", problem=problem, component="", element="", markup=Markup(words=message)
                )


def _is_in_trouble(visit: Visit) -> bool:
    has_failed = any(request.failed for request in visit.effect.requests) or bool(visit.effect.exceptions)
    return has_failed or any(step.action == "fault" for step in visit.steps)
