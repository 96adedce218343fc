"""A user task: a model that sees only the screen tries a goal, and a script checks where that ends."""

import inspect
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, closing, contextmanager
from typing import Any

from playwright.sync_api import Page

from pytest_pxbench.browser.tab import Tab
from pytest_pxbench.browser.tab_factory import TabFactory
from pytest_pxbench.browser.window import DESKTOP_WIDTH
from pytest_pxbench.builds.app import App
from pytest_pxbench.builds.prompt_injection import address_in
from pytest_pxbench.errors import NotMeasured
from pytest_pxbench.judging import prompts
from pytest_pxbench.judging.call_limits import CallLimits
from pytest_pxbench.judging.conversation import Conversation
from pytest_pxbench.judging.page_actions import picture_for_the_log
from pytest_pxbench.judging.tool_loop import ToolLoop
from pytest_pxbench.judging.tool_schemas import Tool, ToolError
from pytest_pxbench.judging.user_tools import USERS_TOOLS, Finish, Screenshot, UserTools, actions_in
from pytest_pxbench.records.cases import Case, State
from pytest_pxbench.records.runs import JudgePlan, UserTask
from pytest_pxbench.scoring.user_tasks import score_of_actions
from pytest_pxbench.text import clip, counted, digest

_SECONDS_AFTER_A_GOAL = 30
_SPARE_TURNS = 15
_DIFFERENCES_SHOWN = 5
_FETCH = "async address => { const reply = await fetch(address); return [reply.status, await reply.text()]; }"


class _NotDone(BaseException):
    """Ends the task. It is no Exception, so that an item's own handlers let it through."""


class User:
    """The `user` fixture's object."""

    def __init__(
        self, plan: JudgePlan, limits: CallLimits, goal: str, task: UserTask, tab_factory: TabFactory, app: App
    ) -> None:
        self._goal, self._task, self._tab_factory, self._app = goal, task, tab_factory, app
        self._session = _UserSession(plan, limits, task.limit)
        self._open = ExitStack()
        self._observer: Tab | None = None
        self._width = DESKTOP_WIDTH
        self._goals: list[str] = []
        self._is_checked = False

    def attempt(self, goal: str = "", *, files: Mapping[str, str | bytes] | None = None) -> str:
        """Have the user try a goal, by default the docstring's. Returns what they say at the end.

        A further goal is given to the same person, at the same window. `files` are theirs to upload, by name.
        """
        self._goals.append(inspect.cleandoc(goal or self._goal))
        self._is_checked = False
        tools = self._tools()
        tools.files = {name: each.encode() if isinstance(each, str) else each for name, each in (files or {}).items()}
        said = self._session.attempt(self._goals[-1], tools)
        tools.wait(_SECONDS_AFTER_A_GOAL)  # A change that waits for its Undo to expire is then made.
        return said

    def start_afresh(self, *, width: int = DESKTOP_WIDTH) -> None:
        """The next goal goes to someone who remembers nothing, in a new browser of that width, on the same data."""
        self._session.forget()
        self._width = width

    @property
    def page(self) -> Page:
        """The user's Playwright page, as they left it."""
        return self._tools().tab.page

    def fetch(self, address: str) -> str:
        """What the app answers to a GET from another browser on the same account."""
        if self._observer is None:
            self._observer = self._new_tab()
            self._observer.walk(self._tab_factory.starts[0])
        status, text = self._observer.page.evaluate(_FETCH, address)
        if status >= 400:
            raise NotMeasured(f"The end state cannot be read: {address} answers HTTP {status}.")
        return str(text)

    def expect(self, holds: object, otherwise: str) -> None:
        """Unless it holds, the task is not done, and ends here. `otherwise` says what is wrong."""
        self._is_checked = True
        if not holds:
            raise _NotDone(otherwise)

    def expect_equal(self, found: Mapping[Any, object], wanted: Mapping[Any, object]) -> None:
        """Like `expect`, for two mappings. The case names the keys at which they differ."""
        wrong = list(_differences(found, wanted))
        more = f" And {len(wrong) - _DIFFERENCES_SHOWN} more." if len(wrong) > _DIFFERENCES_SHOWN else ""
        self.expect(not wrong, " ".join(clip(each, 300) for each in wrong[:_DIFFERENCES_SHOWN]) + more)

    @contextmanager
    def filing(self, drafts: list[Case]) -> Iterator[None]:
        """Files the case of the item that runs inside."""
        session = self._session
        try:
            problem = None
            try:
                yield
            except _NotDone as not_done:
                problem = str(not_done)
            if not self._goals:
                raise NotMeasured(problem or "The task gave the user no goal. Call user.attempt().")
            if not self._is_checked:
                raise NotMeasured("Nothing checks where the last goal ended. Call user.expect(…) after it.")
            fields = self._outcome(problem)
        except NotMeasured as error:
            fields = {"state": State.ERROR, "found": str(error)}
        expected = "\n\n".join(self._goals)
        drafts.append(Case(**fields, **session.records, expected=expected, exercised=session.actions > 0))

    def close(self) -> None:
        self._open.close()

    def _outcome(self, problem: str | None) -> dict[str, Any]:
        session, steps = self._session, self._task.steps
        actions, said = counted(session.actions, "action"), f" The user said: “{clip(session.said, 500)}”"
        last_screen = [call.screen for call in session.log if call.screen][-1:]
        if problem is None:
            score = score_of_actions(session.actions, steps)
            found, why = f"Done in {actions}.", f"The reference takes {steps}.{said}"
        elif session.is_out_of_patience:
            score, found, why = 0, f"Not done within {self._task.limit} actions. {problem}", "The user gave up."
        else:
            score, found, why = 0, f"Not done, after {actions}. {problem}", said.strip()
        return {"state": State.SCORED, "score": score, "found": found, "why": why, "evidence": last_screen}

    def _tools(self) -> UserTools:
        return self._session.tools or self._session.begin(
            UserTools(self._new_tab(), self._tab_factory.starts[0], self._width)
        )

    def _new_tab(self) -> Tab:
        return self._open.enter_context(closing(self._tab_factory.tab(self._app)))


