"""What probes work with, and what they return. A probe reads the trace, and never touches a browser."""

import io
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, wraps
from typing import Concatenate, ParamSpec

from PIL import Image, ImageDraw
from playwright.sync_api import Page

from pytest_pxbench.builds.build import Build
from pytest_pxbench.errors import NotApplicable, Unreached
from pytest_pxbench.exploration.experiments.setting import Experiment, Setting
from pytest_pxbench.exploration.host_map import HostMap
from pytest_pxbench.exploration.problems import pattern
from pytest_pxbench.exploration.walker import Walker
from pytest_pxbench.probes import defects
from pytest_pxbench.records.cases import Finding, Reach, Severity
from pytest_pxbench.records.feature import FeatureMap
from pytest_pxbench.records.findings import Assertion, Clues, Replay
from pytest_pxbench.records.run_folder import RunFolder
from pytest_pxbench.records.runs import Coverage
from pytest_pxbench.records.steps import Step, Steps
from pytest_pxbench.records.trace import Blame, Observations, Picture, Trace, Visit
from pytest_pxbench.records.view import Control
from pytest_pxbench.scoring.composite import score_for
from pytest_pxbench.text import clip, counted, digest

P = ParamSpec("P")
_OUTLINE = "#e5007d"
PLANS: dict[str, tuple[Experiment, ...]] = {}
"""The experiments that each probe reads, by its name, so that a run can start them early."""


@dataclass(frozen=True)
class Measurement:
    """What a probe saw. Hand it to `case.file`."""

    score: float
    found: str
    why: str = ""
    findings: Sequence[Finding] = ()
    evidence: Sequence[str] = ()
    exercised: bool = True
    applies: bool = True
    """False where the feature has nothing for the probe to test. `case.file` then leaves its score out."""
    reach: Reach = field(default_factory=Reach)

    def reaching(self, reach: Reach) -> "Measurement":
        found = "\nNot checked: ".join([self.found, *reach.missed])
        return replace(self, found=found, reach=self.reach + reach)

    def at_least(self, score: float) -> "Measurement":
        return replace(self, score=max(self.score, score))


def by_count(findings: Sequence[Finding], otherwise: str, evidence: Iterable[str | None] = ()) -> Measurement:
    if not findings:
        return Measurement(1.0, otherwise, "No defect was found.", evidence=tuple(filter(None, evidence)))
    why = f"{counted(len(findings), 'defect')}. One scores 0.5, two score 0.25, and more score 0."
    return Measurement(score_for(len(findings)), "\n".join(map(str, findings)), why, findings)


def holds(found: str, *evidence: str | None) -> Measurement:
    return Measurement(1.0, found, "This is the expected outcome.", evidence=tuple(filter(None, evidence)))


def fails(finding: Finding, score: float = 0.0) -> Measurement:
    why = "The expected outcome holds only in part." if score else "The expected outcome does not hold."
    return Measurement(score, str(finding), why, [finding])


def nothing_to_test(reason: str) -> Measurement:
    return Measurement(1.0, reason, "There was nothing to test.", exercised=False, applies=False)


def reached(*visits: Visit) -> None:
    """Raises Unreached if a step that the probe depends on failed."""
    for visit in visits:
        if visit.failure:
            raise Unreached(f"{visit.failure}\nThe way there: {' → '.join(map(str, visit.steps))}")


