"""The gateway as an HTTP proxy, for the hosts that a scenario names."""

import contextlib
import socket
from collections.abc import Collection
from http.server import BaseHTTPRequestHandler
from urllib.parse import urlsplit

from pytest_pxbench.sandbox.supervisor import in_background

_WEB_PORTS = (80, 443)
_CHUNK = 65536


def destination(method: str, target: str) -> tuple[str, int]:
    url = urlsplit(f"//{target}" if method == "CONNECT" else target)
    return url.hostname or "", url.port or (443 if method == "CONNECT" else 80)


def is_allowed(host: str, port: int, allowed: Collection[str]) -> bool:
    return f"{host}:{port}" in allowed or (host in allowed and port in _WEB_PORTS)


def carry(request: BaseHTTPRequestHandler, host: str, port: int) -> None:
    request.close_connection = True
    try:
        far = socket.create_connection((host, port), timeout=30)
    except OSError as error:
        request.send_error(502, explain=str(error))
        return
    with far:
        far.settimeout(None)
        if request.command == "CONNECT":
            request.wfile.write(b"HTTP/1.1 200 OK\r\n\r\n")
        else:
            url = urlsplit(request.path)
            lines = [f"{request.command} {url.path or '/'}{'?' * bool(url.query)}{url.query} HTTP/1.1"]
            ours = {"host": url.netloc, "connection": "close"}
            lines += [f"{name}: {value}" for name, value in request.headers.items() if name.lower() not in ours]
            lines += [f"{name}: {value}" for name, value in ours.items()]
            far.sendall("\r\n".join([*lines, "", ""]).encode("latin-1"))

        def upload() -> None:
            with contextlib.suppress(OSError, ValueError):
                while data := request.rfile.read1(_CHUNK):
                    far.sendall(data)
                far.shutdown(socket.SHUT_WR)

        uploading = in_background(upload)
        with contextlib.suppress(OSError):
            while data := far.recv(_CHUNK):
                request.wfile.write(data)
        with contextlib.suppress(OSError):
            request.connection.shutdown(socket.SHUT_RDWR)
        uploading.join()
