"""Anthropic's Messages API."""

import re
from collections.abc import Sequence

from pytest_pxbench.providers.base import Api, Provider, after_last, keep_tools, text_of
from pytest_pxbench.providers.messages import Json, ModelReply, NewMessages, TokenCounts, ToolOutput, ToolRequest

_LOCAL_TOOLS = ("custom", "bash_", "text_editor_", "computer_", "memory_", "tool_search_")


class Messages(Api):
    generating = re.compile("/messages")
    free = re.compile("/messages/count_tokens")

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
        return ModelReply(
            text="".join(block.get("text", "") for block in blocks.values()),
            reasoning="".join(block.get("thinking", "") for block in blocks.values()),
            calls=[
                ToolRequest(block["id"], block["name"], block.get("partial_json") or block["input"])
                for block in blocks.values()
                if block["type"] == "tool_use"
            ],
            tokens=TokenCounts(fresh + cached + written, output, cached, written) if usage else None,
            finished=finished,
        )


ANTHROPIC = Provider(
    name="anthropic",
    default_model="claude-sonnet-5-5",
    key_variables=("ANTHROPIC_API_KEY",),
    key_header="x-api-key",
    base_variables={"ANTHROPIC_API_BASE": "", "ANTHROPIC_BASE_URL": ""},
    default_base="https://api.anthropic.com/v1",
    apis=(Messages(),),
)
