"""The gateway between a plain HTTP client and a loopback provider."""

import gzip
import json
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from http.client import HTTPConnection

import httpx
import pytest

from pytest_pxbench.errors import OverBudget
from pytest_pxbench.providers.gateway.faults import MAX_BROKEN_REPLIES
from pytest_pxbench.providers.gateway.server import MAX_REQUEST_BYTES, Gateway
from pytest_pxbench.providers.prices import model_facts
from pytest_pxbench.providers.registry import PROVIDERS
from pytest_pxbench.providers.retries import AGENT_TRIES
from pytest_pxbench.records.run_folder import RunFolder
from pytest_pxbench.records.transcript import Author
from pytest_pxbench.scenario.settings import Network
from tests.support.coder import FailsInTheStream
from tests.support.processes import wait_until
from tests.support.providers import KEYS, Fails, Tokens

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

CLAUDE, GPT, GEMINI = (provider.default_model for provider in PROVIDERS.values())
HELLO = [{"role": "user", "content": "Hello"}]
BASH = {"name": "bash"}
CALLS = {
    "messages": ("/v1/messages", {"model": CLAUDE, "messages": HELLO, "tools": [BASH]}),
    "responses": ("/v1/responses", {"model": GPT, "input": HELLO, "tools": [{"type": "function", **BASH}]}),
    "chat": (
        "/v1/chat/completions",
        {"model": "gpt-5.4", "messages": HELLO, "tools": [{"type": "function", "function": BASH}]},
    ),
    "gemini": (
        f"/v1beta/models/{GEMINI}:generateContent",
        {"contents": [{"role": "user", "parts": [{"text": "Hello"}]}], "tools": [{"functionDeclarations": [BASH]}]},
    ),
}


@pytest.fixture
def gateway(coder, tmp_path, monkeypatch):
    for name, value in coder.env.items():
        monkeypatch.setenv(name, value)
    coder.commands = ["ls"]
    with Gateway(RunFolder(tmp_path), None, Network()) as running:
        yield running


@pytest.fixture
def agent(gateway):
    headers = {"x-api-key": gateway.token, "anthropic-beta": "some-beta"}
    with httpx.Client(base_url=f"http://127.0.0.1:{gateway.port}", headers=headers, timeout=60) as client:
        yield client


def call(agent, name="messages", **more):
    path, body = CALLS[name]
    if name == "gemini" and more.pop("stream", False):
        path = path.replace("generateContent", "streamGenerateContent?alt=sse")
    return agent.post(path, content=json.dumps(body | more, indent=3))


@pytest.mark.parametrize("stream", [False, True])
@pytest.mark.parametrize("name", CALLS)
def test_a_call_goes_through_unchanged_and_is_metered(gateway, agent, coder, name, stream):
    reply = call(agent, name, stream=stream)
    (heard,) = coder.requests
    assert (reply.status_code, heard.raw, heard.headers["anthropic-beta"]) == (200, reply.request.content, "some-beta")
    assert gateway.token not in str(heard.headers)
    effort, tokens = gateway.meter.effort(), Tokens()
    prices = model_facts(effort.models[0])
    dollars = tokens.fresh * prices["input_cost_per_token"] + tokens.output * prices["output_cost_per_token"]
    assert effort.usage == gateway.folder.agent_ledger.total()
    assert effort.usage.dollars == pytest.approx(dollars + tokens.cached * prices["cache_read_input_token_cost"])
    user, model = gateway.meter.transcript("s", Author(name="a", version="1")).steps
    assert (user.message, model.tool_calls[0].arguments) == ("Hello", {"command": "TURN=1; ls"})
    assert (gateway.halt, gateway.faults.broken_reply) == (None, "")


def test_events_arrive_while_the_provider_is_still_sending(agent, coder):
    arrived = threading.Event()
    in_time = []
    coder.between_events = lambda: in_time.append(arrived.wait(20))
    with agent.stream("POST", "/v1/messages", json=CALLS["messages"][1] | {"stream": True}) as reply:
        for _ in reply.iter_lines():
            arrived.set()
    assert set(in_time) == {True}


