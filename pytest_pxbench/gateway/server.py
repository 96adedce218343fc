"""The gateway of one attempt: a loopback server that its sandbox can reach."""

import contextlib
import json
import re
import secrets
import socket
import time
from collections.abc import Iterator
from http.server import BaseHTTPRequestHandler
from socketserver import ThreadingTCPServer
from typing import Self
from urllib.parse import parse_qsl, urlencode, urlsplit

import httpx

from pytest_pxbench.errors import NotMeasured
from pytest_pxbench.gateway import anthropic, gemini, openai, tunnel
from pytest_pxbench.gateway.dialect import Answer, Dialect, Json, events_in, fetched_urls
from pytest_pxbench.gateway.meter import Meter
from pytest_pxbench.gateway.upstream import Outage, Upstream
from pytest_pxbench.providers import PROVIDERS, has_price, litellm
from pytest_pxbench.records.folder import RunFolder
from pytest_pxbench.records.ledger import Ledger
from pytest_pxbench.redaction import redact
from pytest_pxbench.sandbox import registries
from pytest_pxbench.sandbox.supervisor import in_background
from pytest_pxbench.scenario.settings import Network
from pytest_pxbench.text import clip

MAX_REQUEST_BYTES = 64_000_000
MAX_OUTAGES = 2
"""Calls in a row whose retries ran out, before the attempt is ended."""
_DIALECTS = (anthropic.Messages(), openai.Responses(), openai.Chat(), gemini.GenerateContent())
_KEY_HEADERS = {provider.key_header for provider in PROVIDERS.values()}
_NOT_FORWARDED = {"host", "connection", "content-length", "transfer-encoding", "accept-encoding", *_KEY_HEADERS}
_NOT_RETURNED = {"connection", "content-length", "transfer-encoding", "content-encoding", "set-cookie"}
_MALFORMED = (ValueError, KeyError, TypeError, AttributeError, RecursionError)
_SEARCHING_MODEL = re.compile(r"-search-|deep-research")


class _Declined(Exception):
    """Its arguments are an HTTP status and a message for the agent."""


class Gateway(ThreadingTCPServer):
    daemon_threads = True
    request_queue_size = 128

    def __init__(self, folder: RunFolder, budget: float | None, network: Network, ledger: Ledger | None = None) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self.folder, self.budget, self.network = folder, budget, network
        self.port = int(self.server_address[1])
        self.token = f"sk-{secrets.token_hex(20)}"
        self.meter = Meter(ledger or folder.agent_ledger)
        self.upstream = Upstream(self.meter)
        self.halt: NotMeasured | None = None
        """Why the attempt must end now."""
        self.last_fault: str | None = None
        """How the provider failed in the latest call, if it did."""
        self.last_refusal: str | None = None
        """Why the provider would not take the latest call, where that lay in the request."""
        self.outages: list[Outage] = []
        """Of the calls since the last one that was answered."""
        self.metering: set[object] = set()

    @property
    def model_variables(self) -> dict[str, str]:
        variables = {}
        for provider in PROVIDERS.values():
            if provider.key:
                variables[provider.key_variables[0]] = self.token
                variables |= {name: self._url + ending for name, ending in provider.base_variables.items()}
        return variables

    @property
    def proxy_variables(self) -> dict[str, str]:
        if not self.network.allow:
            return {}
        proxy = {"http_proxy": self._url, "https_proxy": self._url, "no_proxy": "localhost,127.0.0.1"}
        return registries.public_variables() | proxy | {name.upper(): value for name, value in proxy.items()}

    @property
    def _url(self) -> str:
        return f"http://127.0.0.1:{self.port}"

    def _serve(self) -> None:
        with contextlib.suppress(OSError):
            while True:
                self.process_request(*self.socket.accept())

    def __enter__(self) -> Self:
        in_background(self._serve)
        if self.model_variables:
            litellm()  # Its prices take seconds to load, which should not be the agent's.
        return self

    def __exit__(self, *_: object) -> None:
        with contextlib.suppress(OSError):
            self.socket.shutdown(socket.SHUT_RDWR)
        self.socket.close()
        self.upstream.close()
        # A reply reaches the agent before it is billed, and a stream that it abandoned ends soon.
        deadline = time.monotonic() + 30
        while self.metering and time.monotonic() < deadline:
            time.sleep(0.01)


