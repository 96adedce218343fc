"""The judges' client: one model behind litellm, with its rejected parameters and its cost."""

import json
import re
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass
from typing import Any

from pytest_pxbench.errors import NotMeasured
from pytest_pxbench.providers.anthropic import in_order, without_thinking
from pytest_pxbench.providers.base import text_of
from pytest_pxbench.providers.litellm_calls import RawReplies, fault_of
from pytest_pxbench.providers.openai import routed
from pytest_pxbench.providers.prices import has_price, litellm, model_facts, priced
from pytest_pxbench.providers.registry import PROVIDERS
from pytest_pxbench.providers.retries import JUDGE_TRIES, AccountFault, raise_if_providers_fault, retrying
from pytest_pxbench.records.cases import Usage
from pytest_pxbench.redaction import is_placeholder, redact
from pytest_pxbench.text import one_line, well_formed_json

Message = dict[str, Any]
_MAX_OUTPUT_TOKENS, _WITH_THINKING = 8192, 32_000
_MOST_SECONDS = 900
"""No try begins later than this."""
_OPTIONAL = {
    "max_tokens": ("max_tokens", "max_completion_tokens", "max_output_tokens"),
    "prompt_cache_key": ("prompt_cache_key",),
}
_THINKING_REFUSED = re.compile(r"`thinking`.*(cannot be modified|different conversation)|Invalid `signature`")
_NO_ROOM = re.compile(r"exceed.{0,30}context (size|window|length)|maximum context length", re.IGNORECASE)


class ContextFull(NotMeasured):
    pass


class ImageRefused(NotMeasured):
    pass


@dataclass(frozen=True)
class Reply:
    message: Message
    """The reply as it came, with the ids and signatures that must be sent back."""
    finish_reason: str
    """As litellm names it, or `empty`, or `malformed` for a call that the provider could not read."""
    usage: Usage
    blocks: Sequence[Message] = ()
    """Claude's own, in their order."""

    @property
    def history(self) -> list[Message]:
        """What stands for it in the next request."""
        return in_order(self.blocks, self.message.get("tool_calls", ())) if self.blocks else [self.message]


