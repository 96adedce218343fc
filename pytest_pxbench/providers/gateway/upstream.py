"""Sending an agent's call on to its provider, with the agent's clock stopped during retries."""

import ssl
import threading
import time
from collections.abc import Mapping
from contextlib import closing
from functools import cache

import httpx

from pytest_pxbench.errors import NotMeasured
from pytest_pxbench.providers.base import Provider
from pytest_pxbench.providers.gateway.faults import Faults
from pytest_pxbench.providers.gateway.meter import Meter
from pytest_pxbench.providers.retries import AGENT_TRIES, AccountFault, Outage, raise_if_providers_fault, retrying
from pytest_pxbench.redaction import redact
from pytest_pxbench.text import one_line


@cache
def _tls_context() -> ssl.SSLContext:
    """Shared, because reading the certificates takes longer than the rest of a gateway's start."""
    return httpx.create_ssl_context()


class Upstream:
    def __init__(self, meter: Meter, faults: Faults) -> None:
        self._meter, self._faults = meter, faults
        self._client = httpx.Client(timeout=httpx.Timeout(900, connect=30), verify=_tls_context())
        self.closed = threading.Event()

    def send(
        self, call: int, provider: Provider, path: str, headers: Mapping[str, str], body: bytes
    ) -> tuple[httpx.Response, int]:
        """Returns the reply and the number of retries. A successful reply's body is still to be read."""
        headers = {**headers, provider.key_header: provider.key_prefix + provider.key}
        request = self._client.build_request("POST", provider.base + path, headers=headers, content=body)
        policy = retrying(AGENT_TRIES, self._sleep)
        try:
            return policy(self._try, call, provider, request), policy.statistics["attempt_number"] - 1
        except AccountFault as fault:
            advice = f"Check {provider.key_variables[0]}, its credit and spending limit, and the base URL."
            raise AccountFault(f"{fault}\n{advice}") from None
        except NotMeasured as fault:
            raise type(fault)(f"{fault}\nResume the run once the provider has recovered.") from None

    def _try(self, call: int, provider: Provider, request: httpx.Request) -> httpx.Response:
        began = time.monotonic()
        try:
            return self._ask(provider, request)
        except Outage as outage:
            if not self.closed.is_set():
                self._meter.give_back(began)
                self._faults.try_failed(call, outage)
            raise

    def _ask(self, provider: Provider, request: httpx.Request) -> httpx.Response:
        try:
            if (reply := self._client.send(request, stream=True)).is_success:
                return reply
            with closing(reply):
                reply.read()
        except httpx.HTTPError as error:
            raise Outage(f"{provider.name} cannot be reached: {type(error).__name__}: {error}") from None
        cause = f"{provider.name} answers HTTP {reply.status_code}: {one_line(redact(reply.text), 300)}"
        raise_if_providers_fault(reply.status_code, reply.text, reply.headers, cause)
        return reply

    def _sleep(self, seconds: float) -> None:
        with self._meter.retrying():
            if self.closed.wait(seconds):
                raise Outage("The attempt ended during a retry.")

    def close(self) -> None:
        self.closed.set()
        self._client.close()
