"""OpenAI's two APIs: Responses, and Chat Completions."""

import re
from collections.abc import Iterator, Sequence

from pytest_pxbench.providers.base import Api, Provider, after_last, keep_tools, text_of
from pytest_pxbench.providers.messages import Json, ModelReply, NewMessages, TokenCounts, ToolOutput, ToolRequest

_LOCAL_TOOLS = ("function", "custom", "namespace", "local_shell", "shell", "apply_patch", "tool_search")
_INSTRUCTING = ("system", "developer")


class _OpenAI(Api):
    def withhold_web(self, request: Json) -> list[str]:
        def is_local(tool: Json) -> bool:
            return tool.get("type") in _LOCAL_TOOLS and (tool.get("environment") or {}).get("type", "local") == "local"

        # Codex lists its tools in an entry of the input.
        entries = request["input"] if isinstance(request.get("input"), list) else []
        return [name for part in (request, *entries) for name in keep_tools(part, is_local, "web_search_options")]


class Responses(_OpenAI):
    generating = re.compile("/responses(/compact)?")
    free = re.compile("/responses/input_tokens")
    reply_field = "output"

    def new_messages(self, request: Json) -> NewMessages:
        def is_from_model(entry: Json) -> bool:
            return entry.get("role") == "assistant" or entry.get("type", "").endswith("_call")

        new_messages, given = NewMessages(system=[text_of(request.get("instructions"))]), request.get("input", [])
        entries = [{"role": "user", "content": given}] if isinstance(given, str) else given
        for entry in after_last(entries, is_from_model):
            if entry.get("type", "").endswith("_output"):
                failed = entry.get("status") == "failed"
                new_messages.results.append(ToolOutput(entry["call_id"], text_of(entry.get("output")), failed))
            elif "content" in entry and "role" in entry:
                texts = new_messages.system if entry["role"] in _INSTRUCTING else new_messages.user
                texts.append(text_of(entry["content"]))
        return new_messages

    def reply(self, events: Sequence[Json]) -> ModelReply:
        whole = (event.get("response", event) for event in reversed(events) if "response" in event or "output" in event)
        reply: Json = next(whole, {})
        streamed = [event["item"] for event in events if event.get("type") == "response.output_item.done"]
        parsed = ModelReply(finished=bool(reply) and reply.get("status", "completed") in ("completed", "incomplete"))
        for item in reply.get("output") or streamed:
            if item["type"] == "message":
                parsed.text += text_of(item["content"])
            elif item["type"] == "reasoning":
                parsed.reasoning += text_of(item.get("summary"))
            elif "call_id" in item:
                given = (item[name] for name in ("arguments", "input", "action", "operation") if name in item)
                arguments: Json | str = next(given, {})
                parsed.calls.append(ToolRequest(item["call_id"], item.get("name", item["type"]), arguments))
        if usage := reply.get("usage"):
            parsed.tokens = _counts(usage["input_tokens"], usage["output_tokens"], usage.get("input_tokens_details"))
        return parsed

    def as_events(self, reply: Json) -> Iterator[Json]:
        yield {"type": "response.created", "response": reply | {"status": "in_progress", "output": [], "usage": None}}
        for index, item in enumerate(reply["output"]):
            for stage in ("added", "done"):
                yield {"type": f"response.output_item.{stage}", "output_index": index, "item": item}
        yield {"type": f"response.{reply.get('status', 'completed')}", "response": reply}


class Chat(_OpenAI):
    generating = re.compile("/chat/completions")
    reply_field = "choices"

    def new_messages(self, request: Json) -> NewMessages:
        new_messages = NewMessages()
        for message in after_last(request["messages"], lambda message: message["role"] == "assistant"):
            text = text_of(message.get("content"))
            if message["role"] == "tool":
                new_messages.results.append(ToolOutput(message["tool_call_id"], text))
            else:
                (new_messages.system if message["role"] in _INSTRUCTING else new_messages.user).append(text)
        return new_messages

    def reply(self, events: Sequence[Json]) -> ModelReply:
        parsed = ModelReply()
        calls: dict[int, ToolRequest] = {}
        for event in events:
            for choice in (event.get("choices") or [])[:1]:
                message = choice.get("delta") or choice.get("message") or {}
                parsed.text += message.get("content") or ""
                parsed.finished |= bool(choice.get("finish_reason"))
                for number, part in enumerate(message.get("tool_calls") or ()):
                    function = part.get("function") or {}
                    begun = ToolRequest(part.get("id"), function.get("name", ""), "")
                    call = calls.setdefault(part.get("index", number), begun)
                    call.arguments = f"{call.arguments}{function.get('arguments') or ''}"
            if usage := event.get("usage"):
                details = usage.get("prompt_tokens_details")
                parsed.tokens = _counts(usage["prompt_tokens"], usage["completion_tokens"], details)
        parsed.calls = list(calls.values())
        return parsed

    def as_events(self, reply: Json) -> Iterator[Json]:
        chunk = {"id": reply["id"], "created": reply["created"], "model": reply["model"]}
        chunk["object"] = "chat.completion.chunk"
        for choice in reply["choices"][:1]:
            calls = [call | {"index": index} for index, call in enumerate(choice["message"].get("tool_calls") or ())]
            delta = choice["message"] | ({"tool_calls": calls} if calls else {})
            yield chunk | {"choices": [{"index": 0, "delta": delta, "finish_reason": choice["finish_reason"]}]}
        yield chunk | {"choices": [], "usage": reply.get("usage")}


def _counts(read: int, written: int, details: Json | None) -> TokenCounts:
    details = details or {}
    cached, newly_cached = details.get("cached_tokens") or 0, details.get("cache_write_tokens") or 0
    for_long = (details.get("cache_write_tokens_details") or {}).get("ttl_12h_tokens", 0)
    times = {"ephemeral_30m_input_tokens": newly_cached - for_long, "ephemeral_12h_input_tokens": for_long}
    return TokenCounts(read, written, cached, newly_cached, times if for_long else {})


def routed(model: str) -> str:
    """From 5.6 on, GPT takes tools only through Responses. litellm knows that only at OpenAI's own address."""
    found = re.match(r"openai/gpt-(\d+)(?:\.(\d+))?", model)
    is_recent = found and (int(found[1]), int(found[2] or 0)) >= (5, 6)
    return model.replace("/", "/responses/", 1) if is_recent else model


OPENAI = Provider(
    name="openai",
    default_model="gpt-6.1-terra",
    key_variables=("OPENAI_API_KEY",),
    key_header="authorization",
    base_variables={"OPENAI_BASE_URL": "/v1", "OPENAI_API_BASE": "/v1"},
    default_base="https://api.openai.com/v1",
    apis=(Responses(), Chat()),
    key_prefix="Bearer ",
    account_variables={"openai-organization": "OPENAI_ORG_ID", "openai-project": "OPENAI_PROJECT_ID"},
)
