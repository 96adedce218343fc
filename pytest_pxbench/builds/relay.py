"""The HTTP proxy between a browser and an app. It logs requests, injects faults and reaches nothing else."""

import contextlib
import http.client
import re
import socket
import threading
from collections.abc import Callable, Collection
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Literal
from urllib.parse import urlsplit

from pytest_pxbench.sandbox.supervisor import in_background

USUAL_PORT = 3000
"""Where browsers see an app that has no fixed port, so that no page or log differs by port."""
_LOOPBACK = re.compile(r"(?:localhost|127\.0\.0\.1|\[::1\]):(\d{1,5})")
_HOP_BY_HOP = {"connection", "keep-alive", "proxy-connection", "transfer-encoding"}
_ASSETS = (".js", ".mjs", ".css", ".svg", ".png", ".jpg", ".woff2", ".wasm")
_CHUNK = 65536


@dataclass
class Exchange:
    method: str
    path: str
    kind: Literal["page", "data", "asset"]
    status: int | None = None
    """None until the app answers, and for good if it never does."""
    reply: str = ""
    """The start of an error's body."""
    injected: bool = False

    @property
    def writes(self) -> bool:
        return self.method not in ("GET", "HEAD", "OPTIONS")

    @property
    def failed(self) -> bool:
        return self.status is not None and self.status >= 400

    @property
    def refused(self) -> bool:
        return self.failed and self.status is not None and self.status < 500

    def __str__(self) -> str:
        return f"{self.method} {self.path} → {self.status or 'no answer'}"


@dataclass
class Fault:
    effect: Literal["status", "drop", "hold"]
    matches: Callable[[Exchange], bool]
    status: int = 500
    seconds: float = 60
    """The longest that a request is held."""
    hits: int = 0
    released: threading.Event = field(default_factory=threading.Event)


class Relay(ThreadingHTTPServer):
    request_queue_size = 128

    def __init__(
        self, connect: Callable[[int], socket.socket], port: int = USUAL_PORT, others: Collection[int] = ()
    ) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self.connect, self.port, self._ports = connect, port, {port, *others}
        self.log: list[Exchange] = []
        self.faults: list[Fault] = []
        self.held = 0
        self.counting = threading.Lock()
        self.url = f"http://127.0.0.1:{self.server_address[1]}"
        self._serving = in_background(self._serve)

    def server_bind(self) -> None:
        # The base class also looks the host name up, which can take seconds.
        self.socket.bind(self.server_address)
        self.server_address = self.socket.getsockname()

    def _serve(self) -> None:
        with contextlib.suppress(OSError):
            while True:
                self.process_request(*self.socket.accept())

    def port_of(self, authority: str) -> int | None:
        """None for anything but the app's own servers."""
        local = _LOOPBACK.fullmatch(authority)
        return int(local[1]) if local and int(local[1]) in self._ports else None

    def clear_faults(self) -> None:
        for fault in self.faults:
            fault.released.set()
        self.faults = []

    def close(self) -> None:
        self.clear_faults()
        with contextlib.suppress(OSError):
            self.socket.shutdown(socket.SHUT_RDWR)
        self.socket.close()


class _Handler(BaseHTTPRequestHandler):
    server: Relay
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def handle(self) -> None:
        # A browser drops connections whenever it leaves a page.
        with contextlib.suppress(OSError, http.client.HTTPException):
            super().handle()

    def log_message(self, format: str, *args: object) -> None:
        pass

    def do_CONNECT(self) -> None:
        if not (port := self.server.port_of(self.path)):
            self._block()
            return
        self.close_connection = True
        self.wfile.write(b"HTTP/1.1 200 OK\r\n\r\n")
        with self.server.connect(port) as upstream:
            in_background(_pipe, upstream, self.connection)
            _pipe(self.connection, upstream)

    def _forward(self) -> None:
        address = urlsplit(self.path)
        direct = self.path.startswith("/")
        if not (port := self.server.port if direct else self.server.port_of(address.netloc)):
            self._block()
            return
        body = self.rfile.read(int(self.headers.get("Content-Length") or 0))
        destination = self.headers.get("Sec-Fetch-Dest", "empty")
        # What a service worker passes on has lost its destination, but not its name.
        if address.path.endswith(_ASSETS):
            destination = "asset"
        exchange = Exchange(
            self.command,
            self.path.removeprefix(f"http://{address.netloc}") if not direct else self.path,
            "page" if destination == "document" else "data" if destination == "empty" else "asset",
        )
        # A browser's question about another origin is no request of the app's.
        preflight = "Access-Control-Request-Method" in self.headers
        if not preflight:
            self.server.log.append(exchange)
        if preflight or not self._sabotage(exchange):
            with contextlib.closing(http.client.HTTPConnection("app")) as upstream:
                upstream.sock = self.server.connect(port)
                self._ask(upstream, exchange, body)

    do_GET = do_HEAD = do_POST = do_PUT = do_PATCH = do_DELETE = do_OPTIONS = _forward

    def _sabotage(self, exchange: Exchange) -> bool:
        fault = next((fault for fault in self.server.faults if fault.matches(exchange)), None)
        if fault is None:
            return False
        with self.server.counting:
            fault.hits += 1
            self.server.held += fault.effect == "hold"
        if fault.effect == "hold":
            fault.released.wait(fault.seconds)
            with self.server.counting:
                self.server.held -= 1
            return False
        exchange.injected = True
        if fault.effect == "status":
            exchange.status = fault.status
            self._answer(fault.status)
        else:
            self.close_connection = True
        return True

    def _ask(self, upstream: http.client.HTTPConnection, exchange: Exchange, body: bytes) -> None:
        try:
            upstream.putrequest(self.command, exchange.path, skip_host=True, skip_accept_encoding=True)
            for name, value in self.headers.items():
                if name.lower() not in {*_HOP_BY_HOP, "accept-encoding"}:
                    upstream.putheader(name, value)
            upstream.endheaders(body)
            response = upstream.getresponse()
        except (OSError, http.client.HTTPException):
            exchange.status, exchange.reply = 502, "The app closed the connection."
            self._answer(502)
            return
        exchange.status = response.status
        self.send_response_only(response.status)
        for name, value in response.getheaders():
            if name.lower() not in _HOP_BY_HOP:
                self.send_header(name, value)
        if response.length is None:
            self.send_header("Connection", "close")
        self.end_headers()
        with response:
            while chunk := response.read1(_CHUNK):
                if exchange.failed and not exchange.reply:
                    exchange.reply = chunk[:300].decode(errors="replace")
                self.wfile.write(chunk)

    def _block(self) -> None:
        self.close_connection = True
        self._answer(403)

    def _answer(self, status: int) -> None:
        # No body: whatever a page then shows is its own wording.
        self.send_response_only(status)
        if origin := self.headers["Origin"]:  # Or a page would see a failed API as a failed network.
            self.send_header("Access-Control-Allow-Origin", origin)
            self.send_header("Access-Control-Allow-Credentials", "true")
        self.send_header("Content-Length", "0")
        self.end_headers()


def _pipe(source: socket.socket, sink: socket.socket) -> None:
    with contextlib.suppress(OSError):
        while data := source.recv(_CHUNK):
            sink.sendall(data)
        sink.shutdown(socket.SHUT_WR)
