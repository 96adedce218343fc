"""One scorer's test: it files exactly one case, whatever happens."""

import traceback
from contextlib import nullcontext
from datetime import UTC, datetime
from typing import Any

import pytest

from pytest_pxbench.builds.app import App
from pytest_pxbench.errors import NotMeasured
from pytest_pxbench.judging.user import User
from pytest_pxbench.plugin.allure_capture import AllureCapture
from pytest_pxbench.plugin.other_plugins import lift_project_limits
from pytest_pxbench.records.cases import Case, State, Timing
from pytest_pxbench.records.runs import CaseId, Item
from pytest_pxbench.redaction import redact
from pytest_pxbench.reports.allure.results import RAW_TAG
from pytest_pxbench.runs.case_filer import CaseFiler, case_for
from pytest_pxbench.runs.gates.score_gates import under_pass_mark
from pytest_pxbench.text import clip, printable

SHOWN = "pxbench_score"
"""The JUnit property, and the score on a test's line."""


def shown(state: State, score: float | None) -> str | None:
    return f"{score:.2f}" if score is not None else "–" if state is State.NOT_ATTEMPTED else None


def for_terminal(text: str) -> str:
    return printable(redact(text))


class ScorerTest(pytest.Function):
    def __init__(self, *, filer: CaseFiler, case_id: CaseId, item: Item, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.originalname = self.name.partition("[")[0]
        self.filer, self.case_id, self.item = filer, case_id, item
        self.drafts: list[Case] = []
        self._settled: Case | None = None
        self._started = datetime.now(UTC)
        self.fell_short = True
        """False once it has filed a case that is no error and not under its pass mark."""
        self.add_marker(RAW_TAG)
        lift_project_limits(self)
        self.extra_keyword_matches.update({item.category.value, "judged" if item.judged else "script"})
        self.extra_keyword_matches.update(["user_task"] if item.user_task else [])

    @property
    def has_scorer(self) -> bool:
        return not self.item.judged or bool(self.filer.run.judges)

    def reportinfo(self) -> tuple[str, int | None, str]:
        return str(self.path), super().reportinfo()[1], self.name

    def setup(self) -> None:
        self.drafts, self._settled, self._allure = [], None, AllureCapture(self.filer.folder)
        if not self.has_scorer:
            return
        try:
            try:
                self._settled = self.filer.decided_case(self.case_id, self.item, self.fixturenames)
            finally:
                self._started = datetime.now(UTC)  # The wait for the build does not count as the scorer's time.
            if self._settled is None:
                with self._allure.listening():
                    super().setup()
        except Exception as error:  # noqa: BLE001 - whatever it is, it is filed
            self._settled = self._explain(error)

    def runtest(self) -> None:
        if not self.has_scorer:
            pytest.skip("no judge is set up")
        try:
            case = self._settled or self._score()
            case = case.model_copy(update={"allure": case.allure or self._allure.captured})
            timing = Timing(started=self._started, seconds=(datetime.now(UTC) - self._started).total_seconds())
            case = self.filer.file(self.case_id, self.item, case, timing)
        except OSError as error:
            self.session.shouldfail = f"The run folder cannot be written ({error.strerror})."
            raise pytest.fail.Exception(self.session.shouldfail, pytrace=False) from None
        self.fell_short = case.state is State.ERROR or under_pass_mark(self.item, case.score)
        self.config.hook.pytest_pxbench_case_filed(item=self, case=case)
        if score := shown(case.state, case.score):
            self.user_properties.append((SHOWN, score))
        if case.state is State.ERROR:
            pytest.fail(for_terminal(f"Not measured. {case.found}"), pytrace=False)
        if case.state in (State.SKIPPED, State.NOT_APPLICABLE):
            pytest.skip(for_terminal(case.found))
        # A script's case is the published result. A judge's is one vote, which fails nothing.
        if not self.item.judged and under_pass_mark(self.item, case.score or 0):
            if self.filer.run.strict:
                pytest.fail(for_terminal(f"{score}, under the pass mark. {case.found}"), pytrace=False)
            pytest.xfail(for_terminal(clip(case.found.partition("\n")[0], 200)))

    def _score(self) -> Case:
        try:
            try:
                user = self.funcargs.get("user")
                with self._allure.listening(), user.filing(self.drafts) if isinstance(user, User) else nullcontext():
                    super().runtest()
            finally:
                if isinstance(app := self.funcargs.get("app"), App):
                    app.require_alive()
            if len(self.drafts) != 1:
                how = "judge.grade()" if self.item.judged else "case.file(…)"
                raise NotMeasured(f"The item filed {len(self.drafts)} cases. It must call {how} once.")
        except pytest.skip.Exception as skip:
            return Case(state=State.SKIPPED, found=skip.msg or "The item skipped itself.")
        except (Exception, pytest.fail.Exception) as error:  # noqa: BLE001 - whatever it is, it is filed
            return self._explain(error if isinstance(error, Exception) else NotMeasured(str(error)))
        return self.drafts[0]

    def _explain(self, error: Exception) -> Case:
        case = case_for(error)
        if case.state is State.ERROR and not isinstance(error, NotMeasured):
            self.add_report_section("call", "traceback", for_terminal("".join(traceback.format_exception(error))))
        return case
