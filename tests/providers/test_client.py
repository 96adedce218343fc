import io
import json
import re
import threading
import time
from types import SimpleNamespace

import pytest
from PIL import Image

from pytest_pxbench.errors import NotMeasured
from pytest_pxbench.judging.call_limits import CallLimits
from pytest_pxbench.judging.conversation import Conversation
from pytest_pxbench.judging.tool_schemas import schemas
from pytest_pxbench.providers import client, retries
from pytest_pxbench.providers.prices import model_facts
from pytest_pxbench.providers.registry import PROVIDERS
from pytest_pxbench.records.cases import Usage
from pytest_pxbench.records.run_folder import RunFolder
from tests.support.processes import wait_until
from tests.support.protocols import NOT_BOUND, Says
from tests.support.providers import Fails

DEFAULTS = [f"{name}/{provider.default_model}" for name, provider in PROVIDERS.items()]
CLAUDE, GPT, GEMINI = DEFAULTS
CALLS_AT_ONCE = CallLimits.calls_at_once

HELLO = [{"role": "user", "content": "Hello"}]


@pytest.fixture
def waits(providers, monkeypatch):
    for name, value in providers.env.items():
        monkeypatch.setenv(name, value)
    waited = []
    monkeypatch.setattr(retries, "time", SimpleNamespace(sleep=waited.append))
    return waited


@pytest.mark.parametrize("model", DEFAULTS)
def test_waits_as_long_as_retry_after_says(providers, waits, model):
    answers = iter([Fails(429, headers={"Retry-After": "17"}), Says(text="Hi")])
    providers.script = lambda asked: next(answers)
    assert client.Client(model).ask(HELLO, schemas()).message["content"] == "Hi"
    assert (waits, len(providers.requests)) == ([17], 2)


@pytest.mark.parametrize("model", DEFAULTS)
def test_a_timeout_is_tried_again_and_then_is_an_error(providers, waits, model):
    providers.script = lambda asked: time.sleep(1) or Says(text="Too late")
    with pytest.raises(NotMeasured, match=r"(?i)time"):
        client.Client(model, timeout=0.1).ask(HELLO, schemas())
    assert len(waits) == retries.JUDGE_TRIES - 1


@pytest.mark.parametrize("model", DEFAULTS)
def test_cached_tokens_are_billed_at_their_own_price(providers, waits, model):
    providers.script = lambda asked: Says(text="Hi")
    usage, price = client.Client(model).ask(HELLO, schemas()).usage, model_facts(model)
    bill = 1000 * price["input_cost_per_token"] + 4000 * price["cache_read_input_token_cost"]
    assert (usage.input_tokens, usage.cached_tokens, usage.output_tokens) == (5000, 4000, 100)
    assert usage.dollars == pytest.approx(bill + 100 * price["output_cost_per_token"])


def retry_info(delay, quota="GenerateRequestsPerMinutePerProjectPerModel"):
    details = [
        {"@type": "type.googleapis.com/google.rpc.QuotaFailure", "violations": [{"quotaId": quota}]},
        {"@type": "type.googleapis.com/google.rpc.RetryInfo", "retryDelay": delay},
    ]
    return Fails(429, "You exceeded your current quota.", {}, {"details": details})


def test_waits_as_long_as_geminis_body_says(providers, waits):
    answers = iter([retry_info("34s"), Says(text="Hi")])
    providers.script = lambda asked: next(answers)
    client.Client(GEMINI).ask(HELLO, schemas())
    assert 34 < waits[0] <= 35


@pytest.mark.parametrize("status", [429, 503, 529])
def test_retries_outlast_a_minutes_rate_limit(providers, waits, status):
    providers.script = lambda asked: Says(text="Hi") if sum(waits) > 60 else Fails(status, headers={})
    assert client.Client(CLAUDE).ask(HELLO, schemas()).message["content"] == "Hi"


@pytest.mark.parametrize(
    ("model", "fault"),
    [
        (GPT, Fails(429, "You exceeded your current quota.", more={"code": "insufficient_quota"})),
        (GEMINI, retry_info("12s", "GenerateRequestsPerDayPerProjectPerModel")),
        (CLAUDE, Fails(400, "This request must include the anthropic-workspace-id header.")),
    ],
)
def test_what_waiting_does_not_mend_is_not_tried_again(providers, waits, model, fault):
    providers.script = lambda asked: fault
    with pytest.raises(retries.AccountFault, match="its credit and spending limit"):
        client.Client(model).ask(HELLO, schemas())
    assert waits == []


