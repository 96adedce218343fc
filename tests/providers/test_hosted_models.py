"""Local and hosted models, by litellm's names: as judges, and behind the gateway."""

import httpx
import pytest

from pytest_pxbench.agents.registry import make_agent
from pytest_pxbench.errors import Refusal
from pytest_pxbench.judging.connection_check import try_judge
from pytest_pxbench.providers.base import events_in
from pytest_pxbench.providers.client import Client, ContextFull
from pytest_pxbench.providers.gateway.server import Gateway
from pytest_pxbench.providers.openai import Chat
from pytest_pxbench.records.run_folder import RunFolder
from pytest_pxbench.scenario.settings import Network
from tests.support import sdk_types
from tests.support.hosted import MODELS, SECRET, Hosted, keep_to_loopback
from tests.support.protocols import Says
from tests.support.providers import Fails, Tokens

pytestmark = pytest.mark.slow
SCHEMA = {"type": "object", "properties": {"command": {"type": "string"}}}
REQUEST = {
    "model": "any",
    "stream": True,
    "messages": [{"role": "system", "content": "Work."}, {"role": "user", "content": "Hello"}],
    "tools": [{"type": "function", "function": {"name": "bash", "description": "Runs it.", "parameters": SCHEMA}}],
}


@pytest.fixture
def hosted(monkeypatch):
    keep_to_loopback(monkeypatch)
    with Hosted() as server:
        for name, value in server.env.items():
            monkeypatch.setenv(name, value)
        yield server
    assert not server.violations


def through(gateway, **more):
    headers = {"authorization": f"Bearer {gateway.model_variables['OPENAI_API_KEY']}"}
    return httpx.post(f"{gateway.url}/v1/chat/completions", json=REQUEST | more, headers=headers, timeout=60)


@pytest.mark.parametrize("name", MODELS)
def test_a_judge_does_two_turns_with_a_call_and_a_picture(hosted, name):
    trial = try_judge(MODELS[name])
    assert (trial.calls_tools, trial.vision, trial.usage.turns) == (True, True, 2)
    assert (trial.usage.dollars is None) == (name in ("ollama", "vllm", "openrouter"))


@pytest.mark.parametrize("name", MODELS)
def test_an_agents_call_is_carried_there_retried_and_metered(hosted, tmp_path, name):
    answers = iter([Fails(429), Says([("bash", {"command": "ls"})])])
    hosted.script = lambda asked: next(answers)
    with Gateway(RunFolder(tmp_path), None, Network(), translates_to=MODELS[name]) as gateway:
        events = events_in(through(gateway).content)
    (call,), effort = Chat().reply(events).calls, gateway.meter.effort()
    assert (call.name, call.arguments, effort.models) == ("bash", '{"command": "ls"}', (MODELS[name],))
    assert (effort.retries, effort.usage.input_tokens) == (1, Tokens().input)
    for event in events:
        sdk_types.check("chat", "event", event, whole=False)


def test_a_request_that_ollama_cut_short_gets_no_answer(hosted):
    hosted.script = lambda asked: Says(text="Hi")
    with pytest.raises(ContextFull, match="OLLAMA_CONTEXT_LENGTH"):
        Client(MODELS["ollama"]).ask([{"role": "user", "content": "word " * (Tokens().input + 1)}], [])


def test_an_agent_cannot_send_the_key_elsewhere(hosted, providers, tmp_path):
    hosted.script = lambda asked: Fails(400, f"Wrong, with {SECRET}")
    with Gateway(RunFolder(tmp_path), None, Network(), translates_to=MODELS["vllm"]) as gateway:
        reply = through(gateway, api_base=f"{providers.url}/v1", base_url=f"{providers.url}/v1")
    assert (reply.status_code, len(hosted.requests), SECRET in reply.text) == (400, 1, False)


def test_which_agents_take_which_names(tmp_path, monkeypatch):
    assert make_agent("claude-code:bedrock/claude", {}, tmp_path).translated_model == "bedrock/claude"
    assert make_agent("opencode:openai/a-model", {}, tmp_path).translated_model is None
    with pytest.raises(Refusal, match="only the models of gemini"):
        make_agent("gemini-cli:ollama_chat/a-model", {}, tmp_path)
    monkeypatch.setenv("ANTHROPIC_BASE_URL", "http://127.0.0.1:1")
    assert make_agent("claude-code:bedrock/claude", {}, tmp_path).model == "anthropic/bedrock/claude"
