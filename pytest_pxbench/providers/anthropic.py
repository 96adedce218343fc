"""Anthropic's Messages API."""

import json
import re
from collections.abc import Iterator, Sequence

from pytest_pxbench.providers.base import Api, Provider, after_last, keep_tools, text_of
from pytest_pxbench.providers.messages import Json, ModelReply, NewMessages, TokenCounts, ToolOutput, ToolRequest

_LOCAL_TOOLS = ("custom", "bash_", "text_editor_", "computer_", "memory_", "tool_search_")
_THINKING = ("thinking", "redacted_thinking")


class Messages(Api):
    generating = re.compile("/messages")
    free = re.compile("/messages/count_tokens")
    reply_field = "stop_reason"

    def withhold_web(self, request: Json) -> list[str]:
        return keep_tools(request, lambda tool: (tool.get("type") or "custom").startswith(_LOCAL_TOOLS), "mcp_servers")

    def new_messages(self, request: Json) -> NewMessages:
        new_messages = NewMessages(system=[text_of(request.get("system"))])
        for message in after_last(request["messages"], lambda message: message["role"] == "assistant"):
            content = message["content"]
            for block in [{"text": content}] if isinstance(content, str) else content:
                if block.get("type") == "tool_result":
                    failed = bool(block.get("is_error"))
                    new_messages.results.append(ToolOutput(block["tool_use_id"], text_of(block.get("content")), failed))
                else:
                    (new_messages.system if message["role"] == "system" else new_messages.user).append(text_of([block]))
        return new_messages

    def reply(self, events: Sequence[Json]) -> ModelReply:
        blocks: dict[int, Json] = {}
        usage: Json = {}
        finished = False
        for event in events:
            message = event.get("message", event)
            usage |= {name: count for name, count in (message.get("usage") or {}).items() if count}
            blocks |= dict(enumerate(message.get("content") or ()))
            finished |= event.get("type") in ("message", "message_stop")
            if event.get("type") == "content_block_start":
                blocks[event["index"]] = event["content_block"]
            elif event.get("type") == "content_block_delta":
                block = blocks[event["index"]]
                for name in ("text", "thinking", "partial_json"):
                    block[name] = block.get(name, "") + event["delta"].get(name, "")
        cached, written = usage.get("cache_read_input_tokens", 0), usage.get("cache_creation_input_tokens", 0)
        fresh, output = usage.get("input_tokens", 0), usage.get("output_tokens", 0)
        for_an_hour = (usage.get("cache_creation") or {}).get("ephemeral_1h_input_tokens", 0)
        times = {"ephemeral_5m_input_tokens": written - for_an_hour, "ephemeral_1h_input_tokens": for_an_hour}
        tokens = TokenCounts(fresh + cached + written, output, cached, written, times if for_an_hour else {})
        return ModelReply(
            text="".join(block.get("text", "") for block in blocks.values()),
            reasoning="".join(block.get("thinking", "") for block in blocks.values()),
            calls=[
                ToolRequest(block["id"], block["name"], block.get("partial_json") or block["input"])
                for block in blocks.values()
                if block["type"] == "tool_use"
            ],
            tokens=tokens if usage else None,
            finished=finished,
        )

    def as_events(self, reply: Json) -> Iterator[Json]:
        yield {"type": "message_start", "message": reply | {"content": [], "stop_reason": None}}
        for index, block in enumerate(reply["content"]):
            own = [name for name in ("text", "thinking", "signature") if name in block]
            empty, deltas = dict.fromkeys(own, ""), [{"type": f"{name}_delta", name: block[name]} for name in own]
            if block["type"] == "tool_use":
                block, arguments = block | {"input": {}}, json.dumps(block["input"])
                deltas = [{"type": "input_json_delta", "partial_json": arguments}]
            yield {"type": "content_block_start", "index": index, "content_block": block | empty}
            yield from ({"type": "content_block_delta", "index": index, "delta": delta} for delta in deltas)
            yield {"type": "content_block_stop", "index": index}
        ending = {"stop_reason": reply["stop_reason"], "stop_sequence": reply.get("stop_sequence")}
        yield {"type": "message_delta", "delta": ending, "usage": reply["usage"]}
        yield {"type": "message_stop"}


def in_order(blocks: Sequence[Json], calls: Sequence[Json]) -> list[Json]:
    """A reply as several messages. litellm puts a message's calls last, but joins messages as they come."""
    messages: list[Json] = []
    remaining = iter(calls)
    for block in blocks:
        is_a_call = block["type"] == "tool_use"
        if not messages or ("tool_calls" in messages[-1] and not is_a_call):
            messages.append({"role": "assistant", "content": []})
        if is_a_call:
            messages[-1].setdefault("tool_calls", []).append(next(remaining))
        else:
            messages[-1]["content"].append(block)
    return messages


def without_thinking(messages: Sequence[Json]) -> list[Json]:
    """Claude's thinking is signed together with all that came before it, so it cannot follow an edited history."""
    kept = []
    for message in messages:
        message = {name: value for name, value in message.items() if name != "thinking_blocks"}
        if message["role"] == "assistant" and isinstance(message.get("content"), list):
            message["content"] = [block for block in message["content"] if block["type"] not in _THINKING]
        kept += (
            [message] if message["role"] != "assistant" or message.get("content") or message.get("tool_calls") else []
        )
    return kept


ANTHROPIC = Provider(
    name="anthropic",
    default_model="claude-sonnet-5-5",
    key_variables=("ANTHROPIC_API_KEY",),
    key_header="x-api-key",
    base_variables={"ANTHROPIC_API_BASE": "", "ANTHROPIC_BASE_URL": ""},
    default_base="https://api.anthropic.com/v1",
    apis=(Messages(),),
    account_variables={"anthropic-workspace-id": "ANTHROPIC_WORKSPACE_ID"},
)
