"""OpenAI's two APIs: Responses, and Chat Completions."""

import re
from collections.abc import Sequence

from pytest_pxbench.gateway.dialect import Answer, Call, Dialect, Json, News, Result, Tokens, keep_tools, since, text_of
from pytest_pxbench.providers import OPENAI

_LOCAL_TOOLS = ("function", "custom", "namespace", "local_shell", "shell", "apply_patch", "tool_search")
_INSTRUCTING = ("system", "developer")


class _OpenAI(Dialect):
    provider = OPENAI

    def withhold_web(self, request: Json) -> list[str]:
        def is_local(tool: Json) -> bool:
            return tool.get("type") in _LOCAL_TOOLS and (tool.get("environment") or {}).get("type", "local") == "local"

        # Codex lists its tools in an entry of the input.
        entries = request["input"] if isinstance(request.get("input"), list) else []
        return [name for part in (request, *entries) for name in keep_tools(part, is_local, "web_search_options")]


class Responses(_OpenAI):
    generating = re.compile("/responses(/compact)?")
    free = re.compile("/responses/input_tokens")

    def news(self, request: Json) -> News:
        def is_the_models(entry: Json) -> bool:
            return entry.get("role") == "assistant" or entry.get("type", "").endswith("_call")

        news, given = News(system=[text_of(request.get("instructions"))]), request.get("input", [])
        for entry in since([{"role": "user", "content": given}] if isinstance(given, str) else given, is_the_models):
            if entry.get("type", "").endswith("_output"):
                news.results.append(
                    Result(entry["call_id"], text_of(entry.get("output")), entry.get("status") == "failed")
                )
            elif "content" in entry and "role" in entry:
                (news.system if entry["role"] in _INSTRUCTING else news.user).append(text_of(entry["content"]))
        return news

    def answer(self, events: Sequence[Json]) -> Answer:
        reply: Json = next(
            (event.get("response", event) for event in reversed(events) if "response" in event or "output" in event), {}
        )
        streamed = [event["item"] for event in events if event.get("type") == "response.output_item.done"]
        answer = Answer(finished=bool(reply) and reply.get("status", "completed") in ("completed", "incomplete"))
        for item in reply.get("output") or streamed:
            if item["type"] == "message":
                answer.text += text_of(item["content"])
            elif item["type"] == "reasoning":
                answer.reasoning += text_of(item.get("summary"))
            elif "call_id" in item:
                arguments: Json | str = next(
                    (item[name] for name in ("arguments", "input", "action", "operation") if name in item), {}
                )
                answer.calls.append(Call(item["call_id"], item.get("name", item["type"]), arguments))
        if usage := reply.get("usage"):
            cached = (usage.get("input_tokens_details") or {}).get("cached_tokens") or 0
            answer.tokens = Tokens(usage["input_tokens"], usage["output_tokens"], cached)
        return answer


class Chat(_OpenAI):
    generating = re.compile("/chat/completions")

    def news(self, request: Json) -> News:
        news = News()
        for message in since(request["messages"], lambda message: message["role"] == "assistant"):
            text = text_of(message.get("content"))
            if message["role"] == "tool":
                news.results.append(Result(message["tool_call_id"], text))
            else:
                (news.system if message["role"] in _INSTRUCTING else news.user).append(text)
        return news

    def answer(self, events: Sequence[Json]) -> Answer:
        answer = Answer()
        calls: dict[int, Call] = {}
        for event in events:
            for choice in (event.get("choices") or [])[:1]:
                message = choice.get("delta") or choice.get("message") or {}
                answer.text += message.get("content") or ""
                answer.finished |= bool(choice.get("finish_reason"))
                for number, part in enumerate(message.get("tool_calls") or ()):
                    function = part.get("function") or {}
                    call = calls.setdefault(
                        part.get("index", number), Call(part.get("id"), function.get("name", ""), "")
                    )
                    call.arguments = f"{call.arguments}{function.get('arguments') or ''}"
            if usage := event.get("usage"):
                cached = (usage.get("prompt_tokens_details") or {}).get("cached_tokens") or 0
                answer.tokens = Tokens(usage["prompt_tokens"], usage["completion_tokens"], cached)
        answer.calls = list(calls.values())
        return answer