def test_the_workspace_is_named(providers, waits, monkeypatch):
    monkeypatch.setenv("ANTHROPIC_WORKSPACE_ID", "wrkspc_1")
    providers.script = lambda asked: Says(text="Hi")
    client.Client(CLAUDE).ask(HELLO, schemas())
    assert providers.requests[0].headers["anthropic-workspace-id"] == "wrkspc_1"


@pytest.mark.parametrize(("model", "says"), [(GEMINI, Says([("search", "{")])), (GEMINI, Says()), (GPT, Says())])
def test_a_reply_with_nothing_to_use_is_paid_for_and_not_asked_for_again(providers, waits, model, says):
    providers.script = lambda asked: says
    reply = client.Client(model).ask(HELLO, schemas())
    assert (reply.usage.input_tokens, reply.usage.dollars > 0, len(providers.requests)) == (5000, True, 1)
    assert (reply.finish_reason == "malformed") == bool(says.calls)


@pytest.mark.parametrize("model", DEFAULTS)
def test_there_is_room_for_thinking(providers, waits, model):
    providers.script = lambda asked: Says(text="Hi")
    client.Client(model).ask(HELLO, schemas())
    assert re.search(r'"max_(output_)?tokens": 32000', json.dumps(providers.requests[0].body))


def test_a_recent_gpt_gets_its_tools_through_responses_at_any_address(providers, waits):
    providers.script = lambda asked: Says(text="Hi")
    for model in (GPT, "openai/gpt-5.4"):
        client.Client(model).ask(HELLO, schemas())
    assert ["input" in asked.body for asked in providers.requests] == [True, False]


def converse(providers, turns, before_the_last=lambda conversation: None):
    providers.script = lambda asked: Says([("screenshot", {}), ("read_page", {})], text="Looking.")
    conversation, claude = Conversation(CLAUDE, "Judge.", ["Long.", "Short."], "An item."), client.Client(CLAUDE)
    for turn in range(turns):
        if turn == turns - 1:
            before_the_last(conversation)
        reply = claude.ask(conversation.to_send(), schemas())
        conversation.add_reply(reply.history)
        conversation.add_results([(call["id"], "Seen. " * 50, jpeg()) for call in reply.message["tool_calls"]])
    return providers.requests[-1]


def jpeg():
    Image.new("RGB", (8, 8)).save(picture := io.BytesIO(), "jpeg")
    return picture.getvalue()


def test_claudes_thinking_goes_back_between_the_calls_where_it_stood(providers, waits):
    last = converse(providers, 3)
    kinds = [block["type"] for block in last.body["messages"][1]["content"]]
    assert (kinds, last.thoughts) == (["thinking", "text", "tool_use", "thinking", "tool_use"], 4)


@pytest.mark.parametrize("edit", [Conversation.make_room, Conversation.drop_images])
def test_no_signed_thinking_follows_an_edited_history(providers, waits, edit):
    last = converse(providers, 4, edit)
    assert (last.turn, last.thoughts, len(providers.requests)) == (3, 0, 4)


def test_thinking_that_a_proxy_has_spoiled_is_left_out(providers, waits):
    claude = client.Client(CLAUDE)
    providers.script = lambda asked: Fails(400, NOT_BOUND) if asked.thoughts else Says([("read_page", {})])
    reply = claude.ask(HELLO, schemas())
    result = {"role": "tool", "tool_call_id": reply.message["tool_calls"][0]["id"], "content": "Seen."}
    claude.ask([*HELLO, *reply.history, result], schemas())
    assert [asked.thoughts for asked in providers.requests] == [0, 1, 0]


def test_an_unknown_price_is_not_zero(tmp_path):
    ledger = RunFolder(tmp_path).ledger
    ledger.add(Usage(turns=1, dollars=2))
    ledger.add(Usage(turns=1, dollars=None))
    assert ledger.total() == Usage(turns=2, dollars=None)


def test_calls_to_one_provider_are_limited_across_purses(tmp_path):
    inside, release = [], threading.Event()

    def call(provider):
        with CallLimits(RunFolder(tmp_path), tmp_path, None).turn(provider):
            inside.append(provider)
            release.wait()

    threads = [threading.Thread(target=call, args=(name,)) for name in ["a"] * (CALLS_AT_ONCE + 3) + ["b"]]
    for thread in threads:
        thread.start()
    wait_until(lambda: "b" in inside and inside.count("a") >= CALLS_AT_ONCE)
    time.sleep(0.2)
    at_once = inside.count("a")
    release.set()
    for thread in threads:
        thread.join()
    assert (at_once, len(inside)) == (CALLS_AT_ONCE, len(threads))
