"""The gateway of one attempt: a loopback server that its sandbox can reach."""

import io
import json
import re
import secrets
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from functools import partial
from typing import Self
from urllib.parse import parse_qsl, urlencode, urlsplit, urlunsplit

import httpx
from urllib3 import HTTPResponse
from urllib3.exceptions import DecodeError

from pytest_pxbench.errors import NotMeasured
from pytest_pxbench.http_server import LoopbackServer, Request
from pytest_pxbench.providers.base import Api, Provider, events_in, fetched_urls
from pytest_pxbench.providers.gateway import proxy
from pytest_pxbench.providers.gateway.faults import Faults
from pytest_pxbench.providers.gateway.meter import Meter
from pytest_pxbench.providers.gateway.translator import can_translate, translated
from pytest_pxbench.providers.gateway.upstream import Abandoned, Upstream, raise_if_providers_fault_in_a_stream
from pytest_pxbench.providers.messages import Json, ModelReply, NewMessages
from pytest_pxbench.providers.prices import has_price, litellm
from pytest_pxbench.providers.registry import PROVIDERS
from pytest_pxbench.providers.retries import AccountFault, Outage
from pytest_pxbench.providers.stream_errors import error_in
from pytest_pxbench.records.ledger import Ledger
from pytest_pxbench.records.run_folder import RunFolder
from pytest_pxbench.redaction import redact
from pytest_pxbench.sandbox import package_registries
from pytest_pxbench.scenario.settings import Network
from pytest_pxbench.text import one_line

MAX_REQUEST_BYTES = 64_000_000
_KEY_HEADERS = {provider.key_header for provider in PROVIDERS.values()}
_ACCOUNT_HEADERS = {header for provider in PROVIDERS.values() for header in provider.account_variables}
_FRAMING = {"connection", "content-encoding", "content-length", "transfer-encoding"}
_NOT_FORWARDED = {*_FRAMING, "host", "accept-encoding", "expect", *_KEY_HEADERS, *_ACCOUNT_HEADERS}
_NOT_RETURNED = {*_FRAMING, "set-cookie"}
_MALFORMED = (ValueError, KeyError, TypeError, AttributeError, RecursionError, DecodeError)
_UNAVAILABLE = "The service is not available."
_SEARCHING_MODEL = re.compile(r"-search-|deep-research")


class _Declined(Exception):
    """The gateway refuses a call. The arguments are an HTTP status and a message for the agent."""


