"""A compiled build, and a running copy of it with fresh data."""

import http.client
import re
import shutil
import socket
import tempfile
import time
from collections.abc import Callable
from contextlib import ExitStack, closing
from dataclasses import dataclass, replace
from itertools import count
from pathlib import Path
from typing import Self

from pytest_pxbench.activity import activity
from pytest_pxbench.builds.data_restorer import DataRestorer, beside_restorer
from pytest_pxbench.builds.extra_servers import beside_processes
from pytest_pxbench.builds.packages import COMMAND_SECONDS, failure, host_job, was_cut_short
from pytest_pxbench.builds.relay import USUAL_PORT, Relay
from pytest_pxbench.errors import NotMeasured
from pytest_pxbench.records.base import Record
from pytest_pxbench.redaction import redact
from pytest_pxbench.sandbox.protocol import Job, Process, Sandbox, run_job
from pytest_pxbench.sandbox.supervised_process import clear_path
from pytest_pxbench.scenario.settings import HostSettings, ProcessSettings
from pytest_pxbench.text import tail

BOOT_SECONDS = 120
TASK_HAS_NO_APP = "A task has no app. Use the fixtures task, build, shell and judge."
_NO_ANSWER = "did not answer"
_STOP_SECONDS = 10
_UNTIL_CALLED = """python3 -IS -c 'import socket; socket.create_server(("127.0.0.1", {port})).accept()'"""
_FILE_SERVERS = re.compile(r"vite preview |-m http\.server |/serve ")


class AppFailed(NotMeasured):
    """The app itself failed to compile or start."""


class BootTimedOut(AppFailed):
    """The app neither answered nor exited in time, which a busy machine can cause."""


class Compiled(Record):
    """A build's folders in the run's scratch space."""

    source: Path
    """The frozen files, and nothing else."""
    files: Path
    """The frozen files, with what `setup` and `build` made."""
    dependencies: dict[str, Path]

    def linked(self, folder: Path) -> "Compiled":
        """The same files as another build's, with no copy."""
        folder.mkdir(exist_ok=True)
        own = Compiled(source=folder / "source", files=folder / "files", dependencies=self.dependencies)
        own.source.symlink_to(self.source)
        own.files.symlink_to(self.files)
        own.save(folder / "compiled.json")
        return own


@dataclass(frozen=True)
class Launcher:
    compiled: Compiled
    settings: HostSettings
    sandbox: Sandbox

    @property
    def sends_only_files(self) -> bool:
        """Whether its server has no code of the app's. SvelteKit's preview runs that too."""
        runs_code = self.settings.processes or any(self.compiled.files.glob(".svelte-kit"))
        return bool(_FILE_SERVERS.search(self.settings.start)) and not runs_code

    @property
    def restores_data(self) -> bool:
        """A database server's files cannot be put back while it runs."""
        return self.settings.stateless and not self.settings.processes

    def boot(self, log: Path | None = None, *, to_keep: bool = False) -> "App":
        if not self.settings.start:
            raise NotMeasured(TASK_HAS_NO_APP)
        return App(self, log, to_keep=to_keep)

    def run(
        self,
        command: str,
        scorers: Path | None = None,
        *,
        seconds: float = COMMAND_SECONDS,
        stdin: str = "",
        read: Callable[[Path], str] = lambda log: tail(log, 200),
        prepare: Callable[[Path], None] = lambda copy: None,
    ) -> tuple[int | None, str]:
        """The exit status and output of a command, run on a copy of the build."""
        with ExitStack() as stack:
            job = replace(self.job(stack, command, {}, None), scorers=scorers, stdin=stdin)
            prepare(job.workspace)
            return run_job(self.sandbox, job, seconds), read(job.log)

    def job(self, stack: ExitStack, command: str, env: dict[str, str], log: Path | None) -> Job:
        scratch = tempfile.TemporaryDirectory(dir=self.compiled.files.parent, ignore_cleanup_errors=True)
        folder = Path(stack.enter_context(scratch))
        shutil.copytree(self.compiled.files, folder / "workspace", symlinks=True)
        more = {"env": self.settings.env | env, "dependencies": self.compiled.dependencies, "keep": False}
        return host_job(self.settings, command, folder / "workspace", log or folder / "log", **more)


