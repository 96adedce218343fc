"""The `case` fixture's object."""

from collections.abc import Sequence

from playwright.sync_api import Page

from pytest_pxbench.errors import NotMeasured
from pytest_pxbench.probes.context import Measurement
from pytest_pxbench.records.cases import Case, Reach, State
from pytest_pxbench.records.run_folder import RunFolder


class CaseFixture:
    """Takes the one case of a script item. It counts only if the item then ends without an exception."""

    def __init__(self, folder: RunFolder, drafts: list[Case], *, uses_the_app: bool) -> None:
        self._folder, self._drafts, self._uses_the_app = folder, drafts, uses_the_app
        self._evidence: list[str] = []

    def screenshot(self, page: Page) -> None:
        """Add a picture of the page to the case that follows."""
        self._evidence.append(self._folder.store(page.screenshot(), ".png"))

    def file(self, *measurements: Measurement, score: float | None = None, found: str = "", why: str = "") -> None:
        """File probes' measurements, of which the lowest sets the score, or your own `score` and `found`."""
        if bool(measurements) == (score is not None) or not (measurements or found):
            raise NotMeasured("case.file takes either measurements, or score= and found=.")
        if score is not None:
            measurements = (Measurement(float(score), found, why, exercised=self._uses_the_app),)
        reach = sum((measurement.reach for measurement in measurements), Reach())
        if not any(measurement.applies for measurement in measurements):
            self._drafts.append(
                Case(state=State.NOT_APPLICABLE, found="\n".join(m.found for m in measurements), reach=reach)
            )
            return
        measurements = tuple(measurement for measurement in measurements if measurement.applies)
        lowest = min(measurements, key=lambda measurement: measurement.score)
        if not all(0 <= measurement.score <= 1 for measurement in measurements):
            raise NotMeasured(f"A score lies from 0 to 1, and {[m.score for m in measurements]} was filed.")
        telling: Sequence[Measurement] = [m for m in measurements if m.score < 1] or measurements
        findings = tuple(finding for measurement in telling for finding in measurement.findings)
        pictures = [finding.screenshot for finding in findings if finding.screenshot]
        evidence = [*pictures, *(path for measurement in telling for path in measurement.evidence), *self._evidence]
        case = Case(
            state=State.SCORED,
            score=lowest.score,
            exercised=any(measurement.exercised for measurement in measurements),
            found="\n".join(measurement.found for measurement in telling),
            why=lowest.why,
            findings=findings,
            reach=reach,
            evidence=tuple(dict.fromkeys(evidence)),
        )
        self._drafts.append(case)

    def not_attempted(self, found: str) -> None:
        """File that the build makes no meaningful attempt at this item. It counts as zero."""
        self._drafts.append(Case(state=State.NOT_ATTEMPTED, found=found, evidence=tuple(self._evidence)))