@pytest.mark.parametrize(
    ("name", "tool"),
    [
        ("messages", {"type": "web_search_20250305", "name": "web_search"}),
        ("responses", {"type": "web_search"}),
        ("responses", {"type": "shell", "environment": {"type": "container_auto"}}),
        ("gemini", {"googleSearch": {}}),
    ],
)
def test_a_providers_own_tools_are_withheld_unless_the_scenario_allows_them(gateway, agent, coder, name, tool):
    local = CALLS[name][1]["tools"]
    call(agent, name, tools=[*local, tool])
    gateway.network = Network(web_search=True)
    call(agent, name, tools=[*local, tool])
    assert [heard.body["tools"] for heard in coder.requests] == [local, [*local, tool]]
    assert len(gateway.meter.effort().withheld) == 1


def test_tools_are_withheld_from_an_entry_of_the_input_too(agent, coder):
    call(agent, "responses", input=[{"type": "additional_tools", "tools": [{"type": "web_search"}]}, *HELLO])
    assert coder.requests[0].body["input"][0]["tools"] == []


def test_only_model_calls_with_the_token_are_forwarded(gateway, agent, coder):
    picture = [{"role": "user", "content": [{"type": "image", "source": {"type": "url", "url": f"{coder.url}/a.png"}}]}]
    replies = [
        agent.get("/v1/models"),
        agent.post("/v1/files", json={}),
        agent.post("/v1/messages/batches", json={}),
        agent.post("/v1/messages", json=CALLS["messages"][1], headers={"x-api-key": "another"}),
        agent.post("/v1/messages", content="[" * 100_000),
        call(agent, messages=picture),
    ]
    assert ([reply.status_code for reply in replies], coder.requests) == ([404, 404, 404, 401, 400, 400], [])
    assert gateway.halt is None


def test_a_rate_limit_is_waited_out_with_the_clock_stopped(gateway, agent, coder):
    coder.faults = [Fails(429, headers={"Retry-After": "0.3"}), Fails(529)]
    assert call(agent).status_code == 200
    effort = gateway.meter.effort()
    assert (effort.retries, effort.usage.turns, effort.waiting_seconds >= 0.3, gateway.halt) == (2, 1, True, None)


@pytest.mark.parametrize(
    ("faults", "cause"),
    [
        ([Fails(401, f"Incorrect key {KEYS['anthropic']}")], "Check ANTHROPIC_API_KEY"),
        ([Fails(400, "Your credit balance is too low")], "credit"),
        ([Fails(400, "You have reached your specified API usage limits.")], "spending limit"),
        ([Fails(400, "You have reached your specified workspace API usage limits.")], "spending limit"),
        ([Fails(400, "Billing hard limit has been reached: billing_hard_limit_reached")], "spending limit"),
        ([Fails(400, "This organization has been disabled.")], "Check ANTHROPIC_API_KEY"),
        ([Fails(429, headers={"Retry-After": "86400"})], "HTTP 429"),
    ],
)
def test_a_providers_failure_ends_the_attempt(gateway, agent, coder, faults, cause):
    coder.faults = list(faults)
    reply = call(agent)
    assert cause in str(gateway.halt)
    assert (call(agent).status_code, len(coder.requests)) == (400, 1)
    assert KEYS["anthropic"] not in f"{gateway.halt} {reply.text}"


def test_an_outage_ends_the_attempt_once_the_agents_own_retry_has_failed_too(gateway, agent, coder):
    coder.faults = [Fails(503)] * AGENT_TRIES
    assert ([call(agent).status_code, call(agent).status_code], gateway.halt) == ([503, 200], None)
    coder.faults = [Fails(503)] * AGENT_TRIES * 2
    call(agent)
    call(agent)
    assert "HTTP 503" in str(gateway.halt)


