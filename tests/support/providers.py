"""One loopback server that speaks all the providers' protocols, with a script in place of a model."""

import contextlib
import json
import threading
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from tests.support.protocols import Invalid, Says, protocol_for

KEYS = {name: f"made-up-{name}-key-0123456789" for name in ("anthropic", "openai", "gemini")}


@dataclass
class Fails:
    status: int
    message: str = "Something went wrong."
    headers: dict = field(default_factory=lambda: {"Retry-After": "0"})


@dataclass
class Tokens:
    fresh: int = 1000
    cached: int = 4000
    output: int = 100

    @property
    def input(self):
        return self.fresh + self.cached

    @property
    def total(self):
        return self.input + self.output


class Providers(ThreadingHTTPServer):
    """`script(asked)` returns `Says`, `Fails`, or raw bytes. The connection check is answered for it."""

    def __init__(self, script=None, handler=None):
        super().__init__(("127.0.0.1", 0), handler or _Handler)
        self.script = script
        self.check = lambda asked: Says(text="ok")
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

    def do_POST(self):
        protocol = protocol_for(self.path)
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        try:
            asked = protocol.read(body, self.headers)
        except Invalid as violation:
            self.server.violations.append(f"{protocol.provider}: {violation}")
            answer = Fails(400, str(violation))
        else:
            answer = self._answer(protocol, asked)
        with contextlib.suppress(OSError):  # A client that timed out has gone.
            if isinstance(answer, Fails):
                self.reply(
                    answer.status, json.dumps(protocol.error(answer.status, answer.message)).encode(), answer.headers
                )
            else:
                self.reply(
                    200,
                    answer
                    if isinstance(answer, bytes)
                    else json.dumps(protocol.write(asked, answer, Tokens())).encode(),
                )

    def _answer(self, protocol, asked):
        if (key := protocol.key(self.headers)) != KEYS[protocol.provider]:
            return Fails(401, f"Incorrect API key provided: {key}")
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
