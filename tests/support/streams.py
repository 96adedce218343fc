"""Each provider's whole reply, as the server-sent events in which it streams it."""

import json

from tests.support import sdk_types
from tests.support.protocols import Anthropic, Gemini, OpenAIChat, OpenAIResponses


def halves(text):
    return text[: len(text) // 2], text[len(text) // 2 :]


def anthropic(reply):
    opening = reply | {"content": [], "stop_reason": None, "usage": reply["usage"] | {"output_tokens": 1}}
    yield {"type": "message_start", "message": opening}
    for index, block in enumerate(reply["content"]):
        if block["type"] == "tool_use":
            empty = block | {"input": {}}
            deltas = [{"type": "input_json_delta", "partial_json": p} for p in halves(json.dumps(block["input"]))]
        else:
            kind = block["type"]
            empty = {"type": kind, kind: ""} | ({"signature": ""} if kind == "thinking" else {})
            deltas = [{"type": f"{kind}_delta", kind: part} for part in halves(block[kind])]
            deltas += [{"type": "signature_delta", "signature": block["signature"]}] if kind == "thinking" else []
        yield {"type": "content_block_start", "index": index, "content_block": empty}
        yield from ({"type": "content_block_delta", "index": index, "delta": delta} for delta in deltas)
        yield {"type": "content_block_stop", "index": index}
    ending = {"stop_reason": reply["stop_reason"], "stop_sequence": None}
    yield {"type": "message_delta", "delta": ending, "usage": {"output_tokens": reply["usage"]["output_tokens"]}}
    yield {"type": "message_stop"}


def responses(reply):
    yield {"type": "response.created", "response": reply | {"status": "in_progress", "output": [], "usage": None}}
    for index, item in enumerate(reply["output"]):
        where = {"output_index": index, "item_id": item["id"], "content_index": 0}
        yield {"type": "response.output_item.added", "output_index": index, "item": item}
        if item["type"] == "message":
            yield {"type": "response.output_text.delta", "delta": item["content"][0]["text"], "logprobs": [], **where}
        yield {"type": "response.output_item.done", "output_index": index, "item": item}
    yield {"type": "response.completed", "response": reply}


def chat(reply):
    chunk, (choice,) = reply | {"object": "chat.completion.chunk", "usage": None}, reply["choices"]
    deltas = [{"role": "assistant", "content": choice["message"]["content"]}]
    for index, call in enumerate(choice["message"].get("tool_calls", ())):
        first, rest = halves(call["function"]["arguments"])
        deltas.append({"tool_calls": [call | {"index": index, "function": call["function"] | {"arguments": first}}]})
        deltas.append({"tool_calls": [{"index": index, "function": {"arguments": rest}}]})
    yield from (chunk | {"choices": [{"index": 0, "delta": delta}]} for delta in deltas)
    yield chunk | {"choices": [{"index": 0, "delta": {}, "finish_reason": choice["finish_reason"]}]}
    yield chunk | {"choices": [], "usage": reply["usage"]}


def gemini(reply):
    (candidate,) = reply["candidates"]
    yield {"candidates": [{"content": candidate["content"], "index": 0}]}
    yield reply | {"candidates": [candidate | {"content": {"role": "model", "parts": [{"text": ""}]}}]}


def events(protocol, reply):
    stream = {Anthropic: anthropic, OpenAIResponses: responses, OpenAIChat: chat, Gemini: gemini}[type(protocol)]
    for number, event in enumerate(stream(reply)):
        event |= {"sequence_number": number} if protocol.sdk == "responses" else {}
        sdk_types.check(protocol.sdk, "event", event)
        yield framed(event)


def failing(protocol, reply, code, message):
    if protocol.sdk == "responses":
        failed = {"status": "failed", "output": [], "usage": None, "error": {"code": code, "message": message}}
        return framed({"type": "response.failed", "response": reply | failed})
    if protocol.sdk == "anthropic":
        return framed({"type": "error", "error": {"type": code, "message": message}})
    return framed(protocol.error(429, message, code=code))


def framed(event):
    name = f"event: {event['type']}\n" if "type" in event else ""
    return f"{name}data: {json.dumps(event)}\n\n".encode()
