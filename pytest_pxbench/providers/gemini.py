"""Google's Gemini API."""

import json
import re
from collections.abc import Sequence

from pytest_pxbench.providers.base import Api, Provider, after_last, keep_tools, text_of
from pytest_pxbench.providers.messages import Json, ModelReply, NewMessages, TokenCounts, ToolOutput, ToolRequest


class GenerateContent(Api):
    generating = re.compile(r"/models/[\w.-]+:(generateContent|streamGenerateContent)")
    free = re.compile(r"/models/[\w.-]+:countTokens")
    reply_field = "usageMetadata"

    def model(self, path: str, request: Json) -> str:
        return path.rpartition("/")[2].partition(":")[0]

    def withhold_web(self, request: Json) -> list[str]:
        return keep_tools(request, lambda tool: set(tool) <= {"functionDeclarations", "function_declarations"})

    def new_messages(self, request: Json) -> NewMessages:
        new_messages = NewMessages(system=[text_of((_either(request, "systemInstruction") or {}).get("parts"))])
        for content in after_last(request["contents"], lambda content: content.get("role") == "model"):
            for part in content["parts"]:
                if answered := _either(part, "functionResponse"):
                    response = answered.get("response") or {}
                    texts = (each if isinstance(each, str) else json.dumps(each) for each in response.values())
                    output = ToolOutput(answered.get("id"), "\n".join(texts), "error" in response, answered["name"])
                    new_messages.results.append(output)
                else:
                    new_messages.user.append(text_of([part]))
        return new_messages

    def reply(self, events: Sequence[Json]) -> ModelReply:
        reply = ModelReply()
        for event in events:
            reply.finished |= "blockReason" in event.get("promptFeedback", {})
            for candidate in event.get("candidates", [])[:1]:
                reply.finished |= "finishReason" in candidate
                for part in candidate.get("content", {}).get("parts", ()):
                    if call := part.get("functionCall"):
                        reply.calls.append(ToolRequest(call.get("id"), call["name"], call.get("args", {})))
                    elif part.get("thought"):
                        reply.reasoning += part.get("text", "")
                    else:
                        reply.text += part.get("text", "")
            if "promptTokenCount" in (usage := event.get("usageMetadata", {})):
                output = usage.get("candidatesTokenCount", 0) + usage.get("thoughtsTokenCount", 0)
                reply.tokens = TokenCounts(usage["promptTokenCount"], output, usage.get("cachedContentTokenCount", 0))
        return reply


def _either(fields: Json, camel_case: str) -> Json | None:
    return fields.get(camel_case) or fields.get(re.sub("[A-Z]", lambda upper: f"_{upper[0].lower()}", camel_case))


GEMINI = Provider(
    name="gemini",
    default_model="gemini-3.8-flash",
    key_variables=("GEMINI_API_KEY", "GOOGLE_API_KEY"),
    key_header="x-goog-api-key",
    base_variables={"GEMINI_API_BASE": "/v1beta", "GOOGLE_GEMINI_BASE_URL": ""},
    default_base="https://generativelanguage.googleapis.com/v1beta",
    apis=(GenerateContent(),),
)
