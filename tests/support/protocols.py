"""Each provider's wire format: the rules that it documents for a request, and the shape of its reply."""

import base64
import hashlib
import io
import json
import re
from dataclasses import dataclass, field

from PIL import Image

NOT_BOUND = "Invalid `signature` in `thinking` block. The block is bound to a different conversation."
NO_TOOLS_IN_CHAT = "Function tools with reasoning_effort are not supported in /v1/chat/completions. Use /v1/responses."


class Invalid(Exception):
    """The provider would answer HTTP 400."""


def require(condition, message):
    if not condition:
        raise Invalid(message)


@dataclass
class Asked:
    """A request, read into the same shape for every provider."""

    provider: str
    body: dict
    texts: list = field(default_factory=list)
    """The system prompt and the user's words."""
    results: list = field(default_factory=list)
    images: list = field(default_factory=list)
    turn: int = 0
    """How many replies with tool calls came before."""
    headers: dict = field(default_factory=dict)
    thoughts: int = 0
    """The signed blocks of Claude's thinking that came back."""

    def add_image(self, data, most_bytes, most_pixels):
        raw = base64.b64decode(re.sub(r"^data:[^,]*,", "", data), validate=True)
        require(len(raw) <= most_bytes and max(Image.open(io.BytesIO(raw)).size) <= most_pixels, "image too large")
        self.images.append(raw)


@dataclass
class Says:
    """A model's reply. A call's arguments may be a string, to send broken JSON where a protocol can."""

    calls: list = field(default_factory=list)
    text: str = ""
    stop: str = "done"
    """Or `cut_off`, or `refusal`."""


def signature(turn):
    return base64.b64encode(f"signed thought {turn}".encode()).decode()


def bound_to(prefix):
    """Claude's signature, which holds the system prompt, the tools and every block before it. Cache marks may move."""
    text = re.sub(r', "cache_control": \{[^}]*\}|"cache_control": \{[^}]*\}, ', "", json.dumps(prefix, sort_keys=True))
    return base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()


def prefix_of(body, messages):
    blocks = [[message["role"], block] for message in messages for block in message["content"]]
    return [body.get("system"), body.get("tools"), *blocks]


def only(mapping, allowed, where):
    require(not (extra := set(mapping) - set(allowed.split())), f"{where}: unknown field {extra}")


def as_text(arguments):
    return arguments if isinstance(arguments, str) else json.dumps(arguments)


class Anthropic:
    provider = sdk = "anthropic"

    def key(self, headers):
        return headers.get("x-api-key")

    def read(self, body, headers):
        require(headers.get("anthropic-version"), "anthropic-version header is required")
        only(body, "model max_tokens messages system tools tool_choice metadata thinking stream", "request")
        require(body.get("max_tokens"), "max_tokens: field required")
        require(json.dumps(body).count('"cache_control": {') <= 4, "a maximum of 4 blocks with cache_control")
        for tool in body.get("tools", ()):
            require(re.fullmatch(r"[\w-]{1,64}", tool["name"]) and tool["input_schema"]["type"] == "object", "tools")
        asked = Asked(self.provider, body, [block["text"] for block in body.get("system", ())])
        require(body["messages"][0]["role"] == body["messages"][-1]["role"] == "user", "must begin and end with user")
        awaited = []
        for number, message in enumerate(body["messages"]):
            blocks = message["content"]
            require(blocks, "messages must have non-empty content")
            answered = [block.get("tool_use_id") for block in blocks[: len(awaited)]]
            require(sorted(map(str, answered)) == sorted(awaited), "tool_use ids without tool_result immediately after")
            awaited = [block["id"] for block in blocks if block["type"] == "tool_use"]
            asked.turn += bool(awaited)
            for place, block in ((place, block) for place, block in enumerate(blocks) if block["type"] == "thinking"):
                before = prefix_of(body, [*body["messages"][:number], message | {"content": blocks[:place]}])
                require(block["signature"] == bound_to(before), NOT_BOUND)
                asked.thoughts += 1
            for block in blocks if message["role"] == "user" else ():
                if block["type"] == "tool_result":
                    content = block["content"]
                    asked.results.append(content if isinstance(content, str) else self._parts(content, asked))
                else:
                    asked.texts.append(self._parts([block], asked))
        return asked

    def _parts(self, blocks, asked):
        for block in blocks:
            if block["type"] == "image":
                asked.add_image(block["source"]["data"], 5_000_000, 2000)
            else:
                require(block["text"].strip(), "text content blocks must be non-empty")
        return "".join(block.get("text", "") for block in blocks)

    def write(self, asked, says, tokens):
        """It thinks before each call."""
        content = [{"type": "text", "text": says.text}] if says.text and not says.calls else []
        for n, (name, arguments) in enumerate(says.calls):
            so_far = [*asked.body["messages"], {"role": "assistant", "content": content}]
            content.append({"type": "thinking", "thinking": "…", "signature": bound_to(prefix_of(asked.body, so_far))})
            content += [{"type": "text", "text": says.text}] if says.text and not n else []
            given = arguments if isinstance(arguments, dict) else {}
            content.append({"type": "tool_use", "id": f"toolu_{asked.turn}_{n}", "name": name, "input": given})
        stops = {"done": "tool_use" if says.calls else "end_turn", "cut_off": "max_tokens", "refusal": "refusal"}
        usage = {"input_tokens": tokens.fresh, "cache_read_input_tokens": tokens.cached, "output_tokens": tokens.output}
        if tokens.written:
            times = {"ephemeral_5m_input_tokens": tokens.written - tokens.lasting}
            times["ephemeral_1h_input_tokens"] = tokens.lasting
            usage |= {"cache_creation_input_tokens": tokens.written, "cache_creation": times}
        message = {"id": "msg_1", "type": "message", "role": "assistant", "model": asked.body["model"]}
        return message | {"content": content, "stop_reason": stops[says.stop], "usage": usage}

    def error(self, status, message, **_):
        kinds = {401: "authentication_error", 429: "rate_limit_error", 529: "overloaded_error", 500: "api_error"}
        return {"type": "error", "error": {"type": kinds.get(status, "invalid_request_error"), "message": message}}


