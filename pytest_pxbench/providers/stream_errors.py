"""Errors that a provider sends inside a stream that began with HTTP 200."""

import json
import re
from collections.abc import Iterable

from pytest_pxbench.providers.messages import Json

_STATUSES = (
    (re.compile("rate_limit|too_many_requests|slow_down|quota"), 429),
    (re.compile("authentication|permission"), 401),
    (re.compile("invalid|context_length|not_found|too_large|policy"), 400),
)
_OPENING = ("message_start", "ping", "response.created", "response.queued", "response.in_progress", "keepalive")


def error_in(events: Iterable[Json]) -> tuple[int, str] | None:
    """The first error's text, and the status that it would have had outside of a stream."""
    for event in events:
        error = (event.get("response") or event).get("error") or (event if event.get("type") == "error" else None)
        if isinstance(error, dict):
            code, kind = error.get("code"), f"{error.get('code')} {error.get('type')}"
            status = next((status for sign, status in _STATUSES if sign.search(kind)), 500)
            return code if isinstance(code, int) else status, json.dumps(error)
    return None


def is_only_an_opening(events: Iterable[Json]) -> bool:
    """Whether nothing has come yet that another try would not send again."""
    return all(event.get("type") in _OPENING for event in events)
