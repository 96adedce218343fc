"""The providers' own SDKs, whose types are made from their published schemas, as a check on both sides of a call."""

import json
from collections.abc import Iterator
from functools import cache

from pydantic import BaseModel, TypeAdapter


@cache
def _adapter(name):
    """Each SDK takes a second to import, so only on first use."""
    provider, _, kind = name.partition(" ")
    if provider == "anthropic":
        from anthropic import types
        from anthropic.types.message_create_params import MessageCreateParamsBase

        kinds = {"request": MessageCreateParamsBase, "reply": types.Message, "event": types.RawMessageStreamEvent}
    elif provider == "chat":
        from openai.types.chat import ChatCompletion, ChatCompletionChunk
        from openai.types.chat.completion_create_params import CompletionCreateParamsBase

        kinds = {"request": CompletionCreateParamsBase, "reply": ChatCompletion, "event": ChatCompletionChunk}
    elif provider == "responses":
        from openai.types.responses import Response, ResponseStreamEvent
        from openai.types.responses.response_create_params import ResponseCreateParamsBase

        kinds = {"request": ResponseCreateParamsBase, "reply": Response, "event": ResponseStreamEvent}
    else:
        from google.genai import types

        class Request(BaseModel, extra="forbid"):
            contents: list[types.Content]
            systemInstruction: types.Content | None = None
            tools: list[types.Tool] = []
            generationConfig: types.GenerationConfig | None = None

        kinds = {"request": Request, "reply": types.GenerateContentResponse, "event": types.GenerateContentResponse}
    return TypeAdapter(kinds[kind])


def check(protocol, kind, value, *, whole=True):
    """Raises ValueError if the value is not of the SDK's type or, if `whole`, has a field that the type lacks."""
    if not protocol:
        return
    if (protocol, kind) == ("responses", "request"):
        value = value | {"input": list(map(_as_the_sdk_has_it, value["input"]))}
    checked = _adapter(f"{protocol} {kind}").validate_python(value)
    if (unknown := list(_unknown(value, checked, kind))) and whole:
        raise ValueError(f"The SDK has no field {', '.join(unknown)} in {json.dumps(value)[:300]}")


def _as_the_sdk_has_it(entry):
    """litellm sends a model's earlier words back as Codex does, without three fields that the SDK's type requires."""
    if entry.get("role") != "assistant" or isinstance(entry["content"], str):
        return entry
    return {"id": "", "status": "completed", **entry, "content": [{"annotations": [], **p} for p in entry["content"]]}


def _unknown(given, checked, path):
    """Lists are validated only as they are read, and unknown fields are dropped or set aside."""
    if isinstance(checked, BaseModel):
        yield from (f"{path}.{name}" for name in checked.model_extra or ())
        for name in checked.model_fields_set & given.keys():
            yield from _unknown(given[name], getattr(checked, name), f"{path}.{name}")
    elif isinstance(checked, dict):
        for name in given:
            yield from _unknown(given[name], checked[name], f"{path}.{name}") if name in checked else [f"{path}.{name}"]
    elif isinstance(checked, list | Iterator):
        for number, (own, each) in enumerate(zip(given, checked, strict=True)):
            yield from _unknown(own, each, f"{path}[{number}]")
