"""The judges' client: one model behind litellm, with its rejected parameters and its cost."""

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass
from typing import Any

from pytest_pxbench.errors import NotMeasured
from pytest_pxbench.providers.prices import has_price, litellm
from pytest_pxbench.providers.registry import PROVIDERS
from pytest_pxbench.providers.retries import JUDGE_TRIES, raise_if_providers_fault, retrying
from pytest_pxbench.records.cases import Usage
from pytest_pxbench.redaction import is_placeholder, redact
from pytest_pxbench.text import one_line, well_formed_json

Message = dict[str, Any]
_MAX_OUTPUT_TOKENS = 8192
_OPTIONAL = {
    "max_tokens": ("max_tokens", "max_completion_tokens", "max_output_tokens"),
    "prompt_cache_key": ("prompt_cache_key",),
}


class ContextFull(NotMeasured):
    pass


class ImageRefused(NotMeasured):
    pass


@dataclass(frozen=True)
class Reply:
    message: Message
    """The reply as it came, with the ids and signatures that must be sent back."""
    finish_reason: str
    usage: Usage


class Client:
    def __init__(
        self,
        model: str,
        *,
        cache_key: str | None = None,
        turn: Callable[[], AbstractContextManager[object]] = nullcontext,
        timeout: float = 180,
        tries: int = JUDGE_TRIES,
    ) -> None:
        self._model, self._turn, self._timeout, self._tries = model, turn, timeout, tries
        # No temperature or tool_choice: reasoning models reject them.
        self._options: dict[str, object] = {"max_tokens": _MAX_OUTPUT_TOKENS}
        if cache_key and model.startswith("openai/"):
            self._options["prompt_cache_key"] = cache_key

    def ask(self, messages: Sequence[Message], tools: Sequence[Message]) -> Reply:
        return retrying(self._tries)(self._try, messages, tools)

    def _try(self, messages: Sequence[Message], tools: Sequence[Message]) -> Reply:
        try:
            with self._turn():
                return self._call(messages, tools)
        except NotMeasured:
            raise
        except Exception as error:  # noqa: BLE001 - litellm lets its providers' own exceptions through
            self._drop_rejected_option(error)
        return self._try(messages, tools)

    def _call(self, messages: Sequence[Message], tools: Sequence[Message]) -> Reply:
        response = litellm().completion(
            model=self._model,
            messages=messages,
            tools=tools or None,
            timeout=self._timeout,
            max_retries=0,
            drop_params=True,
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
        if not response.choices:
            return Reply({"role": "assistant"}, "empty", usage)
        # litellm can split one reply's text and tool calls over several choices.
        message: Message = {}
        for choice in response.choices:
            part = {name: value for name, value in choice.message.model_dump(exclude_none=True).items() if value}
            message |= part | {"tool_calls": message.get("tool_calls", []) + part.get("tool_calls", [])}
        last = response.choices[-1]
        # For Gemini, litellm reports any reply that has a call as finished.
        native = (getattr(last, "provider_specific_fields", None) or {}).get("native_finish_reason")
        return Reply(well_formed_json(message), "length" if native == "MAX_TOKENS" else last.finish_reason, usage)

    def _price(self, response: Any) -> float | None:
        if not has_price(self._model) or not response.usage.prompt_tokens:
            return None
        return float(sum(litellm().cost_per_token(model=self._model, usage_object=response.usage)))

    def _drop_rejected_option(self, error: Exception) -> None:
        """Raises unless the error names an optional parameter, which later calls then leave out."""
        status, text = getattr(error, "status_code", 500), str(error)
        cause = f"{self._model}: {one_line(redact(text), 400)}"
        if isinstance(error, litellm().ContextWindowExceededError):
            raise ContextFull(cause) from None
        response = getattr(error, "response", None)
        headers = getattr(error, "litellm_response_headers", None) or getattr(response, "headers", {})
        raise_if_providers_fault(status, text, headers, cause)
        if status == 413 or (status in (400, 422) and "image" in text.lower()):
            raise ImageRefused(cause) from None
        for option in self._options if status in (400, 422) else ():
            if any(spelling in text for spelling in _OPTIONAL[option]):
                del self._options[option]
                return
        raise NotMeasured(cause) from None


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
