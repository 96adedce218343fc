"""Published results and gates as pytest reports, so that the terminal, JUnit and Allure agree."""

from collections.abc import Iterator
from typing import Literal

import pytest

from pytest_pxbench.plugin.pytest_internals import junit_property_recorder
from pytest_pxbench.plugin.scorer_item import SHOWN, for_terminal, shown
from pytest_pxbench.records.cases import Category, State
from pytest_pxbench.records.runs import Run
from pytest_pxbench.records.summary import Gate, Summary
from pytest_pxbench.runs.gates.score_gates import under_pass_mark
from pytest_pxbench.scoring.composite import weighted_mean
from pytest_pxbench.scoring.summary import published_items
from pytest_pxbench.text import clip

Outcome = Literal["passed", "failed", "skipped"]


def panel_reports(run: Run, summary: Summary, *, strict: bool) -> Iterator[pytest.TestReport]:
    """A panel's result exists only once all its judges are done, so the controller reports it at the end."""
    for case_id, item, result in published_items(run, summary):
        if not item.judged or result.state in (State.SKIPPED, State.NOT_APPLICABLE):
            continue
        votes = ", ".join(f"{case.scorer} {shown(case.state, case.score) or case.state}" for case in result.cases)
        message = f"{votes}. {result.note}".strip()
        properties: list[tuple[str, object]] = [("pxbench_flag", for_terminal(flag.message)) for flag in result.flags]
        if score := shown(result.state, result.score):
            properties.append((SHOWN, score))
        if result.state is State.ERROR:
            yield _report(case_id.test_id(), "failed", f"Not measured. {message}", properties)
        elif not under_pass_mark(item, result.points):
            yield _report(case_id.test_id(), "passed", "", properties)
        else:
            yield _report(case_id.test_id(), "failed" if strict else "skipped", message, properties)


def gate_report(gate: Gate) -> pytest.TestReport:
    return _report(gate.id, "passed" if gate.passed else "failed", gate.message, [])


def record_scores(config: pytest.Config, summary: Summary) -> None:
    """Record the scores as properties of JUnit's test suite."""
    if not (record := junit_property_recorder(config)):
        return
    for cell in summary.cells:
        figures: dict[str, object] = {"composite": cell.mean, "floor": cell.floor and cell.floor.value}
        figures["scope"] = cell.scope
        if cell.mean is not None:
            checked = str(cell.intent_checked).lower()
            figures |= {"quality": cell.quality, "delivered": cell.delivered, "intent_checked": checked}
            figures |= {each: weighted_mean((build.categories[each], 1) for build in cell.builds) for each in Category}
        for name, value in figures.items():
            if value is not None:
                record(f"pxbench.{cell.scenario}.{cell.label}.{name}", value)


def announce(session: pytest.Session, reports: list[pytest.TestReport]) -> None:
    session.testscollected += len(reports)
    hook = session.config.hook
    for report in reports:
        hook.pytest_runtest_logstart(nodeid=report.nodeid, location=report.location)
        for phase in ("setup", "call", "teardown"):
            quiet = pytest.TestReport(
                report.nodeid, report.location, {}, "passed", None, phase, user_properties=report.user_properties
            )
            hook.pytest_runtest_logreport(report=report if phase == "call" else quiet)
        hook.pytest_runtest_logfinish(nodeid=report.nodeid, location=report.location)


def _report(test_id: str, outcome: Outcome, message: str, properties: list[tuple[str, object]]) -> pytest.TestReport:
    scenario, _, name = test_id.split("::")
    text = for_terminal(message)
    location, shown_text = (scenario, None, name), None if outcome == "passed" else text
    report = pytest.TestReport(test_id, location, {}, outcome, shown_text, "call", user_properties=properties)
    if outcome == "skipped":
        report.wasxfail = clip(text, 200)
    return report