def test_the_agents_own_bad_request_is_its_own_affair(gateway, agent, coder):
    coder.faults = [Fails(400, f"prompt is too long for {KEYS['anthropic']}")]
    reply = call(agent)
    assert (reply.status_code, gateway.halt) == (400, None)
    assert "prompt is too long for [redacted" in reply.text


def test_a_stream_that_breaks_off_is_a_fault_until_a_call_succeeds(gateway, agent, coder):
    coder.faults = ["cut"]
    call(agent, stream=True)
    assert "broke off" in gateway.faults.broken_reply
    call(agent, stream=True)
    assert (gateway.faults.broken_reply, gateway.meter.effort().usage.input_tokens) == ("", 2 * Tokens().input)


@pytest.mark.slow
def test_the_time_of_a_try_that_fails_is_not_the_agents(gateway, agent, coder):
    coder.faults = ["stall", "cut"]
    coder.between_events = lambda: time.sleep(2)
    call(agent, stream=True)
    assert gateway.meter.waited >= 3  # The stall, the shortest backoff and the stream.


def test_replies_that_keep_breaking_off_end_the_attempt(gateway, agent, coder):
    coder.faults = ["cut"] * MAX_BROKEN_REPLIES
    assert {call(agent, stream=True).status_code for _ in range(MAX_BROKEN_REPLIES)} == {200}
    assert "broke off" in str(gateway.halt)


@pytest.mark.parametrize("goes_on", [False, True])
def test_a_call_that_the_agent_gave_up_on_is_an_outage_unless_a_later_one_works(gateway, agent, coder, goes_on):
    coder.faults = [Fails(429, headers={"Retry-After": "200"})]
    with ThreadPoolExecutor() as pool:
        abandoned = pool.submit(call, agent)
        wait_until(lambda: gateway.meter.effort().retries)
        if goes_on:
            call(agent)
        gateway.__exit__()
        assert abandoned.result().status_code == 503
    assert ("HTTP 429" in str(gateway.faults.outage), gateway.faults.outage is None) == (not goes_on, goes_on)


def test_a_reply_that_breaks_off_as_the_gateway_closes_still_counts(gateway, agent, coder):
    coder.faults, closing = ["cut"], threading.Event()
    coder.between_events = lambda: closing.wait(20) and time.sleep(0.2)
    with agent.stream("POST", "/v1/messages", json=CALLS["messages"][1] | {"stream": True}) as reply:
        next(reply.iter_lines())
    closing.set()
    gateway.__exit__()
    assert "broke off" in gateway.faults.broken_reply


def hang_up_during_an_outage(gateway, agent, coder):
    retries, coder.faults = gateway.meter.effort().retries, [Fails(429, headers={"Retry-After": "0.5"})]
    body = json.dumps(CALLS["messages"][1])
    with closing(HTTPConnection("127.0.0.1", gateway.port)) as connection:
        connection.request("POST", "/v1/messages", body, {"x-api-key": gateway.token})
        wait_until(lambda: gateway.meter.effort().retries > retries)


def test_a_call_is_not_tried_again_once_the_agent_has_hung_up(gateway, agent, coder):
    hang_up_during_an_outage(gateway, agent, coder)
    time.sleep(1)  # There is nothing to wait for: the gateway should send nothing.
    assert (len(coder.requests), "HTTP 429" in str(gateway.faults.outage)) == (1, True)
    assert (call(agent).status_code, gateway.faults.outage) == (200, None)


def test_an_agent_that_keeps_hanging_up_during_an_outage_is_stopped(gateway, agent, coder):
    for _ in range(MAX_BROKEN_REPLIES):
        hang_up_during_an_outage(gateway, agent, coder)
    wait_until(lambda: "HTTP 429" in str(gateway.halt))


@pytest.mark.parametrize(
    ("name", "code"),
    [
        ("responses", "rate_limit_exceeded"),
        ("chat", "rate_limit_exceeded"),
        ("messages", "overloaded_error"),
        ("gemini", ""),
    ],
)
def test_a_rate_limit_inside_a_stream_is_waited_out_too(gateway, agent, coder, name, code):
    coder.faults = [FailsInTheStream(code, "Rate limit reached. Please try again in 200ms.")]
    reply, effort = call(agent, name, stream=True), gateway.meter.effort()
    assert "Rate limit" not in reply.text
    assert (effort.retries, effort.usage.turns, effort.waiting_seconds >= 0.7) == (1, 1, True)


