"""What every sandbox must do, and what those that confine must do as well."""

import socket

import pytest

from pytest_pxbench.errors import Refusal
from pytest_pxbench.sandbox.bubblewrap import Bubblewrap
from pytest_pxbench.sandbox.docker import containers
from pytest_pxbench.sandbox.docker.containers import Docker
from pytest_pxbench.sandbox.log import KEPT_BYTES
from pytest_pxbench.sandbox.protocol import Job, run_job
from pytest_pxbench.sandbox.registry import choose
from pytest_pxbench.sandbox.unconfined import Unconfined
from tests.support.processes import own_sleep, running_with, wait_until
from tests.support.project import CHECKOUT


def old_bubblewrap():
    sandbox = Bubblewrap()
    sandbox._has_overlays = False
    return sandbox


SANDBOXES = {
    "docker": Docker,
    "bubblewrap": Bubblewrap,
    "bubblewrap without overlays": old_bubblewrap,
    "none": Unconfined,
}
DOCKER = pytest.param("docker", marks=pytest.mark.slow)


@pytest.fixture(params=[DOCKER, *list(SANDBOXES)[1:]])
def sandbox(request, monkeypatch):
    if request.param == "docker":
        for name, value in request.getfixturevalue("engine").env.items():
            monkeypatch.setenv(name, value)
    sandbox = SANDBOXES[request.param]()
    assert sandbox.unavailable() is None
    return sandbox


@pytest.fixture
def job(tmp_path):
    (tmp_path / "work space").mkdir()
    return lambda command, **more: Job(command=command, workspace=tmp_path / "work space", log=tmp_path / "log", **more)


def output(sandbox, job):
    assert run_job(sandbox, job, 60) == 0, job.log.read_text()
    return job.log.read_text()


def test_runs_in_the_workspace_with_its_input_and_variables(sandbox, job):
    work = job('cat > got; echo "$WORD" >&2; exit 7', stdin="$(brief) é\n" * 50_000, env={"WORD": "a `b`"})
    assert run_job(sandbox, work, 60) == 7
    assert ((work.workspace / "got").read_text(), work.log.read_text()) == (work.stdin, "a `b`\n")


def test_no_variable_of_ours_gets_in(sandbox, job, monkeypatch):
    monkeypatch.setenv("PLANTED", "planted-value")
    assert "planted-value" not in output(sandbox, job("env; cat /proc/$PPID/environ; true"))


def test_the_brief_is_in_no_command_line(sandbox, job):
    assert "zebra" not in output(sandbox, job("cat /proc/$PPID/cmdline /proc/$$/cmdline", stdin="zebra"))


def test_a_server_left_behind_does_not_hold_up_the_exit_and_is_ended(sandbox, job):
    process = sandbox.start(job(f"setsid {own_sleep()} & ({own_sleep()} &); true"))
    assert process.wait(60) == 0
    wait_until(lambda: len(running_with(own_sleep())) == 2)
    process.stop()
    assert not running_with(own_sleep())


def test_a_timeout_ends_the_whole_tree(sandbox, job):
    assert run_job(sandbox, job(f"trap '' TERM; {own_sleep()} & {own_sleep()}"), 0.3) is None
    assert not running_with(own_sleep())


def test_endless_output_keeps_its_head_and_tail(sandbox, job):
    text = output(sandbox, job("echo first; yes | head -c 20000000; echo last"))
    assert (text[:6], text[-5:], len(text) < 2.1 * KEPT_BYTES) == ("first\n", "last\n", True)


def test_dependencies_can_be_written_without_changing_the_cache(sandbox, job, tmp_path):
    (tmp_path / "cache").mkdir()
    (tmp_path / "cache" / "file").write_text("cached\n")
    work = job(
        "echo more >> web/node_modules/file; cat web/node_modules/file",
        dependencies={"web/node_modules": tmp_path / "cache"},
    )
    assert (output(sandbox, work), (tmp_path / "cache" / "file").read_text()) == ("cached\nmore\n", "cached\n")


def test_a_server_can_write_its_scratch_files_among_its_packages(sandbox, job, tmp_path):
    (tmp_path / "cache").mkdir()
    command = "mkdir -p node_modules/.vite-temp; echo loaded > node_modules/.vite-temp/config; cat node_modules/.v*/*"
    assert output(sandbox, job(command, dependencies={"node_modules": tmp_path / "cache"}, keep=False)) == "loaded\n"