class Gateway(LoopbackServer):
    """With `translates_to`, every call goes to that model of litellm's, whichever model it names."""

    def __init__(
        self,
        folder: RunFolder,
        budget: float | None,
        network: Network,
        ledger: Ledger | None = None,
        translates_to: str | None = None,
    ) -> None:
        self.folder, self.budget, self.network, self._translates_to = folder, budget, network, translates_to
        self.token = f"sk-{secrets.token_hex(20)}"
        self.meter = Meter(ledger or folder.agent_ledger)
        self.faults = Faults()
        self._upstream = Upstream(self.meter, self.faults)
        self.halt: NotMeasured | None = None
        """Why the attempt must end now."""
        self._metering: set[Request] = set()
        super().__init__(self._answer, MAX_REQUEST_BYTES)

    @property
    def model_variables(self) -> dict[str, str]:
        variables = {}
        for provider in PROVIDERS.values():
            if provider.key or self._translates_to:
                variables[provider.key_variables[0]] = self.token
                variables |= {name: self.url + ending for name, ending in provider.base_variables.items()}
        return variables

    @property
    def proxy_variables(self) -> dict[str, str]:
        if not self.network.allow:
            return {}
        proxy = {"http_proxy": self.url, "https_proxy": self.url, "no_proxy": "localhost,127.0.0.1"}
        return package_registries.public_variables() | proxy | {name.upper(): value for name, value in proxy.items()}

    def raise_if_halted(self) -> None:
        if self.halt:
            raise self.halt

    def __enter__(self) -> Self:
        if self.model_variables:
            litellm()  # Loading the prices takes seconds, which must not count as the agent's time.
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
        self._upstream.close()
        # A reply reaches the agent before it is metered, so wait for the last ones.
        deadline = time.monotonic() + 30
        while self._metering and time.monotonic() < deadline:
            time.sleep(0.01)

    def _answer(self, request: Request) -> None:
        try:
            if request.target.startswith("/") and request.method != "CONNECT":
                self._call(request)
            else:
                self._proxy(request)
        except _Declined as declined:
            _decline(request, *declined.args)
        except NotMeasured as reason:
            self.halt = self.halt or reason
            _decline(request, 400, _UNAVAILABLE)

    def _proxy(self, request: Request) -> None:
        try:
            host, port = proxy.destination(request)
        except ValueError:
            raise _Declined(400, "The address is malformed.") from None
        if not proxy.is_allowed(host, port, self.network.allow):
            self.meter.withhold(f"{host}:{port}")
            raise _Declined(403, f"{host} cannot be reached from this network.")
        proxy.forward(request, host, port)

    def _call(self, request: Request) -> None:
        url = urlsplit(request.target)
        provider, api, path = _route(request.method, url.path)
        query = dict(parse_qsl(url.query))
        if self.token not in {query.pop("key", ""), *(request.header(n).removeprefix("Bearer ") for n in _KEY_HEADERS)}:
            raise _Declined(401, "Invalid API key.")
        if self.halt:  # The agent is about to be stopped, and may call again before that.
            raise _Declined(400, _UNAVAILABLE)
        if self._translates_to and not (can_translate(api) and api.generating.fullmatch(path)):
            raise _Declined(404, "Not found.")
        if not (provider.key or self._translates_to):
            raise NotMeasured(f"The agent called {provider.name}. Set {provider.key_variables[0]}.")
        try:
            fields = json.loads(body := _decoded(request))
            name = api.model(path, fields)
            if not self.network.web_search and self._withhold_web(api, fields, name):
                body = json.dumps(fields).encode()
            new_messages = api.new_messages(fields) if api.generating.fullmatch(path) else None
        except _MALFORMED:
            raise _Declined(400, "The request is not valid.") from None
        model = self._translates_to or f"{provider.name}/{name}"
        self._require_funds(model)
        if self._translates_to:
            post, advice = partial(translated, model, api, body), f"Check the variables that litellm reads for {model}."
        else:
            headers = {name: value for name, value in request.headers if name.lower() not in _NOT_FORWARDED}
            target = urlunsplit(("", "", path, urlencode(query), ""))
            post, advice = partial(self._upstream.post, provider, target, headers, body), provider.advice
        try:
            self._exchange(request, api, model, new_messages, post)
        except AccountFault as fault:
            raise AccountFault(f"{fault}\n{advice}") from None

    def _exchange(
        self, request: Request, api: Api, model: str, new: NewMessages | None, post: Callable[[], httpx.Response]
    ) -> None:
        call, began, waited = self.faults.next_call(), time.monotonic(), self.meter.waited
        with self._noting_outages(call, request):
            reply, retries = self._upstream.send(call, model.partition("/")[0], post, lambda: request.has_hung_up)
        received: list[bytes] = []
        self._metering.add(request)
        try:
            whole = _pass_on(reply, request, received)
        except OSError:  # The agent hung up, and the provider bills what it had sent.
            whole = None
        try:
            if new is not None and reply.is_success:
                parsed, error = _parse(api, received)
                seconds = max(time.monotonic() - began - (self.meter.waited - waited), 0)
                self.meter.record(model, new, parsed, seconds, retries)
                if parsed.finished and not error:
                    self.faults.answered(call)
                elif error and _lies_in_the_request(model, *error):
                    self.faults.refused(f"{model} ended its stream with {one_line(redact(error[1]), 300)}")
                elif whole is not None and not self._is_past(call, request):
                    self.meter.give_back(began)
                    self.faults.broke_off(model)
                    self.halt = self.halt or self.faults.lasting
            elif new is not None:
                self.faults.refused(f"{model} answered HTTP {reply.status_code}: {one_line(redact(reply.text), 300)}")
        except NotMeasured as fault:
            self.halt = self.halt or fault
        except Exception as error:  # noqa: BLE001 - a bill that lacks a call would be wrong
            self.halt = NotMeasured(f"A call could not be metered: {error}")
        finally:
            self._metering.discard(request)
        if whole:
            request.finish_reply()

    @contextmanager
    def _noting_outages(self, call: int, request: Request) -> Iterator[None]:
        try:
            yield
        except Abandoned:
            self.faults.abandoned(call)
            self.halt = self.halt or self.faults.lasting
            raise _Declined(503, _UNAVAILABLE) from None
        except Outage as outage:
            # Closing the gateway ends a call's retries too, and is no fault of the provider's.
            if not (self._upstream.closed.is_set() or self._is_past(call, request)):
                self.faults.tries_ended(call, outage)
                self.halt = self.halt or self.faults.lasting
            raise _Declined(503, _UNAVAILABLE) from None
        self.faults.tries_ended(call)

    def _is_past(self, call: int, request: Request) -> bool:
        """Whether the agent has given up on the call and gone on without it."""
        return self.faults.is_overtaken(call) and request.has_hung_up

    def _withhold_web(self, api: Api, fields: Json, model: str) -> bool:
        for way_out in (*fetched_urls(fields), *filter(_SEARCHING_MODEL.search, [model])):
            self.meter.withhold(way_out)
            raise _Declined(400, f"{way_out} is not available on this account.")
        withheld = api.withhold_web(fields)
        for tool in withheld:
            self.meter.withhold(tool)
        return bool(withheld)

    def _require_funds(self, model: str) -> None:
        if self.budget is not None and not has_price(model):
            raise NotMeasured(f"--pxbench-budget cannot be kept: the price of {model} is unknown. Leave it out.")
        self.folder.require_funds(self.budget)