@pytest.mark.parametrize("after", [0, 1])
def test_no_credit_inside_a_stream_ends_the_attempt(gateway, agent, coder, after):
    coder.faults = [FailsInTheStream("insufficient_quota", "You exceeded your current quota.", after)]
    call(agent, "responses", stream=True)
    assert ("insufficient_quota" in str(gateway.halt), len(coder.requests)) == (True, 1)


def test_a_full_context_inside_a_stream_is_the_agents_own_affair(gateway, agent, coder):
    coder.faults = [FailsInTheStream("context_length_exceeded")]
    assert "context_length_exceeded" in call(agent, "responses", stream=True).text
    assert (gateway.halt, gateway.faults.broken_reply, "context_length" in gateway.faults.refusal) == (None, "", True)


@pytest.mark.parametrize(("name", "lasting"), [("messages", 0), ("messages", 1500), ("responses", 0)])
def test_tokens_written_to_the_cache_have_their_own_price(gateway, agent, coder, name, lasting):
    coder.tokens = Tokens(fresh=0, cached=0, output=1, written=2000, lasting=lasting)
    call(agent, name, stream=True)
    effort = gateway.meter.effort()
    prices = model_facts(effort.models[0])
    bill = (2000 - lasting) * prices["cache_creation_input_token_cost"] + prices["output_cost_per_token"]
    bill += lasting * prices.get("cache_creation_input_token_cost_above_1hr", 0)
    assert effort.usage.dollars == pytest.approx(bill)


@pytest.mark.parametrize("encoding", ["gzip", "zstd"])
def test_a_compressed_request_is_checked_and_sent_on_plain(gateway, agent, coder, encoding):
    path, body = CALLS["responses"]
    compress = gzip.compress if encoding == "gzip" else zstd.compress
    searching = json.dumps(body | {"tools": [*body["tools"], {"type": "web_search"}]}).encode()
    contents = compress(searching), searching, compress(b" " * (MAX_REQUEST_BYTES + 1))
    replies = [agent.post(path, content=content, headers={"content-encoding": encoding}) for content in contents]
    (heard,) = coder.requests
    assert [reply.status_code for reply in replies] == [200, 400, 413]
    assert (heard.body, heard.headers["content-encoding"]) == (body, None)


def test_the_workspace_is_the_users_choice_and_not_the_agents(agent, coder, monkeypatch):
    agent.headers["anthropic-workspace-id"] = "the-agents"
    call(agent)
    monkeypatch.setenv("ANTHROPIC_WORKSPACE_ID", "wrkspc_1")
    call(agent)
    assert [heard.headers["anthropic-workspace-id"] for heard in coder.requests] == [None, "wrkspc_1"]


def test_the_budget_stops_the_next_call(gateway, agent, coder):
    gateway.budget = 0.0001
    assert [call(agent).status_code, call(agent).status_code, len(coder.requests)] == [200, 400, 1]
    assert isinstance(gateway.halt, OverBudget)


def test_the_proxy_reaches_the_named_hosts_alone(gateway, coder, providers):
    gateway.network = Network(allow=[f"127.0.0.1:{coder.server_port}"])
    with httpx.Client(proxy=gateway.proxy_variables["HTTP_PROXY"]) as client:
        assert [client.get(server.url).status_code for server in (coder, providers)] == [501, 403]
        with pytest.raises(httpx.ProxyError, match="403"):
            client.get(providers.url.replace("http", "https"))
        with pytest.raises(httpx.ConnectError, match="SSL"):  # The tunnel opened, to a server that has no TLS.
            client.get(coder.url.replace("http", "https"))
    assert gateway.meter.effort().withheld == (f"127.0.0.1:{providers.server_port}",)