class _OpenAI:
    provider = "openai"

    def key(self, headers):
        return headers.get("authorization", "").removeprefix("Bearer ")

    def parts(self, content, asked):
        if isinstance(content, str):
            return content
        for part in content:
            only(part, "type text image_url detail prompt_cache_breakpoint", "content part")
            if image := part.get("image_url"):
                asked.add_image(image if isinstance(image, str) else image["url"], 20_000_000, 6000)
        return "".join(part.get("text", "") for part in content)

    def error(self, status, message, code=None, **_):
        kind = code or ("server_error" if status >= 500 else "invalid_request_error")
        return {"error": {"message": message, "type": kind, "param": None, "code": code}}


def refuses_tools_in_chat(body):
    return bool(body.get("tools") and re.match(r"gpt-(5\.[6-9]|[6-9])", body["model"]))


class OpenAIChat(_OpenAI):
    sdk = "chat"

    def read(self, body, headers):
        only(body, "model messages tools max_tokens max_completion_tokens prompt_cache_key stream", "request")
        reasons = body["model"].startswith("gpt-")
        require(not (reasons and "max_tokens" in body), "Unsupported parameter: 'max_tokens'")
        require(not refuses_tools_in_chat(body), NO_TOOLS_IN_CHAT)
        asked, awaited = Asked(self.provider, body), []
        for message in body["messages"]:
            require("cache_control" not in message, "unknown field cache_control")
            if message["role"] == "tool":
                require(message["tool_call_id"] in awaited, "a tool message must answer a preceding tool call")
                awaited.remove(message["tool_call_id"])
                require("image_url" not in json.dumps(message["content"]), "images are allowed only for role 'user'")
                asked.results.append(self.parts(message["content"], asked))
                continue
            require(not awaited, "tool_calls must be followed by a tool message for each id")
            awaited = [call["id"] for call in message.get("tool_calls") or ()]
            asked.turn += bool(awaited)
            if message["role"] != "assistant":
                asked.texts.append(self.parts(message["content"], asked))
        require(not awaited, "tool_calls must be followed by a tool message for each id")
        return asked

    def write(self, asked, says, tokens):
        calls = [
            {
                "id": f"call_{asked.turn}_{n}",
                "type": "function",
                "function": {"name": name, "arguments": as_text(given)},
            }
            for n, (name, given) in enumerate(says.calls)
        ]
        message = {"role": "assistant", "content": says.text or None} | ({"tool_calls": calls} if calls else {})
        stops = {"done": "tool_calls" if calls else "stop", "cut_off": "length", "refusal": "content_filter"}
        usage = {"prompt_tokens": tokens.input, "completion_tokens": tokens.output, "total_tokens": tokens.total}
        return {
            "id": "chatcmpl-1",
            "object": "chat.completion",
            "created": 1,
            "model": asked.body["model"],
            "choices": [{"index": 0, "message": message, "finish_reason": stops[says.stop]}],
            "usage": usage | {"prompt_tokens_details": tokens.details},
        }


