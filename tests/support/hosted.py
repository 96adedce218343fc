"""Local servers and clouds that litellm reaches by name, on one loopback server."""

import json
import re
import socket

from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import rsa

from tests.support.protocols import Anthropic, Asked, OpenAIChat, OpenAIResponses, protocol_for, require
from tests.support.providers import Providers, _Handler

SECRET = "made-up-hosted-secret-0123456789"
MODELS = {
    "ollama": "ollama_chat/a-local-model",
    "vllm": "hosted_vllm/a-local-model",
    "openrouter": "openrouter/a-maker/a-model",
    "azure": "azure/gpt-6.1-terra",
    "bedrock": "bedrock/us.anthropic.claude-sonnet-5-5",
    "vertex claude": "vertex_ai/claude-sonnet-5-5",
    "vertex gemini": "vertex_ai/gemini-3.8-flash",
}


class Ollama(OpenAIChat):
    sdk = None

    def read(self, body, headers):
        asked = Asked("ollama", body)
        for message in body["messages"]:
            asked.turn += bool(message.get("tool_calls"))
            (asked.results if message["role"] == "tool" else asked.texts).append(message.get("content") or "")
            for image in message.get("images") or ():
                asked.add_image(image, 20_000_000, 6000)
        return asked

    def write(self, asked, says, tokens):
        calls = [{"function": {"name": name, "arguments": given}} for name, given in says.calls]
        message = {"role": "assistant", "content": says.text} | ({"tool_calls": calls} if calls else {})
        counts = {"prompt_eval_count": tokens.input, "eval_count": tokens.output}
        return {"model": asked.body["model"], "message": message, "done": True, "done_reason": "stop", **counts}


class Converse(OpenAIChat):
    sdk = None

    def read(self, body, headers):
        require(headers["Authorization"].startswith("AWS4-HMAC-SHA256"), "The request is not signed.")
        asked = Asked("bedrock", body, [block["text"] for block in body["system"] if "text" in block])
        for message in body["messages"]:
            asked.turn += any("toolUse" in block for block in message["content"])
            for block in message["content"]:
                for part in block.get("toolResult", {}).get("content", [block]):
                    if "image" in part:
                        asked.add_image(part["image"]["source"]["bytes"], 3_750_000, 8000)
        return asked

    def write(self, asked, says, tokens):
        content = [{"text": says.text}] if says.text else []
        for number, (name, given) in enumerate(says.calls):
            content.append({"toolUse": {"toolUseId": f"use_{asked.turn}_{number}", "name": name, "input": given}})
        return {
            "output": {"message": {"role": "assistant", "content": content}},
            "stopReason": "tool_use" if says.calls else "end_turn",
            "usage": {"inputTokens": tokens.input, "outputTokens": tokens.output, "totalTokens": tokens.total},
        }


class ClaudeOnVertex(Anthropic):
    sdk = None

    def read(self, body, headers):
        version = body.pop("anthropic_version")
        body["model"] = "claude"
        return super().read(body, {"anthropic-version": version})


class OnOpenRouter(OpenAIChat):
    sdk = None

    def read(self, body, headers):
        return super().read({name: value for name, value in body.items() if name != "usage"}, headers)


class _HostedHandler(_Handler):
    def do_POST(self):
        if self.path not in ("/token", "/ollama/api/show"):
            return super().do_POST()
        self.rfile.read(int(self.headers["Content-Length"]))
        return self.reply(200, json.dumps({"access_token": SECRET, "expires_in": 3600, "template": "tools"}).encode())

    def protocol(self):
        kinds = {"^/ollama": Ollama, "/converse$": Converse, ":rawPredict": ClaudeOnVertex, "^/router": OnOpenRouter}
        kinds |= {"/chat/completions": OpenAIChat, "/responses": OpenAIResponses}
        return next((kind() for sign, kind in kinds.items() if re.search(sign, self.path)), None) or protocol_for(
            self.path
        )

    def has_the_key(self, protocol):
        return self.path.startswith("/ollama") or isinstance(protocol, Converse) or SECRET in str(self.headers)


class Hosted(Providers):
    def __init__(self):
        super().__init__(handler=_HostedHandler)

    @property
    def env(self):
        key = rsa.generate_private_key(65537, 2048).private_bytes(
            serialization.Encoding.PEM, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
        )
        account = {"type": "service_account", "project_id": "p", "client_email": "a@p.example"}
        return {
            "OLLAMA_API_BASE": f"{self.url}/ollama",
            "HOSTED_VLLM_API_BASE": f"{self.url}/v1",
            "OPENROUTER_API_BASE": f"{self.url}/router/v1",
            "AZURE_API_BASE": self.url,
            **{f"{name}_API_KEY": SECRET for name in ("HOSTED_VLLM", "OPENROUTER", "AZURE")},
            "AWS_BEDROCK_RUNTIME_ENDPOINT": self.url,
            "AWS_REGION_NAME": "us-east-1",
            "AWS_ACCESS_KEY_ID": "MADEUP",
            "AWS_SECRET_ACCESS_KEY": SECRET,
            "AWS_EC2_METADATA_DISABLED": "true",
            "VERTEXAI_API_BASE": f"{self.url}/v1/projects/p/locations/global/publishers/maker/models/m",
            "VERTEXAI_PROJECT": "p",
            "VERTEXAI_LOCATION": "global",
            "VERTEXAI_CREDENTIALS": json.dumps(
                account | {"private_key": key.decode(), "token_uri": f"{self.url}/token"}
            ),
        }


def keep_to_loopback(monkeypatch):
    """The clouds' libraries know other addresses than the ones that they are given."""
    look_up = socket.getaddrinfo

    def only_here(host, *rest, **more):
        if host != "127.0.0.1":
            raise socket.gaierror(f"{host} is not on loopback")
        return look_up(host, *rest, **more)

    monkeypatch.setattr(socket, "getaddrinfo", only_here)
