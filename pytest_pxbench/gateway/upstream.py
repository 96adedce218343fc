"""Sending a call on to its provider, and waiting out the provider's limits and faults."""

import random
import re
import ssl
import threading
from collections.abc import Mapping
from contextlib import closing
from functools import cache

import httpx

from pytest_pxbench.errors import NotMeasured
from pytest_pxbench.gateway.meter import Meter
from pytest_pxbench.providers import Provider, retry_after
from pytest_pxbench.text import clip, redact

TRIES = 8
LONGEST_WAIT = 300
_NO_CREDIT = re.compile("insufficient_quota|credit balance|API_KEY_INVALID|API key not valid", re.IGNORECASE)


class ProviderFailed(NotMeasured):
    """A key, a quota or an outage: nothing that the agent did."""


@cache
def _trusted() -> ssl.SSLContext:
    """Reading the certificates takes longer than all the rest of a gateway's start."""
    return httpx.create_ssl_context()


class Upstream:
    def __init__(self, meter: Meter) -> None:
        self._meter = meter
        self._client = httpx.Client(timeout=httpx.Timeout(900, connect=30), verify=_trusted())
        self._closed = threading.Event()

    def send(
        self, provider: Provider, path: str, headers: Mapping[str, str], body: bytes
    ) -> tuple[httpx.Response, int]:
        """The reply, still to be read unless it is an error, and how many retries it took."""
        headers = {**headers, provider.key_header: provider.key_prefix + provider.key}
        request = self._client.build_request("POST", provider.base + path, headers=headers, content=body)
        for retries in range(TRIES):
            wait = None
            try:
                reply = self._client.send(request, stream=True)
                if reply.is_success:
                    return reply, retries
                with closing(reply):
                    reply.read()
            except httpx.HTTPError as error:
                cause = f"{provider.name} cannot be reached: {type(error).__name__}: {error}"
            else:
                status, wait = reply.status_code, retry_after(reply.headers)
                cause = f"{provider.name} answers HTTP {status}: {clip(redact(' '.join(reply.text.split())), 300)}"
                if status in (401, 402, 403) or reply.is_redirect or _NO_CREDIT.search(reply.text):
                    raise ProviderFailed(f"{cause}\nCheck {provider.key_variables[0]}, its credit and the base URL.")
                if status not in (408, 409, 429) and status < 500:
                    return reply, retries
            if retries + 1 == TRIES or (wait or 0) > LONGEST_WAIT:
                break
            with self._meter.retrying():
                if self._closed.wait(min(2**retries, 60) * random.uniform(0.5, 1) if wait is None else wait):
                    break
        raise ProviderFailed(f"{cause}\nResume the run once the provider has recovered.")

    def close(self) -> None:
        self._closed.set()
        self._client.close()
