"""Whatever ends an attempt, its work is frozen. It is scored if the agent had a fair chance, and else kept."""

import json
import os
import signal

import pytest

from pytest_pxbench.providers.retries import AGENT_TRIES
from tests.support.processes import running_with, wait_until
from tests.support.project import FROM_FILES
from tests.support.providers import Fails

pytestmark = pytest.mark.slow
NO_JUDGE = "--pxbench-judge=none"
CALLER = """
import json, os, urllib.request
body = {"model": "claude-sonnet-5-5", "stream": True, "messages": [{"role": "user", "content": "Hi"}]}
headers = {"x-api-key": os.environ["ANTHROPIC_API_KEY"]}
url = os.environ["ANTHROPIC_BASE_URL"] + "/v1/messages"
assert b"message_stop" in urllib.request.urlopen(urllib.request.Request(url, json.dumps(body).encode(), headers)).read()
"""
SPENT = Fails(400, "You have reached your specified API usage limits. You will regain access on 2027-01-01.")


@pytest.fixture
def call(project):
    return f"python3 '{project.with_task(FROM_FILES).write('call.py', CALLER)}'"


def kept(folder):
    return [path for path in folder.rglob("changes.patch") if "+half" in path.read_text()]


@pytest.mark.parametrize(
    ("faults", "then"),
    [(["cut"], ""), ([Fails(503)] * AGENT_TRIES, "; touch MORE"), ([SPENT], "; touch MORE"), ([], "; kill -9 $$")],
    ids=["a broken stream", "an outage", "a spending limit", "a killed agent"],
)
def test_an_attempt_that_is_cut_short_is_no_epoch_and_its_work_is_kept(project, coder, call, faults, then):
    coder.faults = list(faults)
    outcome = project.run(f"--pxbench-agent=cmd:echo half > HALF; {call}{then}", NO_JUDGE, env=coder.env)
    assert (outcome.status, outcome.cell()["mean"]) == (3, None), outcome.output
    (patch,) = kept(outcome.folder)
    assert str(patch.relative_to(outcome.folder)) in outcome.cell()["builds"][0]["flags"][0]["message"]
    assert project.run(f"--pxbench-agent=patch:{patch}", NO_JUDGE).cell()["mean"] == 0.75


def test_time_that_runs_out_during_a_providers_fault_is_no_epoch(project, coder, call):
    coder.faults = ["cut"]
    agent = f"--pxbench-agent=cmd:echo half > HALF; {call}; sleep 600"
    outcome = project.run(agent, "--pxbench-timeout=8", NO_JUDGE, env=coder.env)
    assert (outcome.status, len(kept(outcome.folder)), "broke off" in outcome.output) == (3, 1, True), outcome.output


def test_work_that_is_too_big_to_freeze_is_kept_without_its_largest_additions(project):
    agent = "cmd:echo half > HALF; mkdir -p cache/a; truncate -s 300M cache/a/1 cache/2"
    outcome = project.with_task(FROM_FILES).run(f"--pxbench-agent={agent}", NO_JUDGE)
    assert (outcome.status, "kept without cache." in outcome.items()["half"]["cases"][0]["found"]) == (3, True)
    (patch,) = kept(outcome.folder)
    assert (
        project.run(f"--pxbench-agent=patch:{patch}", NO_JUDGE).items()["half"]["cases"][0]["found"] == "changed HALF"
    )


def test_a_resumed_run_tries_again_and_keeps_the_first_try(project, coder, call):
    coder.faults = ["cut"]
    first = project.run(f"--pxbench-agent=cmd:echo half > HALF; {call}", NO_JUDGE, env=coder.env)
    resumed = project.run(f"--pxbench-resume={first.folder}", env=coder.env)
    assert (resumed.status, len(kept(first.folder))) == (0, 2), resumed.output
    record = json.loads(next(first.folder.rglob("attempt.json")).read_text())
    assert (record["effort"]["usage"]["turns"], "broke off" in record["cause"]) == (1, True)
    assert len(list(first.folder.rglob("transcript.json"))) == 2


@pytest.mark.parametrize(
    ("faults", "work", "flags"),
    [
        (["cut"], "{0}; touch DONE", ["provider"]),
        ([Fails(503)] * AGENT_TRIES, "{0} || {0} && touch DONE", []),
        ([Fails(400, "prompt is too long")], "touch DONE; {0}", ["provider"]),
    ],
    ids=["it goes on after a broken stream", "it outlasts an outage", "its own request is refused"],
)
def test_an_agent_that_had_its_chance_is_scored_and_not_paid_for_again(project, coder, call, faults, work, flags):
    coder.faults = list(faults)
    outcome = project.run(f"--pxbench-agent=cmd:{work.format(call)}", NO_JUDGE, env=coder.env)
    assert (outcome.status, outcome.items()["half"]["cases"][0]["found"]) == (0, "changed DONE"), outcome.output
    assert [flag["kind"] for flag in outcome.cell()["builds"][0]["flags"]] == flags
    paid = len(coder.requests)
    assert (project.run(f"--pxbench-resume={outcome.folder}", env=coder.env).status, len(coder.requests)) == (0, paid)


@pytest.mark.parametrize(("number", "workers"), [(1, "-n0"), (2, "-n2")])
def test_ctrl_c_keeps_the_work(project, number, workers):
    sleeper = f"sleep 742{number}"
    agent = f"--pxbench-agent=cmd:echo half > HALF; $(echo sleep) 742{number}"
    process, folder = project.with_task(FROM_FILES).start(agent, workers)
    with process:
        wait_until(lambda: running_with(sleeper))
        os.killpg(process.pid, signal.SIGINT)  # A terminal signals the whole group.
        output, _ = process.communicate(timeout=60)
    (patch,) = kept(folder)
    assert (process.returncode, list(folder.rglob("frozen.json"))) == (2, []), output
    assert str(patch.relative_to(folder)) in output
