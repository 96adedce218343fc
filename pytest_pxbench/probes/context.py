"""What probes work with, and what they return."""

import io
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import wraps
from typing import Concatenate, ParamSpec

from PIL import Image, ImageDraw
from playwright.sync_api import Page

from pytest_pxbench.browser.tab import Tab
from pytest_pxbench.browser.tab_factory import TabFactory
from pytest_pxbench.builds.build import Build
from pytest_pxbench.discovery.host_map import HostMap
from pytest_pxbench.discovery.walker import Walker
from pytest_pxbench.errors import NotApplicable
from pytest_pxbench.records.cases import Finding
from pytest_pxbench.records.feature import FeatureMap, Surface
from pytest_pxbench.records.run_folder import BuildFolder, RunFolder
from pytest_pxbench.records.runs import Coverage
from pytest_pxbench.records.steps import Steps
from pytest_pxbench.text import counted

P = ParamSpec("P")
_OUTLINE = "#e5007d"


@dataclass(frozen=True)
class Measurement:
    """What a probe saw. Hand it to `case.file`."""

    score: float
    found: str
    why: str = ""
    findings: Sequence[Finding] = ()
    evidence: Sequence[str] = ()
    exercised: bool = True


def by_count(findings: Sequence[Finding], otherwise: str, evidence: Sequence[str] = ()) -> Measurement:
    if not findings:
        return Measurement(1.0, otherwise, "No defect was found.", evidence=evidence)
    why = f"{counted(len(findings), 'defect')}. One scores 0.5, two score 0.25, and more score 0."
    return Measurement({1: 0.5, 2: 0.25}.get(len(findings), 0.0), "\n".join(map(str, findings)), why, findings)


def holds(found: str, *evidence: str) -> Measurement:
    return Measurement(1.0, found, "This is the expected outcome.", evidence=evidence)


def fails(finding: Finding, score: float = 0.0) -> Measurement:
    why = "The expected outcome holds only in part." if score else "The expected outcome does not hold."
    return Measurement(score, str(finding), why, [finding])


@dataclass(frozen=True)
class ProbeContext:
    tab_factory: TabFactory
    host_tab_factory: TabFactory
    found: FeatureMap
    host_map: HostMap
    build: Build
    run_folder: RunFolder
    build_folder: BuildFolder
    coverage: Coverage

    def walker(self, *, populated: bool = False) -> Walker:
        walker = Walker(self.tab_factory)
        walker.start_from(self.found.setup if populated else ())
        return walker

    def tour(self, walker: Walker) -> Iterator[Surface]:
        """Yield each surface in turn, with the walker on the data that it needs."""
        for surface in self.found.surfaces:
            walker.start_from(self.found.setup if surface.populated else ())
            yield surface

    def from_scratch(self, steps: Steps, *, populated: bool) -> Steps:
        return (self.found.setup if populated else ()) + steps

    def screenshot(self, tab: Tab, outline: int | None = None) -> str:
        box = None if outline is None else tab.call("box", outline)
        picture = tab.page.screenshot(type="jpeg", quality=80, caret="initial")
        if box:
            image, saved = Image.open(io.BytesIO(picture)), io.BytesIO()
            left, top = min(max(box[0] - 4, 0), image.width - 12), min(max(box[1] - 4, 0), image.height - 12)
            right, bottom = min(box[2] + 4, image.width - 1), min(box[3] + 4, image.height - 1)
            ImageDraw.Draw(image).rectangle((left, top, max(right, left), max(bottom, top)), outline=_OUTLINE, width=3)
            image.save(saved, "jpeg", quality=85)
            picture = saved.getvalue()
        return self.run_folder.store(picture, ".jpg")

    def finding(self, tab: Tab, steps: Sequence[object], problem: str, element: int | None = None) -> Finding:
        name = "" if element is None else tab.call("blame", element, "", "")["element"]
        return Finding(
            problem=problem, element=name, steps=tuple(map(str, steps)), screenshot=self.screenshot(tab, element)
        )


@dataclass(frozen=True)
class Feature:
    """What discovery found in a build. Pass it to a probe, or visit its surfaces yourself."""

    _context: ProbeContext = field(repr=False)

    def pages(self) -> Iterator[Page]:
        """A Playwright page at each new surface in turn."""
        if not (self._context.coverage.feature_required or self._context.found.surfaces):
            raise NotApplicable("The build adds no screen.")
        with self._context.walker() as walker:
            for surface in self._context.tour(walker):
                walker.at(surface.steps)
                logged = len(walker.tab.app.relay.log)
                yield walker.tab.page
                walker.lose_place()
                if any(request.writes for request in walker.tab.app.relay.log[logged:]):
                    walker.spoil()


def probe(
    measure: Callable[Concatenate[ProbeContext, P], Measurement],
) -> Callable[Concatenate[Feature, P], Measurement]:
    @wraps(measure)
    def on_feature(feature: Feature, /, *args: P.args, **kwargs: P.kwargs) -> Measurement:
        return measure(feature._context, *args, **kwargs)

    return on_feature
