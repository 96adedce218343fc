"""The HTTP proxy between a browser and an app. It logs requests, injects faults and reaches nothing else."""

import http.client
import re
import socket
import threading
from collections.abc import Callable, Collection
from contextlib import closing, nullcontext, suppress
from dataclasses import dataclass, field
from typing import Literal
from urllib.parse import urlsplit

from pytest_pxbench.builds.operations import described
from pytest_pxbench.http_server import CHUNK_BYTES, LoopbackServer, Request
from pytest_pxbench.records.effects import Exchange
from pytest_pxbench.records.steps import FaultKind

USUAL_PORT = 3000
"""Where browsers see an app that has no fixed port, so that no page or log differs by port."""
_LOOPBACK = re.compile(r"(?:localhost|127\.0\.0\.1|\[::1\]):(\d{1,5})")
_THIS_MACHINE = r"(?:localhost|127\.0\.0\.1|0\.0\.0\.0|\[::1?\])"
_ASKS_FOR_A_PAGE = re.compile(r".*text/html, ?application/xhtml")
_HOP_BY_HOP = {"connection", "keep-alive", "proxy-connection", "transfer-encoding"}
_ASSETS = (".js", ".mjs", ".css", ".svg", ".png", ".jpg", ".woff2", ".wasm")
_MAX_BODY_BYTES = 1_000_000_000
_READ_BYTES = 100_000


@dataclass
class Fault:
    effect: FaultKind
    matches: Callable[[Exchange], bool]
    status: int = 500
    seconds: float = 60
    """The longest that a request is held."""
    hits: int = 0
    released: threading.Event = field(default_factory=threading.Event)


class Relay(LoopbackServer):
    def __init__(
        self,
        connect: Callable[[int], socket.socket],
        app_port: int = USUAL_PORT,
        others: Collection[int] = (),
        real_port: int | None = None,
    ) -> None:
        """The app listens on `real_port`, and browsers see it on `app_port`."""
        self._real_port = real_port or app_port
        self._connect, self._app_port, self._ports = connect, app_port, {app_port, *others}
        self._counting, self._releasing = threading.Lock(), threading.Lock()
        self.log: list[Exchange] = []
        self.faults: list[Fault] = []
        self.held = 0
        self.only_reads: Callable[[Exchange], bool] = lambda _: False
        super().__init__(self._answer, _MAX_BODY_BYTES)

    def port_of(self, authority: str) -> int | None:
        """None for anything but the app's own servers."""
        local = _LOOPBACK.fullmatch(authority)
        return int(local[1]) if local and int(local[1]) in self._ports else None

    def _as_shown(self, header: str, value: str) -> str:
        """Some servers, such as Next's, redirect to the address that they listen on, whatever was asked for."""
        if self._real_port == self._app_port or not header.lower().endswith(("location", "redirect", "refresh")):
            return value
        return re.sub(rf"{_THIS_MACHINE}(:|%3A){self._real_port}(?!\d)", rf"localhost\g<1>{self._app_port}", value)

    def note(self, exchange: Exchange) -> Fault | None:
        """Log a request, and return the fault that it meets."""
        exchange.reads = exchange.reads or self.only_reads(exchange)
        if fault := next((fault for fault in self.faults if fault.matches(exchange)), None):
            exchange.held, exchange.injected = fault.effect == "hold", fault.effect != "hold"
            with self._counting:
                fault.hits += 1
        self.log.append(exchange)
        return fault

    def clear_faults(self) -> None:
        for fault in self.faults:
            fault.released.set()
        self.faults = []

    def close(self) -> None:
        self.clear_faults()
        super().close()

    def _answer(self, request: Request) -> None:
        is_direct, is_tunnel = request.target.startswith("/"), request.method == "CONNECT"
        authority = request.target if is_tunnel else urlsplit(request.target).netloc
        if not (port := self._app_port if is_direct else self.port_of(authority)):
            return _reply_empty(request, 403)
        if is_tunnel:
            return request.tunnel(self._connect(port))
        path = request.target.removeprefix(f"http://{authority}")
        # A CORS preflight is the browser's own request, so it is neither logged nor failed.
        exchange = described(request.method, path, _kind(request), request.body[:_READ_BYTES].decode(errors="replace"))
        if not request.header("Access-Control-Request-Method") and self._inject_fault(request, exchange):
            return None
        # Held requests were sent apart. Arriving together, they would pass a server's own check for duplicates.
        in_turn = self._releasing if exchange.held and exchange.writes else nullcontext()
        with in_turn, closing(http.client.HTTPConnection("app")) as app, suppress(http.client.HTTPException):
            app.sock = self._connect(port)
            _forward(request, app, exchange, self._as_shown)
        return None

    def _inject_fault(self, request: Request, exchange: Exchange) -> bool:
        """True if a fault took the app's place. A dropped request gets no reply at all."""
        if (fault := self.note(exchange)) is None:
            return False
        if fault.effect == "hold":
            with self._counting:
                self.held += 1
            fault.released.wait(fault.seconds)
            with self._counting:
                self.held -= 1
            return False
        if fault.effect == "status":
            exchange.status = fault.status
            # A library such as Turbo would show the server's own error page, which we cannot give it.
            exchange.kind = "page" if _ASKS_FOR_A_PAGE.match(request.header("Accept")) else exchange.kind
            _reply_empty(request, fault.status)
        return True


def _kind(request: Request) -> Literal["page", "data", "asset"]:
    # A request that a service worker passes on has no Sec-Fetch-Dest of its own, so the file's name decides.
    if urlsplit(request.target).path.endswith(_ASSETS):
        return "asset"
    destination = request.header("Sec-Fetch-Dest", "empty")
    return "page" if destination in ("document", "iframe") else "data" if destination == "empty" else "asset"


def _forward(
    request: Request, app: http.client.HTTPConnection, exchange: Exchange, as_shown: Callable[[str, str], str]
) -> None:
    try:
        app.putrequest(request.method, exchange.path, skip_host=True, skip_accept_encoding=True)
        for name, value in request.headers:
            if name.lower() not in {*_HOP_BY_HOP, "accept-encoding"}:
                app.putheader(name, value)
        if request.header("Transfer-Encoding"):
            app.putheader("Content-Length", str(len(request.body)))
        app.endheaders(request.body)
        response = app.getresponse()
    except (OSError, http.client.HTTPException):
        exchange.status, exchange.reply = 502, "The app closed the connection."
        _reply_empty(request, 502)
        return
    exchange.status = response.status
    is_attached = response.getheader("Content-Disposition", "").startswith("attachment")
    exchange.is_file = exchange.kind == "page" and (is_attached or "csv" in response.getheader("Content-Type", ""))
    headers = ((name, as_shown(name, " ".join(value.splitlines()))) for name, value in response.getheaders())
    request.start_reply(response.status, (each for each in headers if each[0].lower() not in _HOP_BY_HOP))
    with response:
        while chunk := response.read1(CHUNK_BYTES):
            if exchange.failed and not exchange.reply:
                exchange.reply = chunk[:300].decode(errors="replace")
            request.send(chunk)
    request.finish_reply()


def _reply_empty(request: Request, status: int) -> None:
    """With no body, so that any error text on the page is the app's own.

    Without the CORS headers, a page would take a failed API on another port for a failed network.
    """
    origin = request.header("Origin")
    cors = [("Access-Control-Allow-Origin", origin), ("Access-Control-Allow-Credentials", "true")]
    request.reply(status, cors if origin else [])