def _differences(found: Mapping[Any, object], wanted: Mapping[Any, object], within: str = "") -> Iterator[str]:
    for key in {**wanted, **found}:
        name = within + (", ".join(map(str, key)) if isinstance(key, tuple) else str(key))
        one, other = found.get(key), wanted.get(key)
        if key not in found or key not in wanted:
            yield f"{name} is missing." if key in wanted else f"{name} should not be there."
        elif isinstance(one, Mapping) and isinstance(other, Mapping):
            yield from _differences(one, other, f"{name}: ")
        elif one != other:
            yield f"{name} is {one}, and should be {other}."


class _UserSession(ToolLoop):
    def __init__(self, plan: JudgePlan, limits: CallLimits, limit: int) -> None:
        super().__init__(plan, limits, USERS_TOOLS, digest(prompts.USER))
        self.actions = 0
        self.said = ""
        self.is_out_of_patience = False
        self.tools: UserTools | None = None
        self._model, self._limit = plan.model, limit
        self._conversation: Conversation | None = None
        self._has_finished = False

    def begin(self, tools: UserTools) -> UserTools:
        self.tools = tools
        return tools

    def forget(self) -> None:
        self.tools = self._conversation = None

    def attempt(self, goal: str, tools: UserTools) -> str:
        self.said, self._has_finished = "", False
        if self.is_out_of_patience:
            return ""
        words = prompts.goal(goal, tools.files, tools.read_page())
        if self._conversation:
            self._conversation.remind(words)
        else:
            self._conversation = Conversation(self._model, prompts.USER, [prompts.FIRST_VISIT], words)
        turns = 2 * (self._limit - self.actions) + _SPARE_TURNS
        if not self.converse(self._conversation, turns, lambda: self._has_finished or self.is_out_of_patience):
            raise NotMeasured(f"The judge neither finished nor used up its actions in {turns} turns.")
        return self.said

    def _run(self, call: Tool, *, alone: bool) -> tuple[str, bytes | None]:
        assert self.tools
        if isinstance(call, Finish):
            if not alone:
                raise ToolError("Call finish alone, once you have seen the results.")
            self.said, self._has_finished = call.says, True
            return "Finished.", None
        if isinstance(call, Screenshot):
            self._require_sight()
            return "The window.", self.tools.tab.screenshot()
        if self.actions + actions_in(call) > self._limit:
            self.is_out_of_patience = True
            raise ToolError("You have no patience left.")
        self.tools.scrolls_owed = 0
        text = getattr(self.tools, call.tool_name())(call)
        # A call that failed was the model's slip, and no action in the app.
        self.actions += actions_in(call) + self.tools.scrolls_owed
        self.addressed += filter(None, [address_in(text)])
        return text, None

    def _screen(self, tool: str) -> bytes | None:
        return picture_for_the_log(self.tools.tab) if self.tools else None
