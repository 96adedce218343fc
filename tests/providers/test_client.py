import threading
import time
from types import SimpleNamespace

import pytest

from pytest_pxbench.errors import NotMeasured
from pytest_pxbench.judging.call_limits import CallLimits
from pytest_pxbench.judging.tool_schemas import schemas
from pytest_pxbench.providers import client, retries
from pytest_pxbench.providers.prices import model_facts
from pytest_pxbench.providers.registry import PROVIDERS
from pytest_pxbench.records.cases import Usage
from pytest_pxbench.records.run_folder import RunFolder
from tests.support.processes import wait_until
from tests.support.protocols import Says
from tests.support.providers import Fails

DEFAULTS = [f"{name}/{provider.default_model}" for name, provider in PROVIDERS.items()]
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
