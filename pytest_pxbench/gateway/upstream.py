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
from pytest_pxbench.redaction import redact
from pytest_pxbench.text import clip

TRIES = 8
LONGEST_WAIT = 300
_ACCOUNT_FAULT = re.compile(
    r"insufficient_quota|credit balance|API_KEY_INVALID|API key (not valid|expired)|billing_(error|hard|not_active)"
    r"|(organization|account|workspace)\b[^.]{0,30}\b(disabled|deactivated|suspended|archived)",
    re.IGNORECASE,
)
# With a 429, the same words mean a rate limit, which passes.
_SPENDING_LIMIT = re.compile(r"(usage|spend|spending) (limit|cap)|FAILED_PRECONDITION|enable billing", re.IGNORECASE)


class ProviderFailed(NotMeasured):
    """A key, a quota or an outage: nothing that the agent did."""


class Outage(ProviderFailed):
    """Our retries ran out. The agent may still try again by itself."""


@cache
def _trusted() -> ssl.SSLContext:
    """Reading the certificates takes longer than all the rest of a gateway's start."""
    return httpx.create_ssl_context()


def _is_the_accounts(refusal: httpx.Response) -> bool:
    """Providers report some faults of an account with HTTP 400, as if the request were wrong."""
    if refusal.status_code in (401, 402, 403) or refusal.is_redirect or _ACCOUNT_FAULT.search(refusal.text):
        return True
    return refusal.status_code == 400 and bool(_SPENDING_LIMIT.search(refusal.text))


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
                if _is_the_accounts(reply):
                    variable = provider.key_variables[0]
                    raise ProviderFailed(f"{cause}\nCheck {variable}, its credit and spending limit, and the base URL.")
                if status not in (408, 409, 429) and status < 500:
                    return reply, retries
            if retries + 1 == TRIES or (wait or 0) > LONGEST_WAIT:
                break
            with self._meter.retrying():
                if self._closed.wait(min(2**retries, 60) * random.uniform(0.5, 1) if wait is None else wait):
                    break
        failure = ProviderFailed if (wait or 0) > LONGEST_WAIT else Outage
        raise failure(f"{cause}\nResume the run once the provider has recovered.")

    def close(self) -> None:
        self._closed.set()
        self._client.close()
