"""A threaded HTTP/1.1 server on loopback, for the gateway and the relay. h11 does the framing.

Both are proxies that must answer CONNECT and drop connections on purpose, which ASGI servers cannot.
"""

import socket
import ssl
import threading
from collections.abc import Callable, Iterable
from contextlib import suppress

import h11

Headers = Iterable[tuple[str, str]]
CHUNK_BYTES = 65536
_MAX_HEAD_BYTES = 1_000_000


class Request:
    """One request with its whole body, and the means to answer it. An unfinished reply drops the connection."""

    def __init__(self, client: socket.socket, http: h11.Connection, head: h11.Request, body: bytes) -> None:
        self._client, self._http, self.body = client, http, body
        self.method, self.target = head.method.decode(), head.target.decode()
        self.headers = [(name.decode(), value.decode("latin-1")) for name, value in head.headers.raw_items()]

    def header(self, name: str, default: str = "") -> str:
        return next((value for own, value in self.headers if own.lower() == name.lower()), default)

    @property
    def has_hung_up(self) -> bool:
        try:
            return not self._client.recv(1, socket.MSG_PEEK | socket.MSG_DONTWAIT)
        except OSError as error:
            return not isinstance(error, BlockingIOError)

    def start_reply(self, status: int, headers: Headers = ()) -> None:
        encoded = [(name.encode("latin-1"), value.encode("latin-1").strip()) for name, value in headers]
        _send(self._client, self._http, h11.Response(status_code=status, headers=encoded))

    def send(self, data: bytes) -> None:
        if data and self.method != "HEAD":
            _send(self._client, self._http, h11.Data(data))

    def finish_reply(self) -> None:
        _send(self._client, self._http, h11.EndOfMessage())

    def reply(self, status: int, headers: Headers = (), body: bytes = b"") -> None:
        self.start_reply(status, [*headers, ("Content-Length", str(len(body)))])
        self.send(body)
        self.finish_reply()

    def secured(self, context: ssl.SSLContext) -> socket.socket:
        """Accept a CONNECT, and be its far end."""
        self.start_reply(200)
        return context.wrap_socket(self._client, server_side=True)

    def tunnel(self, far: socket.socket) -> None:
        """Accept a CONNECT, and carry bytes both ways until the far end closes."""
        self.start_reply(200)
        with far:
            far.sendall(self._http.trailing_data[0])
            threading.Thread(target=_pipe, args=(self._client, far), daemon=True).start()
            _pipe(far, self._client)


class LoopbackServer:
    def __init__(self, handle: Callable[[Request], None], max_body_bytes: int) -> None:
        self._handle, self._max_body_bytes = handle, max_body_bytes
        self._listener = socket.create_server(("127.0.0.1", 0), backlog=128)
        self.port: int = self._listener.getsockname()[1]
        self.url = f"http://127.0.0.1:{self.port}"
        threading.Thread(target=self._accept, daemon=True).start()

    def close(self) -> None:
        with suppress(OSError):
            self._listener.shutdown(socket.SHUT_RDWR)
        self._listener.close()

    def _accept(self) -> None:
        with suppress(OSError):
            while True:
                threading.Thread(target=self._serve, args=self._listener.accept()[:1], daemon=True).start()

    def _serve(self, client: socket.socket) -> None:
        http = h11.Connection(h11.SERVER, _MAX_HEAD_BYTES)
        # Clients hang up at any time, and h11 refuses to go on after an unfinished reply.
        with client, suppress(OSError, h11.LocalProtocolError):
            client.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            try:
                while isinstance(head := _receive(client, http), h11.Request):
                    self._handle(Request(client, http, head, self._read_body(client, http)))
                    http.start_next_cycle()
            except h11.RemoteProtocolError as error:
                headers = [("Connection", "close"), ("Content-Length", "0")]
                _send(client, http, h11.Response(status_code=error.error_status_hint, headers=headers))

    def _read_body(self, client: socket.socket, http: h11.Connection) -> bytes:
        if http.they_are_waiting_for_100_continue:
            _send(client, http, h11.InformationalResponse(status_code=100, headers=[]))
        body = bytearray()
        while isinstance(event := _receive(client, http), h11.Data):
            body += event.data
            if len(body) > self._max_body_bytes:
                raise h11.RemoteProtocolError("The body is too large.", 413)
        return bytes(body)


def _receive(client: socket.socket, http: h11.Connection) -> object:
    while (event := http.next_event()) is h11.NEED_DATA:
        http.receive_data(client.recv(CHUNK_BYTES))
    return event


def _send(client: socket.socket, http: h11.Connection, event: h11.Event) -> None:
    client.sendall(http.send(event) or b"")


def _pipe(source: socket.socket, sink: socket.socket) -> None:
    with suppress(OSError):
        while data := source.recv(CHUNK_BYTES):
            sink.sendall(data)
    with suppress(OSError):
        sink.shutdown(socket.SHUT_WR)
