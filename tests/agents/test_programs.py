"""The makers' own programs, in a sandbox with no network, at a scripted model's bidding."""

import base64
import json

import pytest

from pytest_pxbench.agents.programs.registry import PROGRAMS
from tests.support.coder import Coder
from tests.support.project import FROM_FILES, ONE_SCRIPT, TAGS, Project
from tests.support.providers import KEYS, Tokens

pytestmark = pytest.mark.slow
COMMANDS = [
    "env; ls no-such-file",
    f"echo {base64.b64encode(TAGS.encode()).decode()} | base64 -d > feature.js; cat /proc/[0-9]*/cmdline",
]


def run_programs(project, coder, specs, *arguments, env=None):
    coder.commands = COMMANDS
    agents = [f"--pxbench-agent={spec}" for spec in specs]
    options = "--pxbench-judge=none", "--pxbench-timeout=300"
    outcome = project.with_scenario(ONE_SCRIPT).run(*agents, *options, *arguments, env=coder.env | (env or {}))
    assert outcome.status == 0, outcome.output
    return outcome


def check_attempt(outcome, label):
    (build,) = outcome.cell(label)["builds"]
    effort, transcript = (
        build["attempt"]["effort"],
        json.loads(outcome.build_file("transcript.json", label).read_text()),
    )
    assert (build["composite"], build["attempt"]["leaks"], effort["withheld"]) == (1, [], [])
    assert json.loads(outcome.build_file("frozen.json", label).read_text())["changed"] == ["feature.js"]
    usage, each = effort["usage"], Tokens()
    assert [usage[name] for name in ("turns", "input_tokens", "cached_tokens", "output_tokens")] == [
        3 * count for count in (1, each.input, each.cached, each.output)
    ]
    assert transcript["final_metrics"]["total_cost_usd"] == usage["dollars"] > 0
    assert any("rename and delete tags" in step["message"] for step in transcript["steps"] if step["source"] == "user")
    failing, editing = (step["observation"]["results"][0] for step in transcript["steps"] if step["observation"])
    assert "No such file" in failing["content"]
    assert not editing["extra"]["failed"]
    assert "rename and delete tags" not in editing["content"]
    return failing["extra"]["failed"]


@pytest.fixture(scope="module")
def all_five(tmp_path_factory):
    with Coder() as coder:
        yield run_programs(Project(tmp_path_factory.mktemp("programs")), coder, PROGRAMS), coder


@pytest.mark.parametrize("name", PROGRAMS)
def test_the_program_edits_the_host_and_is_metered(all_five, name):
    # opencode does not tell its model of a command's exit status.
    assert check_attempt(all_five[0], name) == (name != "opencode")


def test_the_bill_is_the_providers_and_no_key_is_stored(all_five):
    outcome, coder = all_five
    assert outcome.summary["agent_usage"]["input_tokens"] == coder.billed * Tokens().input
    stored = b"".join(path.read_bytes() for path in outcome.folder.rglob("*") if path.is_file())
    assert not [key for key in KEYS.values() if key.encode() in stored]
    assert "Leak check" in outcome.output


@pytest.mark.sweep
def test_the_programs_that_take_any_provider(project, coder):
    models = "openai/gpt-6.1-terra", "gemini/gemini-3.8-flash"
    outcome = run_programs(
        project, coder, [f"{name}:{model}" for name in ("opencode", "mini-swe-agent") for model in models]
    )
    for cell in outcome.summary["cells"]:
        check_attempt(outcome, cell["label"])


@pytest.mark.sweep
def test_the_programs_that_take_a_model_by_litellms_name(project, coder):
    specs = [f"{name}:hosted_vllm/a-local-model" for name, program in PROGRAMS.items() if program.translated_from]
    coder.commands = COMMANDS
    env = {"HOSTED_VLLM_API_BASE": f"{coder.url}/v1", "HOSTED_VLLM_API_KEY": KEYS["openai"]}
    outcome = project.with_scenario(ONE_SCRIPT).run(*(f"--pxbench-agent={spec}" for spec in specs), env=env)
    assert [cell["mean"] for cell in outcome.summary["cells"]] == [1] * 4, outcome.output
    assert outcome.summary["agent_usage"]["input_tokens"] == coder.billed * Tokens().input


@pytest.mark.sweep
def test_every_program_in_docker(project, coder, engine):
    outcome = run_programs(project, coder, PROGRAMS, "--pxbench-sandbox=docker", env=engine.env)
    for name in PROGRAMS:
        check_attempt(outcome, name)


@pytest.mark.sweep
@pytest.mark.parametrize(
    ("name", "recovers"), [("claude-code", True), ("opencode", True), ("codex", False), ("gemini-cli", False)]
)
def test_after_broken_replies_a_program_is_scored_only_if_it_recovers(project, coder, name, recovers):
    coder.commands, coder.faults = ["echo half > HALF", "true"], [None, *["cut"] * 10]
    outcome = project.with_task(FROM_FILES).run(f"--pxbench-agent={name}", "--pxbench-judge=none", env=coder.env)
    flags = [flag["kind"] for flag in outcome.cell()["builds"][0]["flags"]]
    assert (outcome.cell()["mean"], flags) == ((0.75, []) if recovers else (None, ["cut_short"])), outcome.output