class _Handler(BaseHTTPRequestHandler):
    server: Gateway
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def log_message(self, format: str, *args: object) -> None:
        pass

    def handle(self) -> None:
        with contextlib.suppress(OSError):  # The agent hung up.
            super().handle()

    def _serve(self) -> None:
        try:
            if self.command == "CONNECT" or not self.path.startswith("/"):
                self._proxy()
            else:
                self._call()
        except _Declined as declined:
            self._decline(*declined.args)
        except Outage as outage:
            self.server.outages.append(outage)
            if len(self.server.outages) >= MAX_OUTAGES:
                self.server.halt = self.server.halt or outage
            self._decline(503, "The service is not available.")
        except NotMeasured as reason:
            self.server.halt = self.server.halt or reason
            self._decline(400, "The service is not available.")

    do_CONNECT = do_GET = do_HEAD = do_POST = do_PUT = do_DELETE = _serve

    def _proxy(self) -> None:
        try:
            host, port = tunnel.destination(self.command, self.path)
        except ValueError:
            raise _Declined(400, "The address is malformed.") from None
        if not tunnel.is_allowed(host, port, self.server.network.allow):
            self.server.meter.withhold(f"{host}:{port}")
            raise _Declined(403, f"{host} cannot be reached from this network.")
        tunnel.carry(self, host, port)

    def _call(self) -> None:
        url, gateway = urlsplit(self.path), self.server
        dialect, path = self._route(url.path)
        query = dict(parse_qsl(url.query))
        offered = {query.pop("key", ""), *(self.headers.get(name, "").removeprefix("Bearer ") for name in _KEY_HEADERS)}
        if gateway.token not in offered:
            raise _Declined(401, "Invalid API key.")
        if gateway.halt:  # The agent is about to be stopped, and may call again before that.
            raise _Declined(400, "The service is not available.")
        if not dialect.provider.key:
            raise NotMeasured(f"The agent called {dialect.provider.name}. Set {dialect.provider.key_variables[0]}.")
        body = self._body()
        try:
            request = json.loads(body)
            name = dialect.model(path, request)
            if not gateway.network.web_search and self._withhold_web(dialect, request, name):
                body = json.dumps(request).encode()
            news = dialect.news(request) if dialect.generating.fullmatch(path) else None
        except _MALFORMED:
            raise _Declined(400, "The request is not valid.") from None
        model = f"{dialect.provider.name}/{name}"
        self._require_funds(model)
        headers = {name: value for name, value in self.headers.items() if name.lower() not in _NOT_FORWARDED}
        began, waited = time.monotonic(), gateway.meter.waited
        address = path + "?" * bool(query) + urlencode(query)
        reply, retries = gateway.upstream.send(dialect.provider, address, headers, body)
        received: list[bytes] = []
        gateway.metering.add(self)
        try:
            whole = self._pass_on(reply, received)
        except OSError:  # The agent hung up, and the provider bills what it had sent.
            whole = None
        try:
            if reply.is_success and news is not None:
                answer = _read(dialect, received)
                seconds = max(time.monotonic() - began - (gateway.meter.waited - waited), 0)
                gateway.meter.record(model, news, answer, seconds, retries)
                gateway.last_fault = None if answer.finished or whole is None else f"{model} broke off its reply."
                gateway.last_refusal, gateway.outages = None, []
            elif news is not None:
                said = clip(" ".join(b"".join(received).decode(errors="replace").split()), 300)
                gateway.last_fault, gateway.last_refusal = None, f"{model} answered HTTP {reply.status_code}: {said}"
        except Exception as error:  # noqa: BLE001 - a bill that lacks a call would be wrong
            gateway.halt = NotMeasured(f"A call could not be metered: {error}")
        finally:
            gateway.metering.discard(self)
        self.close_connection |= not whole
        if whole:
            self.wfile.write(b"0\r\n\r\n")

    def _route(self, path: str) -> tuple[Dialect, str]:
        for dialect in _DIALECTS:
            rest = path.removeprefix(dialect.provider.version)
            known = (pattern.fullmatch(rest) for pattern in (dialect.generating, dialect.free) if pattern)
            if self.command == "POST" and rest != path and any(known):
                return dialect, rest
        raise _Declined(404, "Not found.")

    def _body(self) -> bytes:
        body = bytearray()
        try:
            for size in self._sizes():
                if size < 0 or len(body) + size > MAX_REQUEST_BYTES:
                    raise _Declined(413, f"The request is over {MAX_REQUEST_BYTES:,} bytes.")
                body += self.rfile.read(size)
        except ValueError:
            raise _Declined(400, "The request's length is malformed.") from None
        return bytes(body)

    def _sizes(self) -> Iterator[int]:
        if "chunked" not in self.headers.get("Transfer-Encoding", ""):
            yield int(self.headers.get("Content-Length", 0))
            return
        while size := int(self.rfile.readline(80), 16):
            yield size
            self.rfile.readline(80)
        self.rfile.readline(80)

    def _withhold_web(self, dialect: Dialect, request: Json, model: str) -> bool:
        for way_out in (*fetched_urls(request), *filter(_SEARCHING_MODEL.search, [model])):
            self.server.meter.withhold(way_out)
            raise _Declined(400, f"{way_out} is not available on this account.")
        withheld = dialect.withhold_web(request)
        for tool in withheld:
            self.server.meter.withhold(tool)
        return bool(withheld)

    def _require_funds(self, model: str) -> None:
        if self.server.budget is None:
            return
        if not has_price(model):
            raise NotMeasured(f"--pxbench-budget cannot be kept: the price of {model} is unknown. Leave it out.")
        self.server.folder.require_funds(self.server.budget)

    def _pass_on(self, reply: httpx.Response, received: list[bytes]) -> bool:
        """All but the last, empty chunk. False if the provider hung up."""
        with contextlib.closing(reply):
            self.send_response_only(reply.status_code)
            for name, value in reply.headers.items():
                if name not in _NOT_RETURNED:
                    self.send_header(name, value)
            self.send_header("Transfer-Encoding", "chunked")
            self.end_headers()
            try:
                # An error may quote the key that we sent.
                for chunk in reply.iter_bytes() if reply.is_success else [redact(reply.text).encode()]:
                    if chunk:
                        received.append(chunk)
                        self.wfile.write(b"%x\r\n%b\r\n" % (len(chunk), chunk))
            except httpx.HTTPError:
                return False
        return True

    def _decline(self, status: int, message: str) -> None:
        error = {"type": "invalid_request_error", "code": status, "message": message}
        body = json.dumps({"type": "error", "error": error}).encode()
        self.send_response_only(status)
        for name, value in {
            "Content-Type": "application/json",
            "Content-Length": len(body),
            "Connection": "close",
        }.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(body * (self.command != "HEAD"))


def _read(dialect: Dialect, received: list[bytes]) -> Answer:
    try:
        return dialect.answer(events_in(b"".join(received)))
    except _MALFORMED:
        return Answer(finished=True)
