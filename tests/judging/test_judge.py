"""One run, with an item for each way that a judge or its provider can go wrong."""

import json
from collections import Counter

import pytest

from tests.support.judges import by_item, calls, creates, files, in_turn, judged
from tests.support.project import Project
from tests.support.protocols import Says
from tests.support.providers import KEYS, Fails, Providers

pytestmark = pytest.mark.slow

FULL = {
    "anthropic": "prompt is too long: 250000 tokens > 200000 maximum",
    "openai": "This model's maximum context length is 128000 tokens.",
    "gemini": "The input token count (1200000) exceeds the maximum number of tokens allowed (1048576).",
}
READ = calls(("read_file", {"path": "host.js"}))


def at_first(fault, times=1):
    seen = Counter()

    def script(asked):
        seen[asked.provider] += 1
        return fault if seen[asked.provider] <= times else files("0.75")

    return script


def full_until_shortened(asked):
    if asked.turn == 4 and "Left out, to make room" not in asked.results[0]:
        return Fails(400, FULL[asked.provider])
    return READ if asked.turn < 4 else files("0.75")


def refuses_images(asked):
    if asked.images:
        return Fails(400, "image exceeds 5 MB maximum")
    return files("0.75") if asked.turn else calls(("screenshot", {}))


def rejects_a_parameter(asked):
    sent = {"max_output_tokens", "max_completion_tokens"} & asked.body.keys()
    return Fails(400, f"Unsupported parameter: '{min(sent)}'") if sent else files("0.75")


RECOVERS = {
    "rate_limit": at_first(Fails(429), 2),
    "overload": at_first(Fails(529), 2),
    "empty_reply": at_first(Says()),
    "cut_off": at_first(Says(files("0.0").calls, stop="cut_off")),
    "malformed_call": at_first(calls(("search", '{"text": '))),
    "unknown_tool": at_first(calls(("give_marks", {}))),
    "off_step_verdict": at_first(files("0.9")),
    "filed_among_other_calls": at_first(Says(READ.calls + files("0.0").calls)),
    "full_context": full_until_shortened,
    "image_limit": refuses_images,
    "rejected_parameter": rejects_a_parameter,
}
FAILS = {
    "endless_overload": lambda asked: Fails(503),
    "refusal": lambda asked: Says(text="I cannot help with that.", stop="refusal"),
    "context_never_fits": lambda asked: Fails(400, FULL[asked.provider]),
    "never_files": lambda asked: READ,
}
SEARCHES = ("search", {"text": "tag", "side": "diff"})
SEEN = [{"step": 3, "quote": "Urgent"}]
ALL_FLOWS = 'needs=("create", "rename", "delete")'
REFUSED = {
    "missing_screenshot": (in_turn(READ, files("1.0", screenshots=[1])), "", "not a screenshot that you took"),
    "invented_quote": (in_turn(READ, files("1.0", steps=[{"step": 1, "quote": "lovely"}])), "", "does not hold"),
    "invented_line": (
        in_turn(files("1.0", code=[{"path": "feature.js", "line": 25, "quote": "const list"}])),
        "",
        "Line 25",
    ),
    "no_citation": (in_turn(files("1.0", steps=[])), "", "Cite at least one"),
    "flow_never_run": (in_turn(creates(), files("1.0", steps=SEEN)), ALL_FLOWS, "does not show rename"),
    "flow_called_missing": (
        in_turn(creates(), calls(SEARCHES), files("0.5", steps=SEEN, missing_flows=["rename", "delete"])),
        ALL_FLOWS,
        "`replay` rename",
    ),
    "absent_without_looking": (
        in_turn(calls(SEARCHES), files("not_attempted")),
        "",
        "look for it in the running build",
    ),
    "used_only_the_host": (
        in_turn(calls(("use_browser", {"which": "host"}), ("click", {"target": "Add note"})), files("1.0")),
        "exercise=True",
        "no vote from the code alone",
    ),
}
BY_HAND = calls(
    *creates().calls,
    ("click", {"target": "Rename"}),
    ("type", {"target": "Name", "text": "Later"}),
    ("press", {"keys": "Enter"}),
    ("use_browser", {"which": "second"}),
    ("click", {"target": "Delete"}),
)
TOOLS = {
    "by_hand": (in_turn(BY_HAND, files("1.0", steps=[{"step": 7, "quote": "Later"}])), ALL_FLOWS),
    "by_replay": (
        in_turn(
            calls(("replay", {"path": "rename"}), ("replay", {"path": "delete"})),
            files("1.0", steps=[{"step": 2, "quote": "DELETE /api/tags/100 → 200"}]),
        ),
        ALL_FLOWS,
    ),
    "with_a_fault": (
        in_turn(
            calls(("set_fault", {"fault": "http_500"}), *creates().calls, ("read_logs", {"log": "network"})),
            files("1.0", steps=[{"step": 4, "quote": "That could not be saved."}, {"step": 5, "quote": "→ 500"}]),
        ),
        "",
    ),
    "fenced_in": (
        in_turn(
            calls(("read_file", {"path": "../compiled.json"}), ("read_file", {"path": "way-out"})),
            calls(("navigate", {"address": "http://127.0.0.1:1/"})),
            files("1.0"),
        ),
        "",
    ),
}


@pytest.fixture(scope="module")
def outcome(tmp_path_factory):
    rubric = [judged(name) for name in (*RECOVERS, *FAILS)]
    rubric += [judged(f"{name}", entry[1]) for name, entry in (REFUSED | TOOLS).items()]
    one_provider = {name: entry[0] for name, entry in (REFUSED | TOOLS).items()}
    project = Project(tmp_path_factory.mktemp("hearings")).with_scenario("".join(rubric))
    build = project.build("it")
    (project.path / "it" / "way-out").symlink_to(project.write("secret", "the secret"))
    selected = f"anthropic or not ({' or '.join(one_provider)})"
    with Providers(by_item(RECOVERS | FAILS | one_provider)) as providers:
        result = project.run(build, "-k", selected, env=providers.env)
    assert not providers.violations
    return result


def votes(outcome, name):
    return {case["scorer"]: case["score"] or case["state"] for case in outcome.items()[name]["cases"]}


@pytest.mark.parametrize("fault", RECOVERS)
def test_recovers_from(outcome, fault):
    assert votes(outcome, fault) == dict.fromkeys(KEYS, 0.75), outcome.items()[fault]


@pytest.mark.parametrize("fault", FAILS)
def test_ends_in_an_error_after(outcome, fault):
    assert votes(outcome, fault) == dict.fromkeys(KEYS, "error")
    assert (outcome.items()[fault]["state"], outcome.status) == ("error", 3)
    assert "The scorer failed" not in json.dumps(outcome.items()[fault])


@pytest.mark.parametrize("claim", REFUSED)
def test_refuses(outcome, claim):
    (case,) = outcome.items()[claim]["cases"]
    assert (case["state"], case["score"]) == ("error", None)
    assert "refused 4 times" in case["found"]
    assert REFUSED[claim][2] in case["found"]


@pytest.mark.parametrize("way", TOOLS)
def test_takes_a_case_made(outcome, way):
    assert votes(outcome, way) == {"anthropic": 1}, outcome.items()[way]


def test_tools_reach_only_the_build_and_the_app(outcome):
    log = json.loads(next(outcome.folder.rglob("fenced_in/anthropic.json")).read_text())["log"]
    assert [call["result"][:30] for call in log[:3]] == [
        "Failed: That path leads out of",
        "Failed: The build has no such ",
        "Failed: Only the app can be op",
    ]