@dataclass(frozen=True)
class ProbeContext:
    trace: Trace
    found: FeatureMap
    host_map: HostMap
    coverage: Coverage
    build: Build
    run_folder: RunFolder
    observe: Callable[[Experiment], Observations]
    """What an experiment saw. It is run now if it has not been."""
    on_cited: Callable[[Steps], None] = lambda steps: None
    """Called with the way to each state that a case shows."""

    def trails(self, *experiments: Experiment) -> dict[str, tuple[Visit, ...]]:
        merged: dict[str, tuple[Visit, ...]] = {}
        for experiment in experiments:
            for name, trail in self.observe(experiment).trails.items():
                merged[name] = merged.get(name, ()) + trail
        return merged

    @cached_property
    def unreachable(self) -> dict[str, str]:
        """In a survey: for each page that asked another host for data, that host. A base would excuse what follows."""
        visits = self.trace.visits if self.coverage.whole_app else ()
        return {visit.view.page: host for visit in visits for host in visit.effect.unreachable}

    def from_scratch(self, visit: Visit) -> Steps:
        return (self.trace.setup if visit.populated else ()) + visit.steps

    def screenshot(self, visit: Visit, outline: int | None = None, picture: Picture | None = None) -> str | None:
        self.on_cited(self.from_scratch(visit))
        showing = (each for each in visit.pictures if outline in each.boxes)
        if (picture := picture or next(showing, next(iter(visit.pictures), None))) is None:
            return None
        if outline is None or not (box := picture.boxes.get(outline)) or not self.run_folder.inside(picture.path):
            return picture.path
        with Image.open(self.run_folder.path / picture.path) as image:
            left, top = min(max(box[0] - 4, 0), image.width - 12), min(max(box[1] - 4, 0), image.height - 12)
            # The outline stays open where the element runs off the screen.
            right = box[2] + 4 if box[2] > image.width + 2 else min(box[2] + 4, image.width - 1)
            bottom = min(box[3] + 4, image.height - 1)
            ImageDraw.Draw(image).rectangle((left, top, max(right, left), max(bottom, top)), outline=_OUTLINE, width=3)
            image.save(saved := io.BytesIO(), "jpeg", quality=85)
        return self.run_folder.store(saved.getvalue(), ".jpg")

    def finding(
        self,
        visit: Visit,
        problem: str,
        element: int | None = None,
        steps: Sequence[Step] | None = None,
        *,
        cause: str = "",
        fixed_if: Sequence[Assertion] | None = None,
    ) -> Finding:
        """`cause` is the failed request or the exception behind it, which other probes may meet too.

        `fixed_if` is what holds after the steps once it is fixed. With nothing in it, they need only be possible.
        """
        way = self.from_scratch(visit) if steps is None else tuple(steps)
        fixed_if = [defects.for_cause(cause)] if cause else fixed_if
        shown = [
            part.name if isinstance(part, Control) else part.text for part in visit.view.parts if part.id == element
        ]
        stacks = (stack for stack in visit.effect.stacks if cause and cause.partition("\n")[0] in stack)
        return Finding(
            id=digest(*pattern(cause))[:8] if cause else "",
            problem=problem,
            element=describe(visit, element),
            steps=tuple(map(str, way)),
            screenshot=self.screenshot(visit, element),
            replay=None if fixed_if is None else Replay(steps=way, assertions=tuple(fixed_if)),
            clues=Clues(
                texts=tuple(shown or [step.target.name for step in way[::-1] if step.target][:1]),
                stack=next(stacks, ""),
                request=cause if " answered " in cause else "",
            ),
        )

    def blamed(self, visit: Visit, defect: Blame) -> Finding:
        way, assertions = self.from_scratch(visit), tuple(defects.for_defect(defect))
        replay = Replay(steps=defects.steps_for(defect, visit.view, way), assertions=assertions)
        return Finding(
            problem=defect.problem,
            element=defect.element,
            steps=tuple(map(str, way)),
            screenshot=self.screenshot(visit, defect.id, defect.picture),
            replay=replay if assertions else None,
            clues=defects.clues_in(defect),
        )


def describe(visit: Visit, element: int | None) -> str:
    if control := next((control for control in visit.view.controls if control.id == element), None):
        return str(control.model_copy(update={"name": clip(control.name, 60)}))
    text = next((text for text in visit.view.texts if text.id == element), None)
    return f"{'heading' if text.kind == 'heading' else 'text'} “{clip(text.text, 60)}”" if text else ""


@dataclass(frozen=True)
class Feature:
    """What scripts found in a build. Pass it to a probe, or visit its surfaces yourself."""

    _context: ProbeContext = field(repr=False)
    _setting: Callable[[], Setting] = field(repr=False)

    def pages(self) -> Iterator[Page]:
        """A Playwright page at each new surface in turn."""
        found = self._context.found
        if not (self._context.coverage.feature_required or found.surfaces):
            raise NotApplicable("The build adds no screen.")
        setting = self._setting()
        with Walker(replace(setting.build, watched=True), setting.store) as walker:
            for surface in found.surfaces:
                walker.start_from(found.setup if surface.populated else ())
                reached(walker.visit(surface.steps))
                yield walker.tab.page
                walker.lose_place()
                if walker.tab.settle().may_have_written:
                    walker.spoil()


Measure = Callable[Concatenate[ProbeContext, P], Measurement]


def _completed(finding: Finding, probe_name: str, severity: Severity) -> Finding:
    own = finding.id or digest(probe_name, *pattern(str(finding)))[:8]
    clues = finding.clues.model_copy(update={"topic": finding.clues.topic or probe_name})
    return finding.model_copy(update={"id": own, "severity": finding.severity or severity, "clues": clues})


def probe(
    *experiments: Experiment, severity: Severity = "major"
) -> Callable[[Measure[P]], Callable[Concatenate[Feature, P], Measurement]]:
    """Make a public probe of a function of the trace. `experiments` are those that it reads.

    Each finding gets an id, and `severity` unless it has one.
    """

    def declare(measure: Measure[P]) -> Callable[Concatenate[Feature, P], Measurement]:
        @wraps(measure)
        def on_feature(feature: Feature, /, *args: P.args, **kwargs: P.kwargs) -> Measurement:
            measured = measure(feature._context, *args, **kwargs)
            return replace(
                measured, findings=[_completed(each, measure.__name__, severity) for each in measured.findings]
            )

        PLANS[measure.__name__] = experiments
        return on_feature

    return declare
