"""Allure's front page: the verdict, the scores, what to fix first, the flags and the cost."""

import json
from collections.abc import Iterator

from allure_commons import model2 as model

from pytest_pxbench.records.runs import Run
from pytest_pxbench.records.summary import Summary
from pytest_pxbench.reports import wording
from pytest_pxbench.reports.allure.common import FRONT_PAGE, descriptions, new_result


def verdicts(run: Run, summary: Summary, seconds: float) -> Iterator[model.TestResult]:
    """The results for the front page and for each gate. `seconds` is the duration of the whole run."""

    def result(name: str, title: str, status: str, html: str) -> model.TestResult:
        order, taken = (-2, seconds) if name == FRONT_PAGE else (-1, 0)
        made = new_result(run, name, title, [model.Label("parentSuite", "Verdict")], order, taken)
        made.status, made.descriptionHtml = status, str(html)
        return made

    is_clean = summary.all_gates_hold and not (summary.survey and summary.survey.findings)
    status = "broken" if not summary.complete else "passed" if is_clean else "failed"
    page = descriptions().front_page(run, summary)
    yield result(FRONT_PAGE, wording.outcome(summary).capitalize(), status, page)
    for gate in summary.gates:
        findings = descriptions().listed(wording.new_findings(gate))
        made = result(gate.id, gate.id, "passed" if gate.passed else "failed", findings)
        made.statusDetails = model.StatusDetails(message=gate.message)
        yield made


def environment(summary: Summary) -> str:
    """The front page in brief, as the properties file that both versions of Allure show."""
    lines = {"Verdict": wording.outcome(summary)}
    for cell in summary.cells if not summary.findings_only else ():
        lines[f"{cell.scenario}/{cell.label}"] = wording.headline(cell)
    lines |= {f"Cost.{number}": line for number, line in enumerate(wording.costs(summary), 1)}
    return "".join(f"{name}={json.dumps(value)[1:-1]}\n" for name, value in lines.items())
