"""Sending an agent's call on to its provider, with the agent's clock stopped during retries."""

import ssl
import threading
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import closing
from functools import cache, partial

import httpx

from pytest_pxbench.errors import NotMeasured
from pytest_pxbench.providers.base import Provider, events_in
from pytest_pxbench.providers.gateway.faults import Faults
from pytest_pxbench.providers.gateway.meter import Meter
from pytest_pxbench.providers.retries import AGENT_TRIES, AccountFault, Outage, raise_if_providers_fault, retrying
from pytest_pxbench.providers.stream_errors import error_in, is_only_an_opening
from pytest_pxbench.redaction import redact
from pytest_pxbench.text import one_line

_POLL_SECONDS = 0.1


class Abandoned(Exception):
    """The agent hung up between two tries."""


@cache
def _tls_context() -> ssl.SSLContext:
    """Shared, because reading the certificates takes longer than the rest of a gateway's start."""
    return httpx.create_ssl_context()


class Upstream:
    def __init__(self, meter: Meter, faults: Faults) -> None:
        self._meter, self._faults = meter, faults
        self._client = httpx.Client(timeout=httpx.Timeout(900, connect=30), verify=_tls_context())
        self.closed = threading.Event()

    def post(self, provider: Provider, path: str, headers: Mapping[str, str], body: bytes) -> httpx.Response:
        headers = {**headers, **provider.account_headers, provider.key_header: provider.key_prefix + provider.key}
        request = self._client.build_request("POST", provider.base + path, headers=headers, content=body)
        return self._client.send(request, stream=True)

    def send(
        self, call: int, name: str, post: Callable[[], httpx.Response], has_hung_up: Callable[[], bool]
    ) -> tuple[httpx.Response, int]:
        """Returns the reply and the number of retries. A successful reply's body is still to be read."""
        policy = retrying(AGENT_TRIES, partial(self._sleep, has_hung_up))
        try:
            return policy(self._try, call, name, post), policy.statistics["attempt_number"] - 1
        except AccountFault:
            raise
        except NotMeasured as fault:
            raise type(fault)(f"{fault}\nResume the run once the provider has recovered.") from None

    def _try(self, call: int, name: str, post: Callable[[], httpx.Response]) -> httpx.Response:
        began = time.monotonic()
        try:
            return _ask(name, post)
        except Outage as outage:
            if not self.closed.is_set():
                self._meter.give_back(began)
                self._faults.try_failed(call, outage)
            raise

    def _sleep(self, has_hung_up: Callable[[], bool], seconds: float) -> None:
        end = time.monotonic() + seconds
        with self._meter.retrying():
            while not has_hung_up():
                if self.closed.wait(min(max(end - time.monotonic(), 0), _POLL_SECONDS)):
                    raise Outage("The attempt ended during a retry.")
                if time.monotonic() >= end:
                    return
        raise Abandoned

    def close(self) -> None:
        self.closed.set()
        self._client.close()


def _ask(name: str, post: Callable[[], httpx.Response]) -> httpx.Response:
    try:
        if (reply := post()).is_success:
            return _once_it_has_begun(name, reply)
        with closing(reply):
            reply.read()
    except httpx.HTTPError as error:
        raise Outage(f"{name} cannot be reached: {type(error).__name__}: {error}") from None
    cause = f"{name} answers HTTP {reply.status_code}: {one_line(redact(reply.text), 300)}"
    raise_if_providers_fault(reply.status_code, reply.text, reply.headers, cause)
    return reply


def raise_if_providers_fault_in_a_stream(name: str, status: int, text: str) -> None:
    raise_if_providers_fault(status, text, {}, f"{name} ends its stream with {one_line(redact(text), 300)}")


def _once_it_has_begun(name: str, reply: httpx.Response) -> httpx.Response:
    """Hold a stream's opening back. An error right after it can then be tried again without the agent's knowing."""
    if "event-stream" not in reply.headers.get("content-type", ""):
        return reply
    opening, rest = b"", reply.iter_bytes()
    try:
        while is_only_an_opening(events_in(opening)) and (chunk := next(rest, None)) is not None:
            opening += chunk
        events = events_in(opening)
        if error := error_in([event for event in events if not is_only_an_opening([event])][:1]):
            raise_if_providers_fault_in_a_stream(name, *error)
    except BaseException:
        reply.close()
        raise
    headers = [each for each in reply.headers.multi_items() if each[0] != "content-encoding"]
    return httpx.Response(reply.status_code, headers=headers, stream=_Resumed(opening, rest, reply))


class _Resumed(httpx.SyncByteStream):
    def __init__(self, opening: bytes, rest: Iterator[bytes], reply: httpx.Response) -> None:
        self._opening, self._rest, self._reply = opening, rest, reply

    def __iter__(self) -> Iterator[bytes]:
        yield self._opening
        yield from self._rest

    def close(self) -> None:
        self._reply.close()
