"""What the machine did is never the build's zero."""

import pytest

from tests.support.project import ONE_SCRIPT, TAGS

pytestmark = pytest.mark.slow
SHORT_BOOTS = "from pytest_pxbench.builds import app\napp.BOOT_SECONDS = 4\n"


def server(project, before):
    """The host's server, with a line of Python to run first."""
    return {"server.py": f"import os, pathlib, time\n{before}\n{(project.scenario / 'host/server.py').read_text()}"}


@pytest.mark.parametrize("number", [15, 11], ids=["SIGTERM", "SIGSEGV"])
def test_an_app_that_a_signal_ends_as_it_starts_is_an_error(project, number):
    project.with_scenario(ONE_SCRIPT)
    outcome = project.run(project.build("it", **server(project, f"os.kill(os.getpid(), {number})")))
    assert (outcome.status, outcome.losses(), "was killed by SIG" in outcome.output) == (3, {"creates": "error"}, True)


def test_an_app_that_a_signal_ends_while_it_is_used_is_an_error(project):
    source = (project.with_scenario(ONE_SCRIPT).scenario / "host/server.py").read_text()
    dying = source.replace(
        "        if self.command == ",
        '        self.command == "POST" and os.kill(os.getpid(), 15)\n        if self.command == ',
    )
    outcome = project.run(project.build("it", **{"server.py": dying}))
    assert (outcome.status, outcome.losses()) == (3, {"creates": "error"}), outcome.output


@pytest.mark.parametrize(
    "seconds", [pytest.param(60, marks=pytest.mark.sweep), 2], ids=["the host times out too", "the host is slow"]
)
def test_a_boot_that_times_out_on_a_busy_machine_is_an_error_and_can_be_resumed(project, seconds):
    busy = project.with_scenario(ONE_SCRIPT).path / "busy"
    project.write("conftest.py", SHORT_BOOTS)
    slowed = f"os.path.exists({str(busy)!r}) and time.sleep(60 if os.path.getsize('feature.js') > 200 else {seconds})"
    project.write("scenarios/tags/host/server.py", server(project, slowed)["server.py"])
    agent = f"--pxbench-agent=cmd:cp '{project.write('tags.js', TAGS)}' feature.js; touch '{busy}'"
    outcome = project.run(agent, "--pxbench-sandbox=none")
    assert (outcome.status, outcome.losses()) == (3, {"creates": "error"}), outcome.output
    busy.unlink()
    assert project.run(f"--pxbench-resume={outcome.folder}").cell()["mean"] == 1


def test_a_build_that_never_answers_where_the_host_does_scores_zero(project):
    project.with_scenario(ONE_SCRIPT).write("conftest.py", SHORT_BOOTS.replace("4", "8"))
    outcome = project.run(project.build("it", **server(project, "time.sleep(60)")))
    assert (outcome.status, outcome.losses()) == (0, {"creates": 0}), outcome.output


def test_a_build_that_fails_to_compile_once_is_tried_again(project):
    mark = project.path / "failed"
    project.with_scenario(ONE_SCRIPT, extra=f"""build = "test ! -e NEW || test -e '{mark}' || ! touch '{mark}'"\n""")
    outcome = project.run(project.build("it", NEW="new"), "--pxbench-sandbox=none")
    assert (outcome.status, outcome.losses(), mark.exists()) == (0, {}, True), outcome.output