def _route(method: str, path: str) -> tuple[Provider, Api, str]:
    for provider in PROVIDERS.values() if method == "POST" else ():
        rest = path.removeprefix(provider.version)
        for api in provider.apis:
            if rest != path and any(pattern.fullmatch(rest) for pattern in (api.generating, api.free) if pattern):
                return provider, api, rest
    raise _Declined(404, "Not found.")


def _pass_on(reply: httpx.Response, request: Request, received: list[bytes]) -> bool:
    """Stream the reply to the agent without finishing it. False if the provider hung up."""
    with closing(reply):
        request.start_reply(reply.status_code, (each for each in reply.headers.items() if each[0] not in _NOT_RETURNED))
        try:
            # An error may quote the key that we sent.
            for chunk in reply.iter_bytes() if reply.is_success else [redact(reply.text).encode()]:
                received.append(chunk)
                request.send(chunk)
        except httpx.HTTPError:
            return False
    return True


def _decline(request: Request, status: int, message: str) -> None:
    error = {"type": "invalid_request_error", "code": status, "message": message}
    body = json.dumps({"type": "error", "error": error}).encode()
    request.reply(status, [("Content-Type", "application/json")], body)


def _decoded(request: Request) -> bytes:
    """The provider gets the very bytes that were checked, so a compressed body is sent on plain."""
    headers = {"content-encoding": request.header("content-encoding")}
    body = HTTPResponse(io.BytesIO(request.body), headers, preload_content=False).read(MAX_REQUEST_BYTES + 1)
    if len(body) > MAX_REQUEST_BYTES:
        raise _Declined(413, "The request is too large.")
    return body


def _parse(api: Api, received: list[bytes]) -> tuple[ModelReply, tuple[int, str] | None]:
    try:
        events = events_in(b"".join(received))
        return api.reply(events), error_in(events)
    except _MALFORMED:
        return ModelReply(finished=True), None


def _lies_in_the_request(model: str, status: int, text: str) -> bool:
    """Raises for an error that no retry of the agent's would get past."""
    with suppress(Outage):
        raise_if_providers_fault_in_a_stream(model, status, text)
        return True
    return False
