"""Recording one attempt's calls: their cost and their transcript."""

import json
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from math import inf
from typing import Any

from pytest_pxbench.providers.messages import ModelReply, NewMessages, ToolOutput, ToolRequest
from pytest_pxbench.providers.prices import priced
from pytest_pxbench.records import transcript as atif
from pytest_pxbench.records.attempts import Effort
from pytest_pxbench.records.cases import Usage
from pytest_pxbench.records.ledger import Ledger
from pytest_pxbench.text import clip, well_formed_json

MAX_TEXT = 100_000
MAX_WITHHELD = 50


class Meter:
    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger
        self._lock = threading.Lock()
        self._usage, self._retries, self._model_seconds = Usage(), 0, 0.0
        self._turns: list[atif.Turn] = []
        self._instructions: set[str] = set()
        self._unanswered: list[atif.ToolUse] = []
        self._results: dict[str, atif.ToolResult] = {}
        self._models: dict[str, None] = {}
        self._withheld: dict[str, None] = {}
        self._waits: list[list[float]] = []

    @property
    def waited(self) -> float:
        """The seconds lost to the provider's faults. Waits that overlap count once."""
        total, counted_to, now = 0.0, -inf, time.monotonic()
        with self._lock:
            for start, end in sorted(self._waits):
                total += max(min(end, now) - max(start, counted_to), 0)
                counted_to = max(counted_to, end)
        return total

    def give_back(self, since: float) -> None:
        """Take the time of a try off the agent's clock, now that it has failed."""
        with self._lock:
            self._waits.append([since, time.monotonic()])

    @contextmanager
    def retrying(self) -> Iterator[None]:
        """Stop the agent's clock during the block."""
        with self._lock:
            self._retries += 1
            self._waits.append(wait := [time.monotonic(), inf])
        try:
            yield
        finally:
            with self._lock:
                wait[1] = time.monotonic()

    def withhold(self, what: str) -> None:
        with self._lock:
            if len(self._withheld) < MAX_WITHHELD:
                self._withheld[clip(what, 200)] = None

    def record(self, model: str, new_messages: NewMessages, reply: ModelReply, seconds: float, retries: int) -> None:
        usage = priced(model, reply)
        self._ledger.add(usage)
        metrics = atif.Metrics(
            prompt_tokens=usage.input_tokens,
            completion_tokens=usage.output_tokens,
            cached_tokens=usage.cached_tokens,
            cost_usd=usage.dollars,
            extra={"seconds": round(seconds, 2), "retries": retries},
        )
        with self._lock:
            self._usage += usage
            self._model_seconds += seconds
            self._models[model] = None
            self._add_new_messages(new_messages)
            uses = tuple(self._use(call, number) for number, call in enumerate(reply.calls))
            self._unanswered += uses
            more = {"reasoning_content": _text(reply.reasoning) or None, "tool_calls": uses or None, "metrics": metrics}
            self._add("agent", reply.text, model_name=model, **more)

    def effort(self) -> Effort:
        return Effort(
            usage=self._usage,
            models=tuple(self._models),
            retries=self._retries,
            model_seconds=round(self._model_seconds, 1),
            waiting_seconds=round(self.waited, 1),
            tool_calls=len(self._results) + len(self._unanswered),
            failed_tool_calls=sum(result.extra["failed"] for result in self._results.values()),
            withheld=tuple(self._withheld),
        )

    def transcript(self, session: str, author: atif.Author) -> atif.Transcript | None:
        def observed(turn: atif.Turn) -> atif.Turn:
            results = [result for use in turn.tool_calls or () if (result := self._results.get(use.tool_call_id))]
            return turn.model_copy(
                update={"observation": atif.Observation(results=tuple(results)) if results else None}
            )

        totals = atif.Totals(
            total_prompt_tokens=self._usage.input_tokens,
            total_completion_tokens=self._usage.output_tokens,
            total_cached_tokens=self._usage.cached_tokens,
            total_cost_usd=self._usage.dollars,
            total_steps=len(self._turns),
        )
        steps = tuple(map(observed, self._turns))
        return atif.Transcript(session_id=session, agent=author, steps=steps, final_metrics=totals) if steps else None

    def _add_new_messages(self, new_messages: NewMessages) -> None:
        for text in filter(None, new_messages.system):
            if text not in self._instructions:
                self._instructions.add(text)
                self._add("system", text)
        for result in new_messages.results:
            if use := self._asked_for(result):
                self._unanswered.remove(use)
                self._results[use.tool_call_id] = atif.ToolResult(
                    source_call_id=use.tool_call_id, content=_text(result.text), extra={"failed": result.failed}
                )
        for text in filter(None, new_messages.user):
            self._add("user", text)

    def _asked_for(self, result: ToolOutput) -> atif.ToolUse | None:
        """The call that a tool result answers. Gemini's calls may have no id, and are then matched in order."""
        by_id = (use for use in self._unanswered if use.tool_call_id == result.call_id)
        return next(by_id, None) or next((use for use in self._unanswered if use.function_name == result.name), None)

    def _use(self, call: ToolRequest, number: int) -> atif.ToolUse:
        arguments = call.arguments
        if isinstance(arguments, str):
            with suppress(ValueError, RecursionError):
                arguments = json.loads(arguments)
        arguments = arguments if isinstance(arguments, dict) else {"input": call.arguments}
        name = call.id or f"call-{len(self._turns) + 1}-{number + 1}"
        return atif.ToolUse(tool_call_id=name, function_name=call.name, arguments=well_formed_json(arguments))

    def _add(self, source: str, text: str, **more: Any) -> None:
        fields = {"step_id": len(self._turns) + 1, "timestamp": datetime.now(UTC), "source": source}
        self._turns.append(atif.Turn.model_validate({**fields, "message": _text(text), **more}))


def _text(text: str) -> str:
    return clip(text, MAX_TEXT)
