"""Our end of the link to a supervisor, which every built-in sandbox runs its command under."""

import base64
import contextlib
import json
import shutil
import socket
import subprocess
import threading
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import IO, Protocol

from pytest_pxbench.errors import NotMeasured
from pytest_pxbench.sandbox import package_registries
from pytest_pxbench.sandbox.log import BoundedLog
from pytest_pxbench.sandbox.protocol import SCORERS, Job
from pytest_pxbench.sandbox.scripts import script, supervisor
from pytest_pxbench.text import tail

SUPERVISOR = script("supervisor")


def environment(
    job: Job, *, home: str, path: str | None, scorers: str = SCORERS, shared: Sequence[str] = ()
) -> dict[str, str]:
    """A job's environment. Of the user's variables, it has only those for package registries.

    `shared` names the folders of this machine that the job sees.
    """
    variables = {"HOME": home, "LANG": "C.UTF-8", "TZ": "UTC"} | ({"PATH": path} if path else {})
    variables |= package_registries.variables(shared) if job.network else {}
    return variables | ({"SCORERS": scorers} if job.scorers else {}) | dict(job.env)


def clear_path(workspace: Path, relative: str) -> Path:
    """Clear a place for a dependency folder, without following the workspace's links out of it."""
    place = workspace / relative
    if not place.parent.resolve().is_relative_to(workspace.resolve()):
        raise NotMeasured(f"{relative} lies behind a link that leaves the workspace.")
    place.parent.mkdir(parents=True, exist_ok=True)
    if place.is_symlink() or place.is_file():
        place.unlink()
    shutil.rmtree(place, ignore_errors=True)
    return place


class Transport(Protocol):
    """The standard streams of a supervisor that has been started."""

    reader: IO[bytes]
    writer: IO[bytes]

    def end(self) -> bytes:
        """End the supervisor and all under it, which ends `reader`. Returns its standard error."""

    def clean_up(self) -> None: ...


class Piped:
    """A supervisor that is a child of this process."""

    def __init__(self, argv: Sequence[str], cwd: Path, clean_up: Callable[[], object]) -> None:
        self._clean_up = clean_up
        pipe = subprocess.PIPE
        # It gets its own session, so that Ctrl-C reaches only us and we can stop it cleanly.
        self._process = subprocess.Popen(
            argv, cwd=cwd, env={}, stdin=pipe, stdout=pipe, stderr=pipe, start_new_session=True
        )
        assert self._process.stdin
        assert self._process.stdout
        self.reader, self.writer = self._process.stdout, self._process.stdin

    def end(self) -> bytes:
        with contextlib.suppress(OSError):
            self.writer.close()
        try:
            self._process.wait(10)
        except subprocess.TimeoutExpired:
            self._process.kill()
            self._process.wait()
        assert self._process.stderr
        with self._process.stderr as complaints:
            return complaints.read()

    def clean_up(self) -> None:
        self.reader.close()
        self._clean_up()


class Supervised:
    def __init__(self, transport: Transport, job: Job, env: Mapping[str, str]) -> None:
        self._transport, self._job = transport, job
        self._log = BoundedLog(job.log)
        self._status: int | None = None
        self._fault = ""
        self._over = threading.Event()
        self._stopping = threading.Lock()
        self._stopped = False
        self._link = supervisor.Link(transport.reader, transport.writer, 1)
        self._listener = supervisor.in_background(self._listen)
        order = {
            "command": job.command,
            "env": dict(env),
            "stdin": job.stdin,
            "reachable": list(job.reachable),
            "home": {name: base64.b64encode(content).decode() for name, content in job.home.items()},
        }
        self._link.send(supervisor.START, json.dumps(order).encode())

    def _listen(self) -> None:
        try:
            for kind, channel, data in self._link.messages():
                if kind == supervisor.OUTPUT:
                    self._log.write(data)
                elif kind == supervisor.OPEN and int(data) in self._job.reachable:
                    self._link.answer(channel, int(data))
                elif kind == supervisor.EXIT:
                    self._status = int(data)
                    self._over.set()
        except OSError as error:  # Such as a full disk under the log. Output that is cut short must not be scored.
            self._fault = f" ({error.strerror})"
        finally:
            self._over.set()

    def wait(self, timeout: float) -> int | None:
        if self._over.wait(timeout) and self._status is None:
            self.stop()
            raise NotMeasured(f"The sandbox ended before its command did{self._fault}:\n{tail(self._job.log, 5)}")
        return self._status

    def connect(self, port: int) -> socket.socket:
        ours, theirs = socket.socketpair()
        self._link.open(port, theirs)
        return ours

    def stop(self) -> None:
        with self._stopping:
            if self._stopped:
                return
            self._stopped = True
            try:
                complaints = self._transport.end()
                self._listener.join()
                self._log.write(complaints)
                self._log.close()
            finally:
                self._transport.clean_up()
