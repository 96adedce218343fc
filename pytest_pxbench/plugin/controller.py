"""The plugin that runs once per run, with or without xdist. It makes the builds, the summary and the reports."""

import os
import signal
import threading
from collections.abc import Generator, Sequence
from contextlib import ExitStack, suppress
from functools import partial
from pathlib import Path

import pytest

from pytest_pxbench.activity import reporting
from pytest_pxbench.calibration.audit import audit_run
from pytest_pxbench.calibration.auditors import make_auditors
from pytest_pxbench.calibration.setup_check import checked
from pytest_pxbench.calibration.status import calibration_status
from pytest_pxbench.errors import INCOMPLETE, NotMeasured, Refusal
from pytest_pxbench.plugin import outcomes
from pytest_pxbench.plugin.progress import Progress
from pytest_pxbench.plugin.scorer_item import ScorerTest
from pytest_pxbench.plugin.xdist_workers import WorkerSetup
from pytest_pxbench.records.project_store import Store
from pytest_pxbench.records.runs import PROBED_HOST
from pytest_pxbench.records.summary import Summary
from pytest_pxbench.reports import calibration, github, terminal, wording
from pytest_pxbench.reports.allure import results
from pytest_pxbench.reports.allure.html import render
from pytest_pxbench.reports.fixes import fixes_of
from pytest_pxbench.reports.formats import write_reports
from pytest_pxbench.runs.build_pipeline import BuildPipeline
from pytest_pxbench.runs.case_filer import CaseFiler
from pytest_pxbench.runs.plan import Plan
from pytest_pxbench.runs.start import start_run
from pytest_pxbench.runs.summary import publish, record_overrides
from pytest_pxbench.sandbox.stoppable import StoppableSandbox


