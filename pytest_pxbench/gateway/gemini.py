"""Google's Gemini API."""

import json
import re
from collections.abc import Sequence

from pytest_pxbench.gateway.dialect import Answer, Call, Dialect, Json, News, Result, Tokens, keep_tools, since, text_of
from pytest_pxbench.providers import GEMINI


class GenerateContent(Dialect):
    provider = GEMINI
    generating = re.compile(r"/models/[\w.-]+:(generateContent|streamGenerateContent)")
    free = re.compile(r"/models/[\w.-]+:countTokens")

    def model(self, path: str, request: Json) -> str:
        return path.rpartition("/")[2].partition(":")[0]

    def withhold_web(self, request: Json) -> list[str]:
        return keep_tools(request, lambda tool: set(tool) <= {"functionDeclarations", "function_declarations"})

    def news(self, request: Json) -> News:
        news = News(system=[text_of((_either(request, "systemInstruction") or {}).get("parts"))])
        for content in since(request["contents"], lambda content: content.get("role") == "model"):
            for part in content["parts"]:
                if answered := _either(part, "functionResponse"):
                    response = answered.get("response") or {}
                    text = "\n".join(
                        value if isinstance(value, str) else json.dumps(value) for value in response.values()
                    )
                    news.results.append(Result(answered.get("id"), text, "error" in response, answered["name"]))
                else:
                    news.user.append(text_of([part]))
        return news

    def answer(self, events: Sequence[Json]) -> Answer:
        answer = Answer()
        for event in events:
            answer.finished |= "blockReason" in event.get("promptFeedback", {})
            for candidate in event.get("candidates", [])[:1]:
                answer.finished |= "finishReason" in candidate
                for part in candidate.get("content", {}).get("parts", ()):
                    if call := part.get("functionCall"):
                        answer.calls.append(Call(call.get("id"), call["name"], call.get("args", {})))
                    elif part.get("thought"):
                        answer.reasoning += part.get("text", "")
                    else:
                        answer.text += part.get("text", "")
            if "promptTokenCount" in (usage := event.get("usageMetadata", {})):
                output = usage.get("candidatesTokenCount", 0) + usage.get("thoughtsTokenCount", 0)
                answer.tokens = Tokens(usage["promptTokenCount"], output, usage.get("cachedContentTokenCount", 0))
        return answer


def _either(fields: Json, camel_case: str) -> Json | None:
    return fields.get(camel_case) or fields.get(re.sub("[A-Z]", lambda upper: f"_{upper[0].lower()}", camel_case))
