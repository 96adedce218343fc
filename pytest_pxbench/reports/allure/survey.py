"""A survey in Allure: one result for each finding, under its severity."""

from collections.abc import Iterator

from allure_commons import model2 as model

from pytest_pxbench.records.runs import Run
from pytest_pxbench.records.summary import Survey
from pytest_pxbench.reports.allure.attachments import Attacher
from pytest_pxbench.reports.allure.common import descriptions, new_result
from pytest_pxbench.reports.survey import by_severity

_IN_ALLURE = {"blocker": "blocker", "major": "critical", "minor": "minor"}


def finding_results(run: Run, survey: Survey, attach: Attacher) -> Iterator[model.TestResult]:
    entries = [(severity, entry) for severity, own in by_severity(survey).items() for entry in own]
    for order, (severity, entry) in enumerate(entries):
        labels = [model.Label("parentSuite", severity.capitalize()), model.Label("severity", _IN_ALLURE[severity])]
        result = new_result(run, f"{entry.item}/{entry.first.id}/{entry.title}", entry.title, labels, order, 0)
        result.status, result.statusDetails = "failed", model.StatusDetails(message=str(entry.first))
        result.descriptionHtml = str(descriptions().finding(entry))
        result.steps = [model.TestStepResult(name=step, status="passed") for step in entry.first.steps]
        pictures = {each.finding.screenshot: each.finding.element or "Where it shows" for each in entry.members}
        result.attachments = [found for file, name in pictures.items() for found in attach.file(name, file)]
        yield result
