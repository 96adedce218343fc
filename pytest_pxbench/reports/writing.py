"""Every file of a run folder that is made from its summary."""

from pytest_pxbench.errors import Refusal
from pytest_pxbench.records.base import write_whole
from pytest_pxbench.records.folder import RunFolder
from pytest_pxbench.records.summary import Summary
from pytest_pxbench.reports import allure, words
from pytest_pxbench.reports.chart import chart
from pytest_pxbench.reports.markdown import markdown
from pytest_pxbench.reports.rendering import Rendering, mark_out_of_date, render
from pytest_pxbench.reports.spreadsheet import cases_csv
from pytest_pxbench.running.publishing import publish, read_summary


def write_reports(folder: RunFolder, summary: Summary) -> None:
    write_whole(folder.markdown_file, markdown(summary).encode(errors="replace"))
    write_whole(folder.path / "cases.csv", cases_csv(summary))
    for scenario, cells in words.scenarios(summary):
        write_whole(folder.chart_file(scenario), chart(cells).encode())
    allure.write_results(folder, summary)
    mark_out_of_date(folder)


def rebuild(folder: RunFolder) -> tuple[Summary, Rendering]:
    """The summary and every report, from the records."""
    folder.run()
    try:
        lock = folder.claim()
    except Refusal:
        return read_summary(folder), Rendering("The run is still going, and will write its own reports.")
    try:
        summary = publish(folder)
        write_reports(folder, summary)
        return summary, render(folder)
    finally:
        lock.release()
