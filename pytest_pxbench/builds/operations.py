"""Telling apart the requests that share one address, as those of GraphQL, RPC and WebSockets do."""

import json
import re
from typing import Literal

from pytest_pxbench.records.effects import Exchange

_NAMES_THE_CALL = ("action", "cmd", "command", "event", "kind", "method", "op", "operation", "operationName", "type")
_GRAPHQL = re.compile(r"\s*(query|mutation|subscription)?\s*(\w*)[^{]*\{\s*(\w+)")
_SOCKET_IO_HEAD = re.compile(r"^\d+(/[^,]*,)?\d*(?=\[)")


def described(method: str, path: str, kind: Literal["page", "data", "asset"], body: str) -> Exchange:
    operation = _operation(body)
    reads = operation.startswith(("query ", "subscription "))
    return Exchange(method=method, path=path, kind=kind, operation=operation, reads=reads, body=body)


def _operation(body: str) -> str:
    try:
        message = json.loads(_SOCKET_IO_HEAD.sub("", body))
    except (ValueError, RecursionError):
        return ""
    if isinstance(message, list) and message:
        message = message[0]
        if isinstance(message, str):
            return message[:40]
    if not isinstance(message, dict):
        return ""
    for holder in (message, message.get("payload")):
        query = holder.get("query") if isinstance(holder, dict) else None
        if isinstance(query, str) and (head := _GRAPHQL.match(query[:2000])):
            return f"{head[1] or 'query'} {head[2] or head[3]}"
    return " ".join(message[name][:40] for name in _NAMES_THE_CALL if isinstance(message.get(name), str))
