"""Each fault ends in the right score or a named error, and the run can be resumed.

A provider's outage is in judging/test_panel_runs.py, and endless output in sandbox/test_contract.py.
"""

import os
import random
import signal
import subprocess
import time

import pytest

from tests.runs.conftest import RUBRIC, STUDY, scores
from tests.support.processes import wait_until
from tests.support.project import HEADER, TAGS

pytestmark = pytest.mark.slow
ONCE = """
import os, pathlib, subprocess

def first_time(name):
    mark = pathlib.Path(__file__).with_name(name)
    return not mark.exists() and not mark.touch()
"""


@pytest.mark.parametrize("seed", [0, *(pytest.param(seed, marks=pytest.mark.sweep) for seed in range(1, 20))])
def test_a_run_that_is_killed_at_any_moment_resumes_to_the_same_scores(study, undisturbed, seed):
    process, folder = study.start(*STUDY, *(["-n2"] if seed % 4 == 3 else []))
    with process:
        wait_until((folder / "run.json").exists)
        # By progress and not by the clock, so that the moments cover the run on any machine.
        files = random.Random(seed).randrange(35)
        wait_until(lambda: len(list(folder.glob("builds/**/*.json"))) >= min(files, 30))
        time.sleep(random.Random(seed).random() / 10)
        (os.killpg if seed % 2 else os.kill)(process.pid, signal.SIGKILL)
    finished = [path.parent.name[1:] for path in folder.glob("builds/*/*/*/frozen.json")]
    outcome = study.run(f"--pxbench-resume={folder}")
    assert (outcome.status, scores(outcome)) == (0, undisturbed), outcome.output
    attempts = (study.path / "attempts").read_text().split()
    assert [attempts.count(epoch) for epoch in finished] == [1] * len(finished)


def test_two_processes_cannot_write_one_run(study):
    process, folder = study.start("--pxbench-agent=cmd:sleep 600")
    with process:
        wait_until((folder / "run.json").exists)
        second = study.run(f"--pxbench-resume={folder}")
        process.kill()
    assert (second.status, "Another process is writing" in second.output) == (4, True), second.output


def test_a_killed_worker_costs_nothing(study, undisturbed):
    dying = RUBRIC.replace("time.sleep(0.05)", 'first_time("died") and os.kill(os.getpid(), 9)')
    study.write("scenarios/tags/test_own.py", HEADER + ONCE + dying)
    outcome = study.run(*STUDY, "-n2")
    assert (outcome.status, scores(outcome), "replacing crashed worker" in outcome.output) == (0, undisturbed, True)


@pytest.mark.parametrize("workers", [["-n0"], ["-n2"], ["-n2", "--dist=loadfile"]], ids=" ".join)
def test_a_disk_that_fills_while_scorers_wait_for_a_build_stops_the_run(study, workers):
    disk = study.path / "small"
    disk.mkdir()
    subprocess.run(["mount", "-t", "tmpfs", "-o", "size=20m", "small", disk], check=True)
    try:
        filling = f"--pxbench-agent=cmd:cp /dev/zero '{disk}/filler'; touch NEW"
        full = study.run(filling, "--pxbench-sandbox=none", f"--pxbench-out={disk}/run", *workers)
    finally:
        subprocess.run(["umount", "--lazy", disk], check=True)
    assert (full.status, "so the run stops" in full.output, "Traceback" in full.output) == (3, True, False), full.output


def test_a_full_disk_and_a_torn_record(study, undisturbed):
    disk = study.path / "small"
    disk.mkdir()
    filling = f'first_time("filled") and subprocess.call(["cp", "/dev/zero", "{disk}/filler"])'
    study.write("scenarios/tags/test_own.py", HEADER + ONCE + RUBRIC.replace("time.sleep(0.05)", filling))
    subprocess.run(["mount", "-t", "tmpfs", "-o", "size=20m", "small", disk], check=True)
    try:
        full = study.run(*STUDY, f"--pxbench-out={disk}/run")
        assert (full.status, "No space left on device" in full.output) == (3, True), full.output
        assert "INTERNALERROR" not in full.output
        (disk / "filler").unlink()
        torn = disk / "run/builds/tags/counter/e1/cases/own/resilience/script.json"
        torn.parent.mkdir(parents=True, exist_ok=True)
        torn.write_text('{"state": "sco')
        assert scores(study.run(f"--pxbench-resume={disk}/run")) == undisturbed
    finally:
        subprocess.run(["umount", "--lazy", disk], check=True)


@pytest.mark.sweep
def test_a_killed_app_a_killed_browser_and_a_page_that_freezes(project):
    def item(name, harm):
        return f'''
@item(Category.RESILIENCE)
def test_{name}(feature, page, app, browser, case):
    """It holds."""
    if first_time("{name}"):
        {harm}
    case.file(probes.flow_works(feature, "create"))
'''

    harms = {
        "app": 'page.goto("/die"); app._process.wait(10)',
        "freeze": "tab = feature._setting().build.tab(app); tabs.FROZEN_SECONDS = 1; "
        "tab.act(lambda: tab.page.evaluate('for (;;);'))",
        "browser": "tabs.FROZEN_SECONDS = 120; session = browser.new_browser_cdp_session(); "
        "os.kill(session.send('SystemInfo.getProcessInfo')['processInfo'][0]['id'], 9)",
    }
    rubric = ONCE + "from pytest_pxbench.browser import tab as tabs\n" + "".join(item(*each) for each in harms.items())
    server = project.with_scenario(rubric, flows=["create"]).scenario / "host" / "server.py"
    server.write_text(
        server.read_text().replace(
            "def api(self):", 'def api(self):\n        self.path == "/die" and os.kill(os.getpid(), 9)'
        )
    )
    never_still = "setInterval(() => document.body.dataset.tick = Math.random(), 500);"
    outcome = project.run(project.build("it", TAGS + never_still))
    assert (outcome.status, outcome.losses()) == (3, dict.fromkeys(harms, "error")), outcome.output
    assert ("app was killed" in outcome.output, "stopped answering" in outcome.output) == (True, True), outcome.output
    assert project.run(f"--pxbench-resume={outcome.folder}").cell()["mean"] == 1