class Controller:
    def __init__(self, config: pytest.Config, plan: Plan, filer: CaseFiler, sandbox: StoppableSandbox) -> None:
        self._config, self._plan, self._filer = config, plan, filer
        self._progress = Progress(config)
        self._pipeline = BuildPipeline(plan, sandbox, self._progress.say)
        asked = plan.options
        self._auditors = make_auditors(asked.auditors, plan.folder, plan.run.budget, asked.cwd, lambda: sandbox)
        self._opened = False
        self._summary: Summary | None = None
        self._our_failures = 0
        self._report_line = ""
        self._held = ExitStack()
        self._held.enter_context(reporting(self._progress.say))
        config.add_cleanup(self._held.close)
        config.add_cleanup(self._pipeline.close)
        config.pluginmanager.register(WorkerSetup(config, plan, self._pipeline), "pxbench-workers")
        if threading.current_thread() is threading.main_thread():
            before = signal.signal(signal.SIGTERM, signal.default_int_handler)
            self._held.callback(signal.signal, signal.SIGTERM, before)

    def pytest_report_header(self) -> str:
        run = self._plan.run
        return (
            f"pxbench: {', '.join(agent.label for agent in run.agents)} on {', '.join(self._plan.scenarios)}; "
            f"epochs: {run.epochs}; sandbox: {self._plan.sandbox.name}; "
            f"judges: {', '.join(judge.model for judge in run.judges) or 'none'}"
        )

    @pytest.hookimpl(optionalhook=True)
    def pytest_xdist_node_collection_finished(self, ids: Sequence[str]) -> None:
        self._open(ids)

    @pytest.hookimpl(wrapper=True)
    def pytest_runtestloop(self, session: pytest.Session) -> Generator[None, object, object]:
        option = self._config.option
        may_run = not option.collectonly and (not session.testsfailed or option.continue_on_collection_errors)
        if session.items and may_run:
            self._open([item.case_id.test_id() for item in session.items if isinstance(item, ScorerTest)])
        result = yield
        if self._opened:
            if self._auditors:
                self._progress.captured = False
                audit_run(self._plan.folder, self._auditors, Store(self._plan.options.cwd), self._progress.say)
            with suppress(OSError):  # Publishing is tried again at the end of the session, which reports any error.
                self._announce(session, self._publish())
        return result

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_protocol(self, item: pytest.Item) -> Generator[None, object, object]:
        self._progress.captured = True
        if isinstance(item, ScorerTest) and item.has_scorer and self._filer.needs_scoring(item.case_id, item.item):
            self._filer.await_build(item.case_id.build, self._while_waiting)
        elif self._opened and not isinstance(item, ScorerTest):
            # A project's test may patch the clock or the network, which the builds in this process rely on.
            for build in self._pipeline.builds:
                self._filer.await_build(build, self._while_waiting)
        self._progress.flush()
        return (yield)

    def _while_waiting(self) -> None:
        self._progress.flush()
        if self._pipeline.must_stop:
            pytest.exit(self._pipeline.must_stop)

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        if report.when == "call":
            self._pipeline.progress_counter.filed(report.nodeid)
        self._our_failures += report.failed and report.nodeid.partition("::")[0] in self._plan.scenarios

    @pytest.hookimpl(tryfirst=True)
    def pytest_sessionfinish(self, session: pytest.Session) -> None:
        self._pipeline.close()
        if not self._opened:
            if session.exitstatus == pytest.ExitCode.OK and not self._config.option.collectonly:
                session.exitstatus = pytest.ExitCode.NO_TESTS_COLLECTED
            return
        try:
            self._finish(session)
        except OSError as error:
            session.exitstatus, self._summary = INCOMPLETE, None
            self._report_line = (
                f"The run folder cannot be written ({error.strerror}). What is in it is safe. Make room, then: "
                f"pytest --pxbench-resume={self._short(self._plan.folder.path)}"
            )

    def _finish(self, session: pytest.Session) -> None:
        summary = self._summary or self._publish()
        if session.exitstatus in (pytest.ExitCode.OK, pytest.ExitCode.TESTS_FAILED) or session.shouldfail:
            # The summary decides for our own tests, since one failed vote need not fail a run.
            failed = not summary.all_gates_hold or session.testsfailed > self._our_failures
            session.exitstatus = INCOMPLETE if not summary.complete else pytest.ExitCode(int(failed))
        folder = self._plan.folder
        write_reports(folder, summary)
        if step_summary := os.environ.get("GITHUB_STEP_SUMMARY"):
            # A failed copy is no loss: the run folder has the same file.
            with suppress(OSError), Path(step_summary).open("ab") as file:
                file.write(folder.markdown_file.read_bytes())
        if theirs := getattr(self._config.option, "allure_report_dir", None):
            results.merge_into(self._config.invocation_params.dir / theirs, folder)
        if session.exitstatus != pytest.ExitCode.INTERRUPTED and not self._plan.options.no_report:
            self._report_line = render(folder).line(self._short(folder.report))

    @pytest.hookimpl(wrapper=True, tryfirst=True)
    def pytest_terminal_summary(self, terminalreporter: pytest.TerminalReporter) -> Generator[None, None, None]:
        yield
        if self._summary is None:
            terminalreporter.write(f"{self._report_line}\n" if self._report_line else "")
            return
        writer, folder = self._config.get_terminal_writer(), self._short(self._plan.folder.path)
        terminalreporter.write_sep("=", "pxbench")
        fixes = fixes_of(self._plan.run, self._summary).storable()
        parts = [*terminal.closing(self._summary, fixes, folder)]
        parts += calibration.audit(self._plan.run, self._summary) if self._auditors else []
        terminalreporter.write(terminal.as_text(parts, width=writer.fullwidth, colour=writer.hasmarkup))
        lines = ["" if self._summary.gate_warning else wording.missing_keys_advice(self._plan.run)]
        if not self._summary.complete:
            lines.append(f"To finish it: pytest --pxbench-resume={folder}")
            lines.append(f"Or, once you have changed the scenario: pytest --pxbench-rescore={folder}")
        for line in filter(None, [*lines, f"Run folder: {folder}", self._report_line]):
            terminalreporter.write_line(line)
        # An agent's build has no lines in the repository that the job checked out.
        if os.environ.get("GITHUB_ACTIONS") == "true" and all(
            agent.kind == "git" for agent in self._plan.run.agents if agent.spec != PROBED_HOST
        ):
            for line in github.annotations(fixes):
                terminalreporter.write_line(line)

    def _open(self, test_ids: Sequence[str]) -> None:
        if not self._opened:
            try:
                plan, say = self._plan, self._progress.say
                self._opened = start_run(
                    plan,
                    self._filer,
                    self._pipeline,
                    set(test_ids),
                    say=say,
                    held=self._held,
                    check_setup=partial(checked, plan, say),
                    calibration_of=partial(calibration_status, Store(plan.options.cwd)),
                )
            except Refusal as refusal:
                raise pytest.UsageError(str(refusal)) from None
            except NotMeasured as damage:
                raise pytest.UsageError(f"{damage}. Restore that file, or delete it to have it made again.") from None

    def _publish(self) -> Summary:
        if (hook := self._config.hook.pytest_pxbench_reduce_panel).get_hookimpls():
            record_overrides(self._plan.folder, lambda cases: hook(cases=cases))
        self._summary = publish(self._plan.folder)
        self._config.hook.pytest_pxbench_run_scored(summary=self._summary, folder=self._plan.folder.path)
        return self._summary

    def _announce(self, session: pytest.Session, summary: Summary) -> None:
        run = self._plan.run
        panels = outcomes.panel_reports(run, summary, strict=run.strict)
        outcomes.announce(session, [*panels, *map(outcomes.gate_report, summary.gates)])
        outcomes.record_scores(self._config, summary)

    def _short(self, path: Path) -> Path:
        cwd = self._plan.options.cwd
        return path.relative_to(cwd) if path.is_relative_to(cwd) else path