class App:
    """A build that runs in a sandbox of its own. `url` reaches it from this machine."""

    def __init__(self, launcher: Launcher, log: Path | None, *, to_keep: bool = False) -> None:
        settings, port = launcher.settings, launcher.settings.port or _free_port()
        shown = settings.port or _shown_port(settings)
        self._sends_files = launcher.sends_only_files
        self.has_account = False
        """Whether a browser has signed up in it."""
        self.origin = f"http://localhost:{shown}"
        ports = {other.port: other.port for other in settings.processes if other.port} | {shown: port}
        with ExitStack() as stack:
            job = launcher.job(stack, settings.start, {"PORT": str(port)}, log)
            self._job, self._port, self._helper_port = job, port, _free_port()
            self._restorer: DataRestorer | None = None
            if to_keep:  # The app runs as one more server, so that all are stopped cleanly when the command ends.
                servers = (*settings.processes, ProcessSettings(start=settings.start, port=port))
                job = replace(job, command=_UNTIL_CALLED.format(port=self._helper_port), keep=True)
                settings = settings.model_copy(update={"processes": servers})
            elif launcher.restores_data:
                job = beside_restorer(job, self._helper_port, is_confined=launcher.sandbox.name != "none")
            process = self._process = launcher.sandbox.start(beside_processes(job, settings))
            stack.callback(process.stop)
            with activity("starting the app"):
                problem = _await_ready(process, port, shown, settings.ready)
            if problem:
                process.stop()
                kind = BootTimedOut if problem.startswith(_NO_ANSWER) else AppFailed
                raise kind(f"`{settings.start}` {problem}:\n{tail(job.log)}")
            relay = Relay(lambda asked: process.connect(ports[asked]), shown, ports, port)
            self.relay = stack.enter_context(closing(relay))
            self.url = self.relay.url
            self._resources = stack.pop_all()

    @property
    def is_running(self) -> bool:
        """Whether anything listens. The command that started it may have left it in the background."""
        try:
            with closing(self._process.connect(self._port)) as connection:
                connection.settimeout(_STOP_SECONDS)
                connection.sendall(b"HEAD / HTTP/1.0\r\n\r\n")
                return bool(connection.recv(1))
        except OSError as error:
            return isinstance(error, TimeoutError)

    def log_tail(self) -> str:
        return redact(tail(self._job.log))

    def stop_and_keep(self, files: Path) -> bool:
        """Move its files there, with the data that it has written. False if it did not stop cleanly."""
        with closing(self._process.connect(self._helper_port)):
            status = self._process.wait(_STOP_SECONDS)
        self._process.stop()
        for relative in self._job.dependencies:
            clear_path(self._job.workspace, relative)
        self._job.workspace.rename(files)
        return status == 0

    @property
    def folder(self) -> Path:
        """Out of the app's sight, and removed with it."""
        return self._job.workspace.parent

    def remember_data(self) -> None:
        """What `start_over` goes back to, if the launcher `restores_data`."""
        self._restorer = DataRestorer(self._process, self._helper_port, self.relay.log)

    def start_over(self) -> bool:
        """Give the next browser fresh data. False if that takes a new copy of the app."""
        asked = (each for each in list(self.relay.log) if each.kind == "data" or each.writes)
        is_untouched = self._sends_files and not any(asked)
        if self._process.wait(0) is not None or not (is_untouched or (self._restorer and self._restorer.restore())):
            return False
        self.relay.clear_faults()
        self.has_account = False
        return True

    def require_alive(self) -> None:
        """Raises NotMeasured if a signal ended the app, which may be the machine's doing. A crash is still scored."""
        if (status := self._process.wait(0)) is not None and was_cut_short(status):
            raise NotMeasured(f"The app {failure(status)} while it was in use, perhaps for lack of memory.")

    def close(self) -> None:
        self._resources.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def _shown_port(settings: HostSettings) -> int:
    taken = {process.port for process in settings.processes}
    return next(port for port in count(USUAL_PORT) if port not in taken)


def _free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return int(probe.getsockname()[1])


def _await_ready(process: Process, port: int, shown: int, address: str) -> str | None:
    deadline = time.monotonic() + BOOT_SECONDS
    while time.monotonic() < deadline:
        with closing(http.client.HTTPConnection("localhost", shown)) as connection:
            connection.sock = process.connect(port)
            connection.sock.settimeout(BOOT_SECONDS)
            try:
                connection.request("GET", address, headers={"Accept": "text/html,*/*"})
                with connection.getresponse() as response:
                    if response.status < 500:
                        return None
                    if response.status == 500:
                        return f"answers {address} with HTTP 500"
            except (OSError, http.client.HTTPException):
                pass
        # Status 0 may be a launcher that left its server in the background.
        if status := process.wait(0.015):
            if was_cut_short(status):
                raise NotMeasured(f"The app {failure(status)} as it started, perhaps for lack of memory.")
            return f"{failure(status)} before it listened on $PORT"
        if status == 0:
            deadline = min(deadline, time.monotonic() + 5)
            time.sleep(0.015)
    return f"{_NO_ANSWER} {address} on $PORT"
