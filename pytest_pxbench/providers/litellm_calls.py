"""What litellm leaves out of its results: a provider's own reply, and its own error."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any

import httpx

from pytest_pxbench.providers.messages import Json
from pytest_pxbench.providers.prices import litellm

_TAKE_A_HANDLER = ("anthropic/", "gemini/", "vertex_ai/claude", "vertex_ai/gemini", "openai/responses/")


class RawReplies:
    def __init__(self, timeout: float) -> None:
        self._timeout = timeout
        self.latest: Json = {}
        """Empty if the latest call failed, or went to a provider that cannot be watched."""
        self._handler: Any = None

    def watching(self, model: str) -> dict[str, object]:
        """The arguments for one call."""
        self.latest = {}
        if not model.startswith(_TAKE_A_HANDLER):
            return {}
        if self._handler is None:
            self._handler = litellm().HTTPHandler(timeout=self._timeout)
            self._handler.client.event_hooks["response"].append(self._keep)
        return {"client": self._handler}

    def _keep(self, response: httpx.Response) -> None:
        response.read()
        with suppress(ValueError, TypeError):
            self.latest = dict(response.json()) if response.is_success else {}


def fault_of(error: Exception) -> tuple[int, str, Mapping[str, str]]:
    """Its status, text and headers. litellm's message lacks the code that tells no credit from a rate limit."""
    response = getattr(error, "response", None)
    headers = getattr(error, "litellm_response_headers", None) or getattr(response, "headers", {})
    return getattr(error, "status_code", 500), f"{error} {getattr(error, 'body', None) or ''}".strip(), headers
