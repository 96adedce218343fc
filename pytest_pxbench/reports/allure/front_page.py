"""Allure's front page: the verdict, the scores, what to fix first, the flags and the cost."""

import base64
import json
from collections.abc import Iterator
from html import escape

from allure_commons import model2 as model

from pytest_pxbench.records.runs import Run
from pytest_pxbench.records.summary import Cell, Summary
from pytest_pxbench.reports import wording
from pytest_pxbench.reports.allure.common import FRONT_PAGE, new_result, paragraphs, table
from pytest_pxbench.reports.chart import categories_chart, chart
from pytest_pxbench.reports.highlights import fixes, highlights


def verdicts(run: Run, summary: Summary, seconds: float) -> Iterator[model.TestResult]:
    """The results for the front page and for each gate. `seconds` is the duration of the whole run."""

    def result(name: str, title: str, status: str, lines: list[str]) -> model.TestResult:
        order, taken = (-2, seconds) if name == FRONT_PAGE else (-1, 0)
        made = new_result(run, name, title, [model.Label("parentSuite", "Verdict")], order, taken)
        made.status, made.descriptionHtml = status, "".join(lines)
        return made

    status = "broken" if not summary.complete else "passed" if all(gate.passed for gate in summary.gates) else "failed"
    yield result(FRONT_PAGE, wording.outcome(summary).capitalize(), status, list(_front_page(run, summary)))
    for gate in summary.gates:
        made = result(gate.id, gate.id, "passed" if gate.passed else "failed", [_listed(wording.new_findings(gate))])
        made.statusDetails = model.StatusDetails(message=gate.message)
        yield made


def environment(summary: Summary) -> str:
    """The front page in brief, as the properties file that both versions of Allure show."""
    lines = {"Verdict": wording.outcome(summary)}
    for cell in summary.cells if not summary.findings_only else ():
        lines[f"{cell.scenario}/{cell.label}"] = _headline(cell)
    lines |= {f"Cost.{number}": line for number, line in enumerate(wording.costs(summary), 1)}
    return "".join(f"{name}={json.dumps(value)[1:-1]}\n" for name, value in lines.items())


def _headline(cell: Cell) -> str:
    reviewed = "" if cell.reviewed_mean is None else f" ({wording.figure(cell.reviewed_mean)} after review)"
    factors = "".join(f", {name.lower()} {value}" for name, value in wording.factors(cell).items())
    scope = wording.scope(cell.scope, cell.intent_checked)
    composite = wording.composite(cell.mean, cell.bounds)
    return f"{composite}{reviewed}{factors}, scope {scope}, floor {wording.floor(cell.floor)}"


def _front_page(run: Run, summary: Summary) -> Iterator[str]:
    if summary.gate_warning:
        yield f"<p><b>{escape(summary.gate_warning)}</b></p>"
    yield _listed([f"{gate.message} ({gate.id})" for gate in summary.gates])
    yield _listed([line for gate in summary.gates for line in wording.new_findings(gate)])
    yield _listed([wording.verdict(comparison) for comparison in summary.comparisons])
    for scenario, cells in wording.scenarios(summary):
        yield f"<h3>{escape(run.scenario(scenario).title)}</h3>"
        sections = highlights(cells, losses=False)
        if not summary.findings_only:
            yield "".join(f"<p><b>{escape(cell.label)}: {escape(_headline(cell))}</b></p>" for cell in cells)
            yield _picture("Score by category", categories_chart(cells))
            sections = {"Fix first": fixes(cells, run.scenario(scenario))} | sections
        yield from (f"<h4>{title}</h4>{_listed(lines)}" for title, lines in sections.items() if lines)
        if not summary.findings_only:
            if run.epochs > 1 or len(cells) > 1:
                yield _picture("Composite by epoch", chart(cells))
            yield table(
                ["", *(cell.label for cell in cells)], ([name, *row] for name, row in wording.cell_rows(cells).items())
            )
            yield _listed(wording.notes(cells))
    yield f"<h4>Cost</h4>{_listed(wording.costs(summary) or ['No model was called.'])}"


def _listed(lines: list[str]) -> str:
    return f"<ul>{''.join(f'<li>{paragraphs(line)}</li>' for line in lines)}</ul>" if lines else ""


def _picture(name: str, svg: str) -> str:
    source = f"data:image/svg+xml;base64,{base64.b64encode(svg.encode()).decode()}"
    return f'<p><img alt="{name}" width="100%" src="{source}"></p>'
