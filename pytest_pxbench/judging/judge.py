"""The judge: a model that uses the app and reads the code, and scores one item."""

from collections.abc import Sequence
from contextlib import closing, nullcontext
from dataclasses import dataclass
from functools import partial
from typing import Any

from pytest_pxbench.builds.build import Build
from pytest_pxbench.builds.prompt_injection import address_in
from pytest_pxbench.errors import NotMeasured
from pytest_pxbench.exploration.experiments.setting import Setting
from pytest_pxbench.judging import prompts
from pytest_pxbench.judging.browser_tools import BrowserTools, paths_of
from pytest_pxbench.judging.call_limits import CallLimits
from pytest_pxbench.judging.conversation import Conversation
from pytest_pxbench.judging.evidence_check import CODE_TOOLS, EvidenceCheck
from pytest_pxbench.judging.file_tools import FileTools
from pytest_pxbench.judging.flow_tracker import FlowTracker
from pytest_pxbench.judging.tool_loop import ToolLoop
from pytest_pxbench.judging.tool_schemas import JUDGES_TOOLS, FileCase, Screenshot, Tool, ToolError
from pytest_pxbench.records.cases import Case, State
from pytest_pxbench.records.runs import Item, JudgePlan
from pytest_pxbench.records.trace import Episode
from pytest_pxbench.scenario.loader import Scenario
from pytest_pxbench.text import digest

MAX_TURNS = 30
_WITHOUT_THE_APP = (*CODE_TOOLS, FileCase.tool_name())
_NOT_ALONE = "Call file_case alone, once you have the results."


@dataclass(frozen=True)
class Subject:
    scenario: Scenario
    build: Build
    setting: Setting | None
    """None for a task, which has only its code."""
    episodes: Sequence[Episode] = ()
    """What scripts saw of the feature's other flows."""


class Judge:
    """The `judge` fixture's object."""

    def __init__(self, plan: JudgePlan, item: Item, subject: Subject, limits: CallLimits, drafts: list[Case]) -> None:
        self._session = partial(_JudgeSession, plan, item, subject, limits)
        self._drafts = drafts

    def grade(self) -> None:
        """Have this provider's model score the item by its docstring, and file the case."""
        self._drafts.append(self._session().run())


class _JudgeSession(ToolLoop):
    def __init__(self, plan: JudgePlan, item: Item, subject: Subject, limits: CallLimits) -> None:
        scenario, build, setting = subject.scenario, subject.build, subject.setting
        paths = paths_of(setting.found, subject.episodes) if setting else {}
        if setting:
            pages = scenario.settings.host.pages
            system, shared = prompts.SYSTEM, prompts.shared(scenario.brief, pages, paths, build)
        else:
            system, shared = prompts.REVIEWER, prompts.shared_without_an_app(scenario.brief, build)
        tools = tuple(tool for tool in JUDGES_TOOLS if setting or tool.tool_name() in _WITHOUT_THE_APP)
        super().__init__(plan, limits, tools, digest(shared[0]))
        self._reader, self._browser = FileTools(build), BrowserTools(setting, paths) if setting else None
        self._flow_tracker = self._browser.flow_tracker if self._browser else FlowTracker()
        found = setting.found if setting else None
        self._evidence_check = EvidenceCheck(item, found, self._reader, self._flow_tracker, self.log)
        self._conversation = Conversation(plan.model, system, shared, prompts.task(item, vision=plan.vision))
        self._filed: FileCase | None = None

    def run(self) -> Case:
        try:
            with closing(self._browser) if self._browser else nullcontext():
                self.converse(self._conversation, MAX_TURNS, lambda: self._filed is not None)
            if self._filed is None:
                raise NotMeasured(f"The judge filed no valid case in {MAX_TURNS} turns.")
            fields = self._as_case(self._filed)
        except NotMeasured as error:
            fields = {"state": State.ERROR, "found": str(error)}
        return Case(**fields, **self.records, exercised=self._flow_tracker.exercised)

    def _screen(self, tool: str) -> bytes | None:
        return self._browser.screen() if self._browser and tool not in _WITHOUT_THE_APP else None

    def _run(self, call: Tool, *, alone: bool) -> tuple[str, bytes | None]:
        if isinstance(call, FileCase):
            if objections := self._evidence_check.objections(call) if alone else [_NOT_ALONE]:
                raise ToolError("The case is refused. " + " ".join(objections))
            self._filed = call
            return "Filed.", None
        if call.tool_name() in CODE_TOOLS:
            return getattr(self._reader, call.tool_name())(call), None
        if not self._browser:
            raise ToolError("There is no app to use. Read the code.")
        if isinstance(call, Screenshot):
            self._require_sight()
            return self._browser.screenshot(call)
        text = getattr(self._browser, call.tool_name())(call)
        if self._browser.which != "host" and (passage := address_in(text)):
            self.addressed.append(passage)
        return text, None

    def _as_case(self, filed: FileCase) -> dict[str, Any]:
        attempted = filed.verdict != "not_attempted"
        return {
            "state": State.SCORED if attempted else State.NOT_ATTEMPTED,
            "score": float(filed.verdict) if attempted else None,
            "expected": filed.expected,
            "found": filed.found,
            "why": filed.why + ("" if self.vision else " (Judged without screenshots.)"),
            "evidence": tuple(self.log[step - 1].screenshot for step in dict.fromkeys(filed.screenshots)),
            "citations": (
                *(f"step {cited.step}: {cited.quote}" for cited in filed.steps),
                *(f"{code.path}:{code.line} ({code.side}): {code.quote}" for code in filed.code),
            ),
        }
