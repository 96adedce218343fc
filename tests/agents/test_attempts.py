"""Attempts of the user's own agents: definitions, the gateway's verdicts, and added packages."""

import json
from functools import partial
from http.server import SimpleHTTPRequestHandler

import pytest

from pytest_pxbench.agents.registry import make_agent
from pytest_pxbench.errors import Refusal
from tests.support.project import FROM_FILES
from tests.support.providers import KEYS, Fails, Providers

CALLER = """
import json, os, urllib.request
body = {"model": "claude-sonnet-5-5", "messages": [{"role": "user", "content": "Hi"}]}
headers = {"x-api-key": os.environ["ANTHROPIC_API_KEY"]}
url = os.environ["ANTHROPIC_BASE_URL"] + "/v1/messages"
urllib.request.urlopen(urllib.request.Request(url, json.dumps(body).encode(), headers))
"""
NO_JUDGE = "--pxbench-judge=none"


@pytest.fixture
def caller(project):
    return f"python3 '{project.with_scenario(FROM_FILES).write('call.py', CALLER)}'"


@pytest.mark.slow
def test_waiting_on_a_rate_limit_does_not_use_up_the_agents_time(project, coder, caller):
    coder.faults = [Fails(429, headers={"Retry-After": "9"})]
    outcome = project.run(f"--pxbench-agent=cmd:{caller} && touch DONE", "--pxbench-timeout=8", NO_JUDGE, env=coder.env)
    attempt = outcome.cell()["builds"][0]["attempt"]
    assert (attempt["stopped_by"], attempt["effort"]["retries"]) == (None, 1), outcome.output
    assert outcome.items()["half"]["cases"][0]["found"] == "changed DONE"


@pytest.mark.slow
def test_a_refused_key_is_no_epoch_and_a_spent_budget_freezes_the_work(project, coder, caller):
    agent = f"--pxbench-agent=cmd:touch HALF; while true; do {caller}; done"
    wrong = coder.env | {"ANTHROPIC_API_KEY": "a-key-that-was-revoked"}
    outcome = project.run(agent, "--pxbench-budget=0.01", NO_JUDGE, env=wrong)
    assert (outcome.status, outcome.cell()["mean"], len(coder.requests)) == (3, None, 1), outcome.output
    assert "Check ANTHROPIC_API_KEY" in outcome.output

    resumed = project.run(f"--pxbench-resume={outcome.folder}", env=coder.env)
    assert (resumed.status, resumed.cell()["builds"][0]["flags"][0]["kind"]) == (0, "limit"), resumed.output
    assert 0.01 <= resumed.summary["agent_usage"]["dollars"] < 0.02


@pytest.mark.slow
def test_an_agent_that_pyproject_defines(project):
    project.with_scenario(FROM_FILES)
    project.write("guide.md", "guide\n")
    project.write("skills/a/SKILL.md", "skill\n")
    project.write(
        "pyproject.toml",
        """
        [tool.pxbench.agents.Mine]
        setup = "echo tool > made"
        command = 'cat "$TOOLS/made" AGENTS.md ~/.skills/a/SKILL.md > OUT; echo $MODEL $TONE >> OUT'
        env = { TONE = "calm" }
        files = { "AGENTS.md" = "guide.md", "~/.skills" = "skills" }

        [tool.pxbench.agents.careless]
        command = "touch RAN"
        env = { BACKUP = "KEY" }
        """.replace("KEY", KEYS["openai"]),
    )
    agents = "--pxbench-agent=mine:large", "--pxbench-agent=careless"
    outcome = project.run(*agents, NO_JUDGE, env={"OPENAI_API_KEY": KEYS["openai"]})
    assert outcome.build_file("changes.patch").read_text().endswith("@@\n+tool\n+guide\n+skill\n+large calm\n")
    assert outcome.items("mine-large")["half"]["cases"][0]["found"] == "changed OUT"
    assert (outcome.cell("careless")["mean"], "it could read a key" in outcome.output) == (None, True)


@pytest.mark.slow
def test_an_added_package_is_installed_from_an_allowed_registry_or_the_case_says_why_not(project, tmp_path):
    project.write("registry/left-pad", "padded")
    with Providers(handler=partial(SimpleHTTPRequestHandler, directory=project.path / "registry")) as registry:
        # Loopback is exempt from the proxy, and this registry is on ours.
        download = f"import urllib.request as u; u.urlretrieve('{registry.url}/left-pad', 'got')"
        fetch = f'no_proxy= NO_PROXY= python3 -c "{download}"'
        setup = f"test ! -e requirements.txt || {fetch}"
        commands = f"setup = {json.dumps(setup)}\nbuild = 'test ! -e requirements.txt || grep padded got'\n"
        project.with_scenario(
            '''
            @item(Category.RESILIENCE)
            def test_scorers(shell, case):
                """The scorers arrive."""
                status, output = shell("cat got /opt/scorers/word", scorers="checks")
                case.file(score=status == 0, found=output)
            ''',
            extra=commands,
        )
        project.write("scenarios/tags/checks/word", " and checked")
        agent = "--pxbench-agent=cmd:test ! -e /opt/scorers && echo left-pad > requirements.txt"
        closed = project.run(agent)
        assert closed.losses() == {"scorers": 0}, closed.output
        assert "unless network.allow names a registry" in closed.items()["scorers"]["cases"][0]["found"]
        with (project.scenario / "scenario.toml").open("a") as settings:
            settings.write(f"[network]\nallow = '127.0.0.1:{registry.server_port}'\n")
        assert project.run(agent).items()["scorers"]["cases"][0]["found"] == "padded and checked"


@pytest.mark.parametrize(
    ("spec", "table", "message"),
    [
        ("claude", "", "Did you mean 'claude-code'"),
        ("codex:anthropic/claude-sonnet-5-5", "", "codex cannot run"),
        ("opencode:no-such-model", "", "Write PROVIDER/MODEL"),
        ("x", "base = 'codx'", "Did you mean 'codex'"),
        ("x", "model = 'm'", "either a `command` or a `base`"),
        ("x", "comand = 'a'", "Did you mean 'command'"),
        ("x", "base = 'codex'\nversion = '1; ls'", "Write it like '2.1.0'"),
        ("x", "command = 'a'\nfiles = { '../up' = 'pytest.ini' }", "leaves the workspace"),
        ("x", "command = 'a'\nfiles = { 'a' = 'missing.md' }", "does not exist"),
    ],
)
def test_a_faulty_definition_is_refused(project, spec, table, message):
    project.write("pyproject.toml", f"[tool.pxbench.agents.x]\n{table}")
    with pytest.raises(Refusal, match=message):
        make_agent(spec, {}, project.path)


def test_the_version_and_model_can_be_changed(project, monkeypatch):
    project.write("pyproject.toml", "[tool.pxbench.agents.opencode]\nversion = '1.2.3'\nmodel = 'google/gemini-x'")
    agent = make_agent("OpenCode", {}, project.path)
    assert (agent.version, agent.model) == ("1.2.3", "gemini/gemini-x")
    monkeypatch.setenv("GEMINI_API_KEY", KEYS["gemini"])
    with pytest.raises(Refusal, match="the price of gemini/gemini-x is unknown"):
        agent.check(budget=5)