class Client:
    def __init__(
        self,
        model: str,
        *,
        cache_key: str | None = None,
        turn: Callable[[], AbstractContextManager[object]] = nullcontext,
        timeout: float = 400,
        tries: int = JUDGE_TRIES,
    ) -> None:
        self._model, self._turn, self._timeout, self._tries = model, turn, timeout, tries
        self._route, self._provider = routed(model), PROVIDERS.get(model.partition("/")[0])
        self._raw, self._replays_thinking = RawReplies(timeout), True
        facts = model_facts(model)
        limit = _WITH_THINKING if facts.get("supports_reasoning") else _MAX_OUTPUT_TOKENS
        # No temperature or tool_choice: reasoning models reject them.
        self._options: dict[str, object] = {"max_tokens": min(limit, facts.get("max_output_tokens") or limit)}
        if cache_key and model.startswith("openai/"):
            self._options["prompt_cache_key"] = cache_key

    def ask(self, messages: Sequence[Message], tools: Sequence[Message]) -> Reply:
        return retrying(self._tries, seconds=_MOST_SECONDS)(self._try, messages, tools)

    def _try(self, messages: Sequence[Message], tools: Sequence[Message]) -> Reply:
        try:
            with self._turn():
                return self._call(messages if self._replays_thinking else without_thinking(messages), tools)
        except NotMeasured:
            raise
        except Exception as error:  # noqa: BLE001 - litellm lets its providers' own exceptions through
            if reply := self._unusable():
                return reply
            self._adapt_to(error)
        return self._try(messages, tools)

    def _call(self, messages: Sequence[Message], tools: Sequence[Message]) -> Reply:
        response = litellm().completion(
            model=self._route,
            messages=messages,
            tools=tools or None,
            timeout=self._timeout,
            max_retries=0,
            drop_params=True,
            extra_headers=(self._provider and self._provider.account_headers) or None,
            **self._raw.watching(self._route),
            **self._options,
        )
        counts = response.usage
        usage = Usage(
            turns=1,
            input_tokens=counts.prompt_tokens,
            cached_tokens=getattr(counts.prompt_tokens_details, "cached_tokens", None) or 0,
            output_tokens=counts.completion_tokens,
            dollars=self._price(response),
        )
        if self._model.startswith("ollama") and 0 < counts.prompt_tokens < _least_tokens(messages):
            raise ContextFull(
                f"{self._model} read only {counts.prompt_tokens} tokens of the request, and dropped the rest. "
                "Start Ollama with OLLAMA_CONTEXT_LENGTH=64000 or more, on a model that takes as many."
            )
        if not response.choices:
            return Reply({"role": "assistant"}, "empty", usage)
        # litellm can split one reply's text and tool calls over several choices.
        message: Message = {}
        for choice in response.choices:
            part = {name: value for name, value in choice.message.model_dump(exclude_none=True).items() if value}
            message |= part | {"tool_calls": message.get("tool_calls", []) + part.get("tool_calls", [])}
        last, raw = response.choices[-1], self._raw.latest
        # For Gemini, litellm reports any reply that has a call as finished.
        native = (getattr(last, "provider_specific_fields", None) or {}).get("native_finish_reason")
        reason = "length" if native == "MAX_TOKENS" else last.finish_reason
        blocks = raw["content"] if raw.get("type") == "message" else ()
        return Reply(well_formed_json(message), reason, usage, well_formed_json(list(blocks)))

    def _unusable(self) -> Reply | None:
        """litellm raises on a reply with no text or call. It is paid for, and the same request may get it again."""
        raw = self._raw.latest
        api = next((api for each in PROVIDERS.values() for api in each.apis if api.reply_field in raw), None)
        if not (api and (parsed := api.reply([raw])).finished):
            return None
        reason = "malformed" if "MALFORMED_FUNCTION_CALL" in json.dumps(raw) else "empty"
        return Reply({"role": "assistant"}, reason, priced(self._model, parsed))

    def _price(self, response: Any) -> float | None:
        if not has_price(self._model) or not response.usage.prompt_tokens:
            return None
        return float(sum(litellm().cost_per_token(model=self._model, usage_object=response.usage)))

    def _adapt_to(self, error: Exception) -> None:
        """Raises unless the error names something that later calls can do without."""
        status, text, headers = fault_of(error)
        cause = f"{self._model}: {one_line(redact(str(error)), 400)}"
        if isinstance(error, litellm().ContextWindowExceededError) or _NO_ROOM.search(text):
            if "max_tokens" not in self._options or not any(name in text for name in _OPTIONAL["max_tokens"]):
                raise ContextFull(cause) from None
            del self._options["max_tokens"]  # A small context must hold the longest reply too.
            return
        if status == 500 and "image input is not supported" in text:  # As llama.cpp says it.
            raise ImageRefused(cause) from None
        try:
            raise_if_providers_fault(status, text, headers, cause)
        except AccountFault as fault:
            raise AccountFault(f"{fault}\n{self._provider.advice}" if self._provider else str(fault)) from None
        if status in (404, 405) and self._route != self._model:  # A proxy may offer only chat completions.
            self._route = self._model
        elif self._replays_thinking and _THINKING_REFUSED.search(text):
            self._replays_thinking = False
        elif status == 413 or (status in (400, 404, 422) and "image" in text.lower()):
            raise ImageRefused(cause) from None
        elif status in (400, 422) and (named := [o for o in self._options if any(n in text for n in _OPTIONAL[o])]):
            del self._options[named[0]]
        else:
            raise NotMeasured(cause) from None


def _least_tokens(messages: Sequence[Message]) -> int:
    """Fewer than any tokenizer would make of what the user and the tools said."""
    contents = (message["content"] for message in messages if message["role"] != "assistant")
    return sum(len(text_of(content).split()) for content in contents)


def default_models() -> list[str]:
    """The default model of each provider whose key is set.

    A placeholder key is usually meant for a local server and another program, so it counts only if the model answers.
    """
    models = {f"{name}/{provider.default_model}": provider.key for name, provider in PROVIDERS.items()}
    return [model for model, key in models.items() if key and (not is_placeholder(key) or _answers(model))]


def _answers(model: str) -> bool:
    question = {"role": "user", "content": "This is a connection check. Answer: ok"}
    try:
        Client(model, timeout=30, tries=1).ask([question], [])
    except NotMeasured:
        return False
    return True
