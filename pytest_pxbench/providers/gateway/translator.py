"""Carrying an agent's calls, through litellm, to a model that has another protocol or another way of signing in."""

import asyncio
import json
from typing import Any

import httpx

from pytest_pxbench.providers.anthropic import Messages
from pytest_pxbench.providers.base import Api
from pytest_pxbench.providers.litellm_calls import fault_of
from pytest_pxbench.providers.messages import Json
from pytest_pxbench.providers.openai import Chat, Responses
from pytest_pxbench.providers.prices import litellm

_SECONDS = 900
# Only these pass, since litellm takes an address and a key among the same arguments.
_FIELDS: dict[type[Api], str] = {
    Messages: "messages system tools tool_choice max_tokens stop_sequences temperature top_p thinking output_config",
    Responses: "input instructions tools tool_choice parallel_tool_calls max_output_tokens reasoning include store",
    Chat: "messages tools tool_choice max_tokens max_completion_tokens stop temperature top_p reasoning_effort",
}


def can_translate(api: Api) -> bool:
    return type(api) in _FIELDS


def translated(model: str, api: Api, body: bytes) -> httpx.Response:
    """The whole reply is asked for and then sent as a stream, so that its counts and errors are always known."""
    request = json.loads(body)
    fields = {name: request[name] for name in _FIELDS[type(api)].split() if request.get(name) is not None}
    try:
        reply = _ask(api, model=model, timeout=_SECONDS, max_retries=0, drop_params=True, **fields)
    except Exception as error:  # noqa: BLE001 - litellm lets its providers' own exceptions through
        status, text, headers = fault_of(error)
        wait = {"retry-after": headers["retry-after"]} if "retry-after" in headers else {}
        failure = {"type": "error", "error": {"type": "invalid_request_error", "message": text}}
        return httpx.Response(status, headers=wait, json=failure)
    if not request.get("stream"):
        return httpx.Response(200, json=reply)
    content = "".join(map(_framed, api.as_events(reply))).encode()
    return httpx.Response(200, headers={"content-type": "text/event-stream"}, content=content)


def _ask(api: Api, **arguments: Any) -> Json:
    if isinstance(api, Messages):
        reply = asyncio.run(litellm().anthropic.messages.acreate(**arguments))
    else:
        reply = (litellm().responses if isinstance(api, Responses) else litellm().completion)(**arguments)
    fields: Json = reply if isinstance(reply, dict) else reply.model_dump(mode="json", exclude_none=True)
    return fields


def _framed(event: Json) -> str:
    name = f"event: {event['type']}\n" if "type" in event else ""
    return f"{name}data: {json.dumps(event)}\n\n"
