"""One loopback server that speaks all the providers' protocols, with a script in place of a model."""

import contextlib
import json
import threading
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from tests.support import sdk_types
from tests.support.protocols import Invalid, Says, in_camel_case, protocol_for

KEYS = {name: f"made-up-{name}-key-0123456789" for name in ("anthropic", "openai", "gemini")}


@dataclass
class Fails:
    status: int
    message: str = "Something went wrong."
    headers: dict = field(default_factory=lambda: {"Retry-After": "0"})
    more: dict = field(default_factory=dict)
    """OpenAI's `code`, or Gemini's `details`."""

    def written_by(self, protocol):
        return json.dumps(protocol.error(self.status, self.message, **self.more)).encode()


@dataclass
class Tokens:
    fresh: int = 1000
    cached: int = 4000
    output: int = 100
    written: int = 0
    """To the cache."""
    lasting: int = 0
    """Those of them that Claude keeps for an hour."""

    @property
    def input(self):
        return self.fresh + self.cached + self.written

    @property
    def details(self):
        return {"cached_tokens": self.cached, "cache_write_tokens": self.written}

    @property
    def total(self):
        return self.input + self.output


def passes_the_check(asked):
    if asked.body.keys() & {"tools", "toolConfig"} and not asked.turn:
        return Says([("screenshot", {})])
    return Says(text="Red." if asked.images else "I see none.")


class Providers(ThreadingHTTPServer):
    """`script(asked)` returns `Says`, `Fails`, or raw bytes. The connection check is answered for it.

    Each request and each reply must be of the type that the provider's own SDK gives it.
    """

    def __init__(self, script=None, handler=None):
        super().__init__(("127.0.0.1", 0), handler or _Handler)
        self.script = script
        self.check = passes_the_check
        self.tokens = Tokens()
        self.requests = []
        self.violations = []
        self.url = f"http://127.0.0.1:{self.server_port}"

    @property
    def env(self):
        return {f"{name.upper()}_API_KEY": key for name, key in KEYS.items()} | {
            "ANTHROPIC_API_BASE": self.url,
            "OPENAI_BASE_URL": f"{self.url}/v1",
            "GEMINI_API_BASE": f"{self.url}/v1beta",
        }

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()


class _Handler(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def protocol(self):
        return protocol_for(self.path)

    def has_the_key(self, protocol):
        return protocol.key(self.headers) == KEYS[protocol.provider]

    def do_POST(self):
        protocol = self.protocol()
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        try:
            asked = protocol.read(body, self.headers)
            asked.headers = self.headers
            sdk_types.check(protocol.sdk, "request", in_camel_case(body) if protocol.sdk == "gemini" else body)
        except (Invalid, ValueError) as violation:
            self.server.violations.append(f"{protocol.provider}: {violation}")
            answer = Fails(400, str(violation))
        else:
            answer = self._answer(protocol, asked)
        if isinstance(answer, Says):
            sdk_types.check(protocol.sdk, "reply", reply := protocol.write(asked, answer, self.server.tokens))
            answer = json.dumps(reply).encode()
        with contextlib.suppress(OSError):  # A client that timed out has gone.
            if isinstance(answer, Fails):
                self.reply(answer.status, answer.written_by(protocol), answer.headers)
            else:
                self.reply(200, answer)

    def _answer(self, protocol, asked):
        if not self.has_the_key(protocol):
            return Fails(401, f"Incorrect API key provided: {protocol.key(self.headers)}")
        if "connection check" in "".join(asked.texts)[:200]:
            return self.server.check(asked)
        self.server.requests.append(asked)
        return self.server.script(asked)

    def reply(self, status, content, headers=None):
        self.send_response(status)
        for name, value in {
            "Content-Type": "application/json",
            "Content-Length": len(content),
            **(headers or {}),
        }.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(content)