def test_a_package_managers_variable_gets_in_unless_it_names_a_folder_out_of_sight(sandbox, job, monkeypatch, tmp_path):
    monkeypatch.setenv("npm_config_cache", str(tmp_path))
    monkeypatch.setenv("UV_HTTP_TIMEOUT", "90")
    seen = output(sandbox, job('echo "$UV_HTTP_TIMEOUT $npm_config_cache"', network=True))
    assert seen.split() == ["90", *([str(tmp_path)] if sandbox.name == "none" else [])]


def test_a_port_can_be_reached(sandbox, job):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    process = sandbox.start(job(f"echo served > index.html; python3 -m http.server -b 127.0.0.1 {port}"))

    def page():
        with process.connect(port) as stream, stream.makefile("rb") as reply:
            stream.sendall(b"GET / HTTP/1.0\r\n\r\n")
            return reply.read()

    try:
        wait_until(lambda: page().endswith(b"served\n"), seconds=30)
    finally:
        process.stop()
    assert page() == b""


def test_what_the_command_leaves_comes_back(sandbox, job):
    work = job("rm gone; mkdir -p a/b; echo é > 'a/b/c d'; chmod +x a/b/*; ln a/b/* twin; ln -s /etc/passwd link")
    (work.workspace / "gone").touch()
    output(sandbox, work)
    assert sorted(path.name for path in work.workspace.iterdir()) == ["a", "link", "twin"]
    assert ((work.workspace / "twin").read_text(), (work.workspace / "a/b/c d").stat().st_mode & 0o100) == (
        "é\n",
        0o100,
    )
    assert str((work.workspace / "link").readlink()) == "/etc/passwd"


def test_a_port_of_ours_can_be_offered(sandbox, job, providers):
    ask = f"import urllib.request as u; u.urlopen('{providers.url}')"
    text = output(sandbox, job(f'python3 -c "{ask}"; true', reachable=[providers.server_port]))
    assert "HTTP Error 501" in text


def test_home_files_readable_folders_and_scorers_are_shown(sandbox, job, tmp_path):
    for name in ("tools", "scorers"):
        (tmp_path / name).mkdir()
        (tmp_path / name / "file").write_text(f"{name}\n")
    shown = {"home": {".config/a b": b"home\n"}, "readable": [tmp_path / "tools"], "scorers": tmp_path / "scorers"}
    work = job(f'cat ~/".config/a b" {tmp_path}/tools/file "$SCORERS/file"', **shown)
    assert output(sandbox, work).split() == ["home", "tools", "scorers"]


@pytest.mark.parametrize("sandbox", [DOCKER], indirect=True)
def test_docker_limits_memory_and_processes(sandbox, job, monkeypatch):
    monkeypatch.setattr(containers, "MEMORY", "100m")
    monkeypatch.setattr(containers, "PROCESSES", 30)
    assert run_job(sandbox, job("python3 -c 'b\"x\" * 300_000_000'; exit $?"), 60) == 137
    assert run_job(sandbox, work := job("for n in $(seq 40); do sleep 60 & done"), 60) != 0
    assert "fork" in work.log.read_text()


@pytest.mark.parametrize("sandbox", [DOCKER, "bubblewrap"], indirect=True)
def test_confines(sandbox, job, tmp_path):
    (tmp_path / "outside").touch()
    with socket.create_server(("127.0.0.1", 0)) as ours:
        dial = f"import socket; socket.create_connection({ours.getsockname()})"
        script = f"""
            pwd; id -u; grep CapEff /proc/self/status
            test -e '{tmp_path}/outside' -o -e '{CHECKOUT}/rubric_tests' && echo sees files
            test -e /opt/scorers && echo sees scorers
            touch /usr/written 2>/dev/null && echo writes
            python3 -c "{dial}" 2>/dev/null && echo connects
            true"""
        assert output(sandbox, job(script)).split() == ["/workspace", "1000", "CapEff:", "0" * 16]


def test_with_no_sandbox_only_trusted_work_runs(monkeypatch):
    monkeypatch.setenv("PATH", "")
    assert choose("auto", [Bubblewrap()], only_trusted_work=True).name == "none"
    with pytest.raises(Refusal, match=r"(?s)apt-get install bubblewrap.*--pxbench-sandbox=none"):
        choose("auto", [Bubblewrap()], only_trusted_work=False)