class OpenAIResponses(_OpenAI):
    sdk = "responses"

    def read(self, body, headers):
        only(
            body, "model input instructions tools max_output_tokens prompt_cache_key reasoning include store stream", ""
        )
        asked, awaited, before = Asked(self.provider, body, [body.get("instructions", "")]), [], None
        for entry in body["input"]:
            kind = entry.get("type", "message")
            if kind == "function_call":
                awaited.append(entry["call_id"])
                asked.turn += before != kind
            elif kind == "function_call_output":
                require(entry["call_id"] in awaited, "No tool call found for function call output")
                awaited.remove(entry["call_id"])
                asked.results.append(self.parts(entry["output"], asked))
            elif kind == "message" and entry["role"] != "assistant":
                asked.texts.append(self.parts(entry["content"], asked))
            before = kind
        require(not awaited, "No tool output found for function call")
        return asked

    def write(self, asked, says, tokens):
        part = {"type": "output_text", "text": says.text, "annotations": []}
        part = {"type": "refusal", "refusal": says.text} if says.stop == "refusal" else part
        message = {"type": "message", "id": "msg_1", "role": "assistant", "status": "completed", "content": [part]}
        output = ([message] if says.text else []) + [
            {"type": "function_call", "id": f"fc_{asked.turn}_{n}", "call_id": f"call_{asked.turn}_{n}"}
            | {"name": name, "arguments": as_text(given), "status": "completed"}
            for n, (name, given) in enumerate(says.calls)
        ]
        cut_off = says.stop == "cut_off"
        usage = {"input_tokens": tokens.input, "output_tokens": tokens.output, "total_tokens": tokens.total}
        usage |= {
            "input_tokens_details": tokens.details,
            "output_tokens_details": {"reasoning_tokens": 0},
        }
        return {
            "id": "resp_1",
            "object": "response",
            "created_at": 1,
            "model": asked.body["model"],
            "status": "incomplete" if cut_off else "completed",
            "incomplete_details": {"reason": "max_output_tokens"} if cut_off else None,
            "output": output,
            "parallel_tool_calls": True,
            "tool_choice": "auto",
            "tools": [],
            "usage": usage,
        }


class Gemini:
    provider = sdk = "gemini"

    def key(self, headers):
        return headers.get("x-goog-api-key")

    def read(self, body, headers):
        # The API takes each field in snake case as well.
        fields = in_camel_case(body)
        only(fields, "contents systemInstruction tools toolConfig generationConfig safetySettings", "request")
        require(not re.search(r'"(\$ref|\$defs|cache_control)":', json.dumps(body)), "unknown name in payload")
        asked = Asked(
            self.provider, body, [part["text"] for part in fields.get("systemInstruction", {}).get("parts", ())]
        )
        awaited = []
        for content in fields["contents"]:
            parts = content["parts"]
            require(parts, "contents.parts must not be empty")
            answers = [part["functionResponse"] for part in parts if "functionResponse" in part]
            require([answer["name"] for answer in answers] == awaited, "function responses must match the calls")
            calls = [part for part in parts if "functionCall" in part]
            awaited = [part["functionCall"]["name"] for part in calls]
            if calls:
                require(calls[0].get("thoughtSignature") == signature(asked.turn), "missing a thought_signature")
                asked.turn += 1
            asked.results += [answer["response"]["content"] for answer in answers]
            for part in [*parts, *(inner for answer in answers for inner in answer.get("parts", ()))]:
                if "inlineData" in part:
                    asked.add_image(part["inlineData"]["data"], 7_000_000, 6000)
                elif "text" in part and content["role"] == "user":
                    asked.texts.append(part["text"])
        require(not awaited, "function responses must match the calls")
        return asked

    def write(self, asked, says, tokens):
        calls = [{"functionCall": {"name": name, "args": given}} for name, given in says.calls]
        for first in calls[:1]:
            first["thoughtSignature"] = signature(asked.turn)
        candidate = {"finishReason": {"done": "STOP", "cut_off": "MAX_TOKENS", "refusal": "SAFETY"}[says.stop]}
        if any(isinstance(given, str) for _, given in says.calls):
            candidate = {"finishReason": "MALFORMED_FUNCTION_CALL"}
        elif says.stop != "refusal" and (calls or says.text):
            candidate["content"] = {"role": "model", "parts": ([{"text": says.text}] if says.text else []) + calls}
        usage = {"promptTokenCount": tokens.input, "cachedContentTokenCount": tokens.cached}
        usage |= {"candidatesTokenCount": tokens.output, "totalTokenCount": tokens.total}
        return {"candidates": [candidate | {"index": 0}], "usageMetadata": usage}

    def error(self, status, message, details=(), **_):
        kinds = {401: "UNAUTHENTICATED", 429: "RESOURCE_EXHAUSTED", 500: "INTERNAL", 503: "UNAVAILABLE"}
        error = {"code": status, "message": message, "status": kinds.get(status, "INVALID_ARGUMENT")}
        return {"error": error | ({"details": details} if details else {})}


def in_camel_case(body):
    names = r'"(system|function|inline|thought)_(\w)(?=\w+":)'
    return json.loads(re.sub(names, lambda match: f'"{match[1]}{match[2].upper()}', json.dumps(body)))


def protocol_for(path):
    endings = {"/v1/messages": Anthropic, "/v1/chat/completions": OpenAIChat, "/v1/responses": OpenAIResponses}
    return Gemini() if "generatecontent" in path.lower() else endings[path.partition("?")[0]]()
