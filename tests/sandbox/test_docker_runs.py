"""Whole runs on a real Docker engine."""

import signal
import subprocess
import time

import pytest

from tests.support.processes import own_sleep, running_with, wait_until
from tests.support.project import APPS, FROM_FILES, ONE_SCRIPT
from tests.support.providers import KEYS
from tests.support.repository import TOKEN, private_host

pytestmark = pytest.mark.slow


@pytest.mark.sweep
def test_reference_scores_the_same_in_every_sandbox_and_auto_prefers_docker(project, engine):
    project.with_scenario(ONE_SCRIPT + FROM_FILES, flows=["create"])
    diff = [
        "diff",
        "-u",
        "--label=a/feature.js",
        "--label=b/feature.js",
        project.scenario / "host/feature.js",
        APPS / "tags.js",
    ]
    project.write(
        "scenarios/tags/known-answers/reference.patch",
        subprocess.run(diff, capture_output=True, text=True, check=False).stdout,
    )
    runs = [
        project.run("--pxbench-agent=reference", "--pxbench-unchecked", f"--pxbench-sandbox={name}", env=engine.env)
        for name in ("auto", "bubblewrap", "none")
    ]
    assert "sandbox: docker" in runs[0].output
    assert [run.losses() for run in runs] == [{"half": 0.5}] * 3
    assert len({run.items()["creates"]["cases"][0]["found"] for run in runs}) == 1


def test_no_planted_secret_reaches_the_sandbox_an_image_or_the_run(project, engine, coder):
    project.with_scenario(FROM_FILES, extra="setup = 'mkdir node_modules; env | rev > node_modules/seen'\n")
    server, _ = private_host(project)
    # Reversed, so that redaction cannot hide a failure.
    files = "find . ~ /tmp /etc /opt -type f -exec cat {} +"
    spy = f"(env; cat /proc/*/environ /proc/*/cmdline; {files}; rev node_modules/seen) 2>/dev/null"
    with server:
        agent = f"--pxbench-agent=cmd:{spy} | grep -aoE '[[:print:]]{{8,}}' | rev > /dev/shm/S; mv /dev/shm/S ."
        outcome = project.run(agent, "--pxbench-judge=none", env=engine.env | coder.env | {"HOST_PAT": TOKEN})
    assert outcome.cell()["builds"][0]["attempt"]["leaks"] == [], outcome.output
    assert "ANTHROPIC_API_KEY=sk-" in outcome.build_file("changes.patch").read_text()[::-1]
    assert not outcome.cell()["public_host"]
    newest = max(engine.api.images("pxbench"), key=lambda image: image["Created"])["Id"]
    places = [path.read_bytes() for path in outcome.folder.rglob("*") if path.is_file()]
    places += [
        outcome.output.encode(),
        str(engine.api.history(newest)).encode(),
        b"".join(engine.api.get_image(newest)),
    ]
    secrets = [spelling.encode() for secret in (TOKEN, *KEYS.values()) for spelling in (secret, secret[::-1])]
    assert not [secret for secret in secrets for place in places if secret in place]


def test_a_timeout_leaves_no_container_and_keeps_the_work(project, engine):
    agent = "--pxbench-agent=cmd:touch SO_FAR; rm -r .git; sleep 7320 & sleep 7320"
    outcome = project.with_scenario(FROM_FILES).run(agent, "--pxbench-timeout=2", env=engine.env)
    assert outcome.items()["half"]["cases"][0]["found"] == "changed SO_FAR"
    assert (running_with("sleep 7320"), engine.containers()) == ([], [])


@pytest.mark.parametrize(
    ("signals", "afterwards"),
    [
        ([signal.SIGINT], None),
        ([signal.SIGINT, signal.SIGINT], None),
        ([signal.SIGTERM], None),
        ([signal.SIGKILL], lambda project, env: project.run("--pxbench-agent=nop", "--collect-only", env=env)),
        pytest.param([signal.SIGKILL], lambda project, env: project.command("clean", env=env), marks=pytest.mark.sweep),
    ],
    ids=["ctrl-c", "twice", "term", "kill", "kill and clean"],
)
def test_no_container_outlives_an_interrupted_run(project, engine, signals, afterwards):
    agent = f"--pxbench-agent=cmd:setsid {own_sleep()} & {own_sleep()}"
    process, _ = project.with_scenario(FROM_FILES).start(agent, env=engine.env)
    with process:
        wait_until(lambda: len(running_with(own_sleep())) == 2)
        assert [container["HostConfig"]["NetworkMode"] for container in engine.containers()] == ["none"]
        for each in signals:
            process.send_signal(each)
            time.sleep(0.1)
        process.communicate(timeout=60)
    wait_until(lambda: not running_with(own_sleep()), seconds=15)
    if afterwards:
        assert engine.containers()
        afterwards(project, engine.env)
    assert engine.containers() == []


def test_doctor_says_what_works_and_what_does_not(project, engine):
    checks = {check["name"]: check for check in project.command("doctor", "--json", env=engine.env).json}
    assert (checks["sandbox docker"]["works"], checks["codex"]["works"]) == (True, False)
    assert "Set OPENAI_API_KEY" in checks["codex"]["detail"]
