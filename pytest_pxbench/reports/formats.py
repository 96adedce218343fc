"""The report formats: every file that is made from a run's summary. To add one, list it here."""

from pytest_pxbench.errors import Refusal
from pytest_pxbench.records.base import write_whole
from pytest_pxbench.records.fixes import Fixes
from pytest_pxbench.records.run_folder import RunFolder, load_if_whole
from pytest_pxbench.records.runs import Frozen, Run
from pytest_pxbench.records.summary import Summary
from pytest_pxbench.reports import wording
from pytest_pxbench.reports.allure import results
from pytest_pxbench.reports.allure.html import Rendering, mark_out_of_date, render
from pytest_pxbench.reports.chart import chart
from pytest_pxbench.reports.fixes import fixes_of
from pytest_pxbench.reports.github import sarif
from pytest_pxbench.reports.markdown import markdown
from pytest_pxbench.reports.spreadsheet import cases_csv
from pytest_pxbench.runs.summary import publish, read_summary


def write_reports(folder: RunFolder, summary: Summary) -> None:
    run = folder.run()
    fixes = fixes_of(run, summary).storable()
    fixes.save(folder.findings_file)
    write_whole(folder.sarif_file, sarif(fixes, _first_changed_files(folder, run, fixes)).encode())
    write_whole(folder.markdown_file, markdown(summary, fixes).encode(errors="replace"))
    write_whole(folder.path / "cases.csv", cases_csv(summary))
    for scenario, cells in wording.scenarios(summary):
        write_whole(folder.chart_file(scenario), chart(cells).encode())
    results.write_results(folder, summary)
    mark_out_of_date(folder)


def _first_changed_files(folder: RunFolder, run: Run, fixes: Fixes) -> dict[str, str]:
    builds = {fix.build: load_if_whole(Frozen, folder.build(fix.build).frozen_file) for fix in fixes.findings}
    return {
        build: run.scenario(build.partition("/")[0]).app_folder + frozen.changed[0]
        for build, frozen in builds.items()
        if frozen and frozen.changed
    }


def rebuild(folder: RunFolder) -> tuple[Summary, Rendering]:
    """Write the summary and every report again, from the records."""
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
