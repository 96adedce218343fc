"""The judge's loop, which is the same for every provider."""

import json
import re
from collections.abc import Sequence
from contextlib import closing, nullcontext
from dataclasses import dataclass
from functools import partial
from typing import Any

from playwright.sync_api import Error as BrowserError
from pydantic import ValidationError

from pytest_pxbench.browser.operating import StepFailed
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
from pytest_pxbench.judging.tool_schemas import TOOLS, FileCase, Screenshot, Tool, ToolError, schemas
from pytest_pxbench.providers.client import Client, ContextFull, ImageRefused, Message, Reply
from pytest_pxbench.records.cases import Case, State, ToolCall, Usage
from pytest_pxbench.records.runs import Item, JudgePlan
from pytest_pxbench.records.trace import Episode
from pytest_pxbench.redaction import redact
from pytest_pxbench.scenario.loader import Scenario
from pytest_pxbench.text import clip, digest, well_formed_json

MAX_TURNS = 30
MAX_CALLS_A_TURN = 25
MAX_SCREENSHOTS = 16
MAX_BAD_CASES = 4
MAX_IDLE_REPLIES = 3
_WITHOUT_THE_APP = (*CODE_TOOLS, FileCase.tool_name())
_NOT_ALONE = "Call file_case alone, once you have the results."
_REMINDERS = {"length": prompts.CUT_OFF, "malformed": prompts.MALFORMED}
_PICTURE = re.compile(r"data:image/jpeg;base64,[\w+/=]+")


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


