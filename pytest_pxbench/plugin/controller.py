"""What exists once in a run, with or without xdist: the builds, the summary and the reports."""

import os
import signal
import threading
from collections.abc import Generator, Sequence
from contextlib import ExitStack, suppress
from pathlib import Path

import pytest

from pytest_pxbench.calibration.auditing import audit_run
from pytest_pxbench.calibration.harnesses import harnesses
from pytest_pxbench.errors import INCOMPLETE, NotMeasured, Refusal
from pytest_pxbench.plugin import outcomes
from pytest_pxbench.plugin.distributing import Dispatch
from pytest_pxbench.plugin.progress import Progress
from pytest_pxbench.plugin.scorer_test import ScorerTest
from pytest_pxbench.records.cases import Case
from pytest_pxbench.records.store import Store
from pytest_pxbench.records.summary import Summary
from pytest_pxbench.reports import allure, calibration, terminal, words
from pytest_pxbench.reports.rendering import render
from pytest_pxbench.reports.writing import write_reports
from pytest_pxbench.running.desk import Desk
from pytest_pxbench.running.opening import open_run
from pytest_pxbench.running.planning import Plan
from pytest_pxbench.running.publishing import publish, record_overrides
from pytest_pxbench.running.workshop import Workshop
from pytest_pxbench.sandbox.choice import Tracked
from pytest_pxbench.scoring import gates


class Controller:
    def __init__(self, config: pytest.Config, plan: Plan, desk: Desk, sandbox: Tracked) -> None:
        self._config, self._plan, self._desk = config, plan, desk
        self._progress = Progress(config)
        self._workshop = Workshop(plan, sandbox, self._progress.say)
        self._auditors = harnesses(
            plan.options.auditors, plan.folder, plan.run.budget, plan.options.cwd, lambda: sandbox
        )
        self._opened = False
        self._summary: Summary | None = None
        self._our_failures = 0
        self._report_line = ""
        self._held = ExitStack()
        config.add_cleanup(self._held.close)
        config.add_cleanup(self._workshop.close)
        config.pluginmanager.register(Dispatch(config, plan, self._workshop), "pxbench-dispatch")
        if threading.current_thread() is threading.main_thread():
            before = signal.signal(signal.SIGTERM, signal.default_int_handler)

            def restore() -> None:
                signal.signal(signal.SIGTERM, before)

            config.add_cleanup(restore)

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
        if (
            session.items
            and not option.collectonly
            and (not session.testsfailed or option.continue_on_collection_errors)
        ):
            self._open([item.slot.test_id() for item in session.items if isinstance(item, ScorerTest)])
        result = yield
        if self._opened:
            if self._auditors:
                self._progress.captured = False
                audit_run(self._plan.folder, self._auditors, Store(self._plan.options.cwd), self._progress.say)
            with suppress(OSError):  # It is tried again, and told, as the session ends.
                self._announce(session, self._publish())
        return result

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_protocol(self, item: pytest.Item) -> Generator[None, object, object]:
        self._progress.captured = True
        if isinstance(item, ScorerTest) and item.has_scorer and self._desk.needs_scoring(item.slot, item.item):
            self._desk.await_build(item.slot.build, self._progress.flush)
        elif self._opened and not isinstance(item, ScorerTest):
            # A project's test may patch the clock or the network, which the builds in this process rely on.
            for build in self._workshop.builds:
                self._desk.await_build(build, self._progress.flush)
        self._progress.flush()
        return (yield)

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        if report.when == "call":
            self._workshop.tally.filed(report.nodeid)
        self._our_failures += report.failed and report.nodeid.partition("::")[0] in self._plan.scenarios

    @pytest.hookimpl(tryfirst=True)
    def pytest_sessionfinish(self, session: pytest.Session) -> None:
        self._workshop.close()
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
            # Our own tests count through the summary, where a failed vote may not matter.
            failed = not gates.all_hold(self._plan.run, summary) or session.testsfailed > self._our_failures
            session.exitstatus = INCOMPLETE if not summary.complete else pytest.ExitCode(int(failed))
        folder = self._plan.folder
        write_reports(folder, summary)
        if step_summary := os.environ.get("GITHUB_STEP_SUMMARY"):
            with suppress(OSError), Path(step_summary).open("ab") as file:  # The run folder has it too.
                file.write(folder.markdown_file.read_bytes())
        if theirs := getattr(self._config.option, "allure_report_dir", None):
            allure.merge_into(self._config.invocation_params.dir / theirs, folder)
        if session.exitstatus != pytest.ExitCode.INTERRUPTED and not self._plan.options.no_report:
            self._report_line = render(folder).line(self._short(folder.report))

    @pytest.hookimpl(wrapper=True, tryfirst=True)
    def pytest_terminal_summary(self, terminalreporter: pytest.TerminalReporter) -> Generator[None, None, None]:
        yield
        if self._summary is None:
            terminalreporter.write(f"{self._report_line}\n" * bool(self._report_line))
            return
        writer, folder = self._config.get_terminal_writer(), self._short(self._plan.folder.path)
        terminalreporter.write_sep("=", "pxbench")
        parts = [*terminal.closing(self._summary)]
        parts += calibration.audit(self._plan.run, self._summary) if self._auditors else []
        terminalreporter.write(terminal.as_text(parts, width=writer.fullwidth, colour=writer.hasmarkup))
        lines = ["" if self._summary.gate_warning else words.missing_keys_advice(self._plan.run)]
        if not self._summary.complete:
            lines.append(f"To finish it: pytest --pxbench-resume={folder}")
            lines.append(f"Or, once you have changed the scenario: pytest --pxbench-rescore={folder}")
        for line in filter(None, [*lines, f"Run folder: {folder}", self._report_line]):
            terminalreporter.write_line(line)

    def _open(self, test_ids: Sequence[str]) -> None:
        if not self._opened:
            try:
                self._opened = open_run(
                    self._plan, self._desk, self._workshop, set(test_ids), self._progress.say, self._held
                )
            except Refusal as refusal:
                raise pytest.UsageError(str(refusal)) from None
            except NotMeasured as damage:
                raise pytest.UsageError(f"{damage}. Restore that file, or delete it to have it made again.") from None

    def _publish(self) -> Summary:
        def reduce(cases: Sequence[Case]) -> float | None:
            score: float | None = self._config.hook.pytest_pxbench_reduce_panel(cases=cases)
            return score

        if self._config.hook.pytest_pxbench_reduce_panel.get_hookimpls():
            record_overrides(self._plan.folder, reduce)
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
