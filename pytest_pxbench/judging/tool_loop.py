"""A model that calls tools until it has finished. The loop is the same for every provider."""

import json
import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from typing import Any

from playwright.sync_api import Error as BrowserError
from pydantic import ValidationError

from pytest_pxbench.browser.operating import StepFailed
from pytest_pxbench.errors import NotMeasured
from pytest_pxbench.judging import prompts
from pytest_pxbench.judging.call_limits import CallLimits
from pytest_pxbench.judging.conversation import Conversation
from pytest_pxbench.judging.evidence_check import CODE_TOOLS
from pytest_pxbench.judging.tool_schemas import Tool, ToolError, schemas
from pytest_pxbench.providers.client import Client, ContextFull, ImageRefused, Message, Reply
from pytest_pxbench.records.cases import ToolCall, Usage
from pytest_pxbench.records.runs import JudgePlan
from pytest_pxbench.redaction import redact
from pytest_pxbench.text import clip, well_formed_json

MAX_CALLS_A_TURN = 25
MAX_SCREENSHOTS = 16
MAX_IDLE_REPLIES = 3
MAX_REFUSALS = 4
_LAST_TURNS = 3
_REMINDERS = {"length": prompts.CUT_OFF, "malformed": prompts.MALFORMED}
_PICTURE = re.compile(r"data:image/jpeg;base64,[\w+/=]+")


class ToolLoop(ABC):
    def __init__(self, plan: JudgePlan, limits: CallLimits, tools: tuple[type[Tool], ...], cache_key: str) -> None:
        """The last of `tools` is the one with which the model ends."""
        self.vision = plan.vision
        self.log: list[ToolCall] = []
        self.requests: list[tuple[str, ...]] = []
        self.usage = Usage()
        self.addressed: list[str] = []
        self._refusals = 0
        self._limits, self._last_tool = limits, tools[-1].tool_name()
        self._tools, self._schemas = {tool.tool_name(): tool for tool in tools}, schemas(tools)
        self._client = Client(plan.model, cache_key=cache_key, turn=lambda: limits.turn(plan.provider))

    @abstractmethod
    def _run(self, call: Tool, *, alone: bool) -> tuple[str, bytes | None]:
        """The call's result and its screenshot. Raises ToolError to let the model try again."""

    @abstractmethod
    def _screen(self, tool: str) -> bytes | None:
        """A picture of the app after that tool, for people who read the log."""

    @property
    def records(self) -> dict[str, Any]:
        """The fields of a case that tell how it came about."""
        return {"log": self.log, "requests": self.requests, "usage": self.usage, "addressed": self.addressed[:1]}

    def converse(self, conversation: Conversation, turns: int, has_ended: Callable[[], bool]) -> bool:
        """False if the turns ran out first."""
        idle = self._refusals = 0
        for turn in range(turns):
            if turn == turns - _LAST_TURNS:
                conversation.remind(prompts.LAST_TURNS.format(self._last_tool))
            reply = self._ask(conversation)
            calls, cut_off = reply.message.get("tool_calls"), reply.finish_reason == "length"
            if not calls or cut_off:
                if (idle := idle + 1) == MAX_IDLE_REPLIES:
                    said = clip(str(reply.message.get("content") or "nothing"), 200)
                    raise NotMeasured(f"The judge called no tool {idle} times ({reply.finish_reason}). It said: {said}")
                if reply.message.get("content") and not cut_off:
                    conversation.add_reply([{"role": "assistant", "content": reply.message["content"]}])
                conversation.remind(_REMINDERS.get(reply.finish_reason) or prompts.NO_CALL.format(self._last_tool))
                continue
            idle = 0
            conversation.add_reply(reply.history)
            conversation.add_results(self._run_all(calls))
            if has_ended():
                return True
        return False

    def _require_sight(self) -> None:
        if not self.vision or sum(bool(done.screenshot) for done in self.log) == MAX_SCREENSHOTS:
            raise ToolError("No further screenshot can be shown to you. Use read_page.")

    def _ask(self, conversation: Conversation) -> Reply:
        while True:
            try:
                reply = self._client.ask(conversation.to_send(), self._schemas)
            except ContextFull:
                if not conversation.make_room():
                    raise
            except ImageRefused:
                if not conversation.drop_images():
                    raise
                self.vision = False
            else:
                self.usage += reply.usage
                self.requests.append(tuple(map(self._keep, [{"tools": self._schemas}, *conversation.to_send()])))
                self._limits.folder.ledger.add(reply.usage)
                return reply

    def _keep(self, part: Message) -> str:
        """Store one message as evidence. They are stored singly, since each request repeats the one before."""
        text = _PICTURE.sub("(a screenshot)", json.dumps(part, ensure_ascii=False, indent=1, default=str))
        return self._limits.folder.store(redact(text).encode(), ".txt")

    def _run_all(self, calls: list[Message]) -> list[tuple[str, str, bytes | None]]:
        results, stopped = [], False
        for number, call in enumerate(calls):
            name, arguments = call["function"].get("name") or "", _arguments(call)
            step, picture, failed = len(self.log) + 1, None, False
            try:
                if number >= MAX_CALLS_A_TURN:
                    raise ToolError(f"Not run: a reply may hold {MAX_CALLS_A_TURN} calls.")
                if stopped and name not in CODE_TOOLS:
                    raise ToolError("Not run, because an action before it failed.")
                text, picture = self._run(_parse(name, arguments, self._tools), alone=len(calls) == 1)
                shown = prompts.untrusted(text)
            except (ToolError, StepFailed, BrowserError) as error:
                failed, stopped = True, stopped or name not in CODE_TOOLS
                text = f"Failed: {clip(str(error).partition('Call log')[0].strip(), 1500)}"
                shown = text if isinstance(error, ToolError) else prompts.untrusted(text)
            stored = self._limits.folder.store(picture, ".jpg") if picture else None
            screen = None if picture else self._screen(name)
            done = ToolCall(step=step, tool=name, arguments=arguments or {}, result=text, screenshot=stored)
            stored = self._limits.folder.store(screen, ".jpg") if screen else stored
            self.log.append(done.model_copy(update={"screen": stored, "turn": len(self.requests)}))
            self._refusals += failed and name == self._last_tool
            if self._refusals == MAX_REFUSALS:
                raise NotMeasured(f"The judge's case was refused {MAX_REFUSALS} times. {text}")
            results.append((call["id"], f"Step {step}\n{shown}", picture))
        return results


def _arguments(call: Message) -> dict[str, object] | None:
    try:
        arguments = json.loads(call["function"].get("arguments") or "{}")
        if isinstance(arguments, dict):
            return dict(well_formed_json(arguments))
    except (ValueError, RecursionError):
        pass
    call["function"]["arguments"] = "{}"  # Providers refuse a history that holds broken JSON.
    return None


def _parse(name: str, arguments: dict[str, object] | None, tools: Mapping[str, type[Tool]]) -> Tool:
    if name not in tools:
        raise ToolError(f"There is no such tool. The tools are: {', '.join(tools)}.")
    if arguments is None:
        raise ToolError("The arguments were not a JSON object.")
    given = {key: value for key, value in arguments.items() if value is not None}
    if type(verdict := given.get("verdict")) in (int, float):
        given["verdict"] = str(float(str(verdict)))
    try:
        return tools[name].model_validate(given)
    except ValidationError as error:
        problems = (f"{'.'.join(map(str, problem['loc']))}: {problem['msg']}." for problem in error.errors())
        raise ToolError(" ".join(problems)) from None
