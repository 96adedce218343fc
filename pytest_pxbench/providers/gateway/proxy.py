"""The gateway as an HTTP proxy, for the hosts that a scenario's `network.allow` names."""

import socket
from collections.abc import Collection
from contextlib import closing
from urllib.parse import urlsplit

import httpx

from pytest_pxbench.http_server import Request

_WEB_PORTS = (80, 443)
_HOP_BY_HOP = ("host", "connection", "proxy-connection", "keep-alive", "transfer-encoding")


def destination(request: Request) -> tuple[str, int]:
    is_tunnel = request.method == "CONNECT"
    url = urlsplit(f"//{request.target}" if is_tunnel else request.target)
    return url.hostname or "", url.port or (443 if is_tunnel else 80)


def is_allowed(host: str, port: int, allowed: Collection[str]) -> bool:
    return f"{host}:{port}" in allowed or (host in allowed and port in _WEB_PORTS)


def forward(request: Request, host: str, port: int) -> None:
    try:
        if request.method == "CONNECT":
            far = socket.create_connection((host, port), timeout=30)
            far.settimeout(None)
            request.tunnel(far)
        else:
            _forward_plain(request, host, port)
    except (OSError, httpx.HTTPError, httpx.InvalidURL) as error:
        request.reply(502, body=str(error).encode())


def _forward_plain(request: Request, host: str, port: int) -> None:
    # The address is rebuilt from the host that was checked, in case two parsers read it differently.
    url = httpx.URL(request.target).copy_with(scheme="http", host=host, port=port)
    headers = httpx.Headers([each for each in request.headers if each[0].lower() not in _HOP_BY_HOP], "latin-1")
    sent = httpx.Request(request.method, url, headers=headers, content=request.body or None)
    with httpx.HTTPTransport() as transport, closing(transport.handle_request(sent)) as reply:
        request.start_reply(reply.status_code, (h for h in reply.headers.multi_items() if h[0] not in _HOP_BY_HOP))
        for chunk in reply.iter_raw():
            request.send(chunk)
        request.finish_reply()
