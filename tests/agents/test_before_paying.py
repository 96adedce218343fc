"""What is proved before a long run: that a program starts, that it edits a file, and that a judge calls tools."""

import subprocess
from dataclasses import replace

import pytest

from pytest_pxbench.agents import installed
from pytest_pxbench.agents.programs.base import from_npm
from pytest_pxbench.agents.programs.registry import PROGRAMS
from pytest_pxbench.agents.registry import make_agent
from pytest_pxbench.errors import Refusal
from pytest_pxbench.sandbox.bubblewrap import Bubblewrap
from tests.support.judges import judged
from tests.support.protocols import Says

pytestmark = pytest.mark.slow
MINE = '[tool.pxbench.agents.mine]\ncommand = "{}"\nmodel = "anthropic/claude-sonnet-5-5"\n'


def program(monkeypatch, tmp_path, **changes):
    monkeypatch.setattr(installed.paths, "mounted_cache", lambda name: tmp_path / name)
    monkeypatch.setitem(PROGRAMS, "codex", replace(PROGRAMS["codex"], **changes))
    return make_agent("codex", {}, tmp_path)


def test_a_stub_that_does_not_start_is_not_kept(monkeypatch, tmp_path):
    agent = program(monkeypatch, tmp_path, install="mkdir -p node_modules/.bin && touch node_modules/.bin/codex")
    with pytest.raises(Refusal, match="does not start"):
        agent.install(Bubblewrap(), None)
    assert not agent.is_installed(Bubblewrap(), None)


def test_a_command_that_a_program_needs_is_looked_for_in_its_sandbox(monkeypatch, tmp_path):
    make_agent("opencode", {}, tmp_path).require_commands(Bubblewrap(), None)
    agent = program(monkeypatch, tmp_path, needs={"no-such-command": "its-package"})
    with pytest.raises(Refusal, match="Install the package its-package on this machine"):
        agent.require_commands(Bubblewrap(), None)


@pytest.mark.sweep
def test_install_scripts_run_under_npm_12(tmp_path):
    subprocess.run(["npm", "install", "--prefix", tmp_path, "npm@12", "node@24"], check=True)
    (tools := tmp_path / "tools").mkdir()
    claude = PROGRAMS["claude-code"]
    install = from_npm("@anthropic-ai/claude-code").replace("{version}", claude.version)
    script = f'PATH="{tmp_path}/node_modules/.bin:$PATH"; npm --version | grep ^12 && {install}'
    subprocess.run(script, shell=True, cwd=tools, check=True)
    assert (tools / "node_modules/.bin/claude").stat().st_size > 1_000_000


def test_doctor_tries_each_judge_and_names_the_one_that_fails(project, providers):
    passes = providers.check
    providers.check = lambda asked: Says(text="No.") if asked.provider == "gemini" else passes(asked)
    printed = project.command("doctor", "--live", "--json", env=providers.env)
    judges = [check for check in printed.json if check["name"].startswith("judge")]
    assert (printed.status, [check["works"] for check in judges]) == (1, [True, True, False]), printed.output
    assert judges[0]["detail"].startswith("It called a tool, and took a picture. (2 calls, $0.0")


def test_doctor_has_each_agent_edit_a_file(project, coder):
    coder.commands = ["sed -i s/before/after/ note.txt"]
    project.write("pyproject.toml", MINE.format("echo Nothing to do"))
    agents = "--agent=codex", "--agent=mine"
    printed = project.command("doctor", "--live", "--judge=none", *agents, env=coder.env)
    assert "yes agent codex         It edited a file. (2 calls, $0.0" in printed.output
    assert "no  agent mine          It did not edit the file. Nothing to do" in printed.output
    assert printed.status == 1


def test_a_judge_that_calls_no_tool_is_refused_before_an_agent_is_paid_for(project, providers):
    project.with_scenario(judged("works")).write("pyproject.toml", MINE.format("touch RAN"))
    providers.check = lambda asked: Says(text="No.")
    outcome = project.run("--pxbench-agent=mine", "--pxbench-judge=claude-sonnet-5-5", env=providers.env)
    assert (outcome.status, outcome.folder.exists()) == (4, False), outcome.output
    for words in ("called no tool", "Estimate for 1 attempt: about $", "Estimate of the time: roughly"):
        assert words in outcome.output