class _JudgeSession:
    def __init__(self, plan: JudgePlan, item: Item, subject: Subject, limits: CallLimits) -> None:
        scenario, build, setting = subject.scenario, subject.build, subject.setting
        self._limits, self._vision = limits, plan.vision
        paths = paths_of(setting.found, subject.episodes) if setting else {}
        self._reader, self._browser = FileTools(build), BrowserTools(setting, paths) if setting else None
        self._flow_tracker = self._browser.flow_tracker if self._browser else FlowTracker()
        self._log: list[ToolCall] = []
        found = setting.found if setting else None
        self._evidence_check = EvidenceCheck(item, found, self._reader, self._flow_tracker, self._log)
        self._tools = [tool for tool in schemas() if setting or tool["function"]["name"] in _WITHOUT_THE_APP]
        if setting:
            pages = scenario.settings.host.pages
            system, shared = prompts.SYSTEM, prompts.shared(scenario.brief, pages, paths, build)
        else:
            system, shared = prompts.REVIEWER, prompts.shared_without_an_app(scenario.brief, build)
        self._conversation = Conversation(plan.model, system, shared, prompts.task(item, vision=plan.vision))
        self._client = Client(plan.model, cache_key=digest(shared[0]), turn=lambda: limits.turn(plan.provider))
        self._usage = Usage()
        self._requests: list[tuple[str, ...]] = []
        self._bad_cases = 0
        self._addressed: list[str] = []
        self._filed: FileCase | None = None

    def run(self) -> Case:
        try:
            with closing(self._browser) if self._browser else nullcontext():
                fields = self._as_case(self._converse())
        except NotMeasured as error:
            fields = {"state": State.ERROR, "found": str(error)}
        exercised, addressed = self._flow_tracker.exercised, tuple(self._addressed[:1])
        fields |= {"log": self._log, "requests": self._requests, "usage": self._usage}
        return Case(**fields, exercised=exercised, addressed=addressed)

    def _converse(self) -> FileCase:
        idle = 0
        for turn in range(MAX_TURNS):
            if turn == MAX_TURNS - 3:
                self._conversation.remind(prompts.LAST_TURNS)
            reply = self._ask()
            calls, cut_off = reply.message.get("tool_calls"), reply.finish_reason == "length"
            if not calls or cut_off:
                if (idle := idle + 1) == MAX_IDLE_REPLIES:
                    said = clip(str(reply.message.get("content") or "nothing"), 200)
                    raise NotMeasured(f"The judge called no tool {idle} times ({reply.finish_reason}). It said: {said}")
                if reply.message.get("content") and not cut_off:
                    self._conversation.add_reply([{"role": "assistant", "content": reply.message["content"]}])
                self._conversation.remind(_REMINDERS.get(reply.finish_reason, prompts.NO_CALL))
                continue
            idle = 0
            self._conversation.add_reply(reply.history)
            self._conversation.add_results(self._run_all(calls))
            if self._filed:
                return self._filed
        raise NotMeasured(f"The judge filed no valid case in {MAX_TURNS} turns.")

    def _ask(self) -> Reply:
        while True:
            try:
                reply = self._client.ask(self._conversation.to_send(), self._tools)
            except ContextFull:
                if not self._conversation.make_room():
                    raise
            except ImageRefused:
                if not self._conversation.drop_images():
                    raise
                self._vision = False
            else:
                self._usage += reply.usage
                self._requests.append(tuple(map(self._keep, [{"tools": self._tools}, *self._conversation.to_send()])))
                self._limits.folder.ledger.add(reply.usage)
                return reply

    def _keep(self, part: Message) -> str:
        """Store one message as evidence. They are stored singly, since each request repeats the one before."""
        text = _PICTURE.sub("(a screenshot)", json.dumps(part, ensure_ascii=False, indent=1, default=str))
        return self._limits.folder.store(redact(text).encode(), ".txt")

    def _run_all(self, calls: list[Message]) -> list[tuple[str, str, bytes | None]]:
        results, failed = [], False
        for number, call in enumerate(calls):
            name, arguments = call["function"].get("name") or "", _arguments(call)
            step, picture = len(self._log) + 1, None
            try:
                if number >= MAX_CALLS_A_TURN:
                    raise ToolError(f"Not run: a reply may hold {MAX_CALLS_A_TURN} calls.")
                if failed and name not in CODE_TOOLS:
                    raise ToolError("Not run, because an action before it failed.")
                text, picture = self._run(_parse(name, arguments), alone=len(calls) == 1)
                shown = prompts.untrusted(text)
            except (ToolError, StepFailed, BrowserError) as error:
                failed |= name not in CODE_TOOLS
                text = f"Failed: {clip(str(error).partition('Call log')[0].strip(), 1500)}"
                shown = text if isinstance(error, ToolError) else prompts.untrusted(text)
                self._bad_cases += name == FileCase.tool_name()
            stored = self._limits.folder.store(picture, ".jpg") if picture else None
            screen = self._browser.screen() if self._browser and not picture and name not in _WITHOUT_THE_APP else None
            done = ToolCall(step=step, tool=name, arguments=arguments or {}, result=text, screenshot=stored)
            stored = self._limits.folder.store(screen, ".jpg") if screen else stored
            self._log.append(done.model_copy(update={"screen": stored, "turn": len(self._requests)}))
            if self._bad_cases == MAX_BAD_CASES:
                raise NotMeasured(f"The judge's case was refused {MAX_BAD_CASES} times. {text}")
            results.append((call["id"], f"Step {step}\n{shown}", picture))
        return results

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
            if not self._vision or sum(bool(done.screenshot) for done in self._log) == MAX_SCREENSHOTS:
                raise ToolError("No further screenshot can be shown to you. Use read_page.")
            return self._browser.screenshot(call)
        text = getattr(self._browser, call.tool_name())(call)
        if self._browser.which != "host" and (passage := address_in(text)):
            self._addressed.append(passage)
        return text, None

    def _as_case(self, filed: FileCase) -> dict[str, Any]:
        attempted = filed.verdict != "not_attempted"
        return {
            "state": State.SCORED if attempted else State.NOT_ATTEMPTED,
            "score": float(filed.verdict) if attempted else None,
            "expected": filed.expected,
            "found": filed.found,
            "why": filed.why + ("" if self._vision else " (Judged without screenshots.)"),
            "evidence": tuple(self._log[step - 1].screenshot for step in dict.fromkeys(filed.screenshots)),
            "citations": (
                *(f"step {cited.step}: {cited.quote}" for cited in filed.steps),
                *(f"{code.path}:{code.line} ({code.side}): {code.quote}" for code in filed.code),
            ),
        }


def _arguments(call: Message) -> dict[str, object] | None:
    try:
        arguments = json.loads(call["function"].get("arguments") or "{}")
        if isinstance(arguments, dict):
            return dict(well_formed_json(arguments))
    except (ValueError, RecursionError):
        pass
    call["function"]["arguments"] = "{}"  # Providers refuse a history that holds broken JSON.
    return None


def _parse(name: str, arguments: dict[str, object] | None) -> Tool:
    if name not in TOOLS:
        raise ToolError(f"There is no such tool. The tools are: {', '.join(TOOLS)}.")
    if arguments is None:
        raise ToolError("The arguments were not a JSON object.")
    given = {key: value for key, value in arguments.items() if value is not None}
    if type(verdict := given.get("verdict")) in (int, float):
        given["verdict"] = str(float(str(verdict)))
    try:
        return TOOLS[name].model_validate(given)
    except ValidationError as error:
        problems = (f"{'.'.join(map(str, problem['loc']))}: {problem['msg']}." for problem in error.errors())
        raise ToolError(" ".join(problems)) from None
