"""Our end of the link to a supervisor, which every built-in sandbox runs its command under."""

import contextlib
import json
import os
import shutil
import socket
import subprocess
import threading
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

from pytest_pxbench.errors import NotMeasured
from pytest_pxbench.sandbox import supervisor
from pytest_pxbench.sandbox.base import Job
from pytest_pxbench.sandbox.log import BoundedLog
from pytest_pxbench.text import tail

SUPERVISOR = Path(supervisor.__file__)
_REGISTRY_VARIABLES = ("NPM_CONFIG_", "PIP_", "UV_", "SSL_CERT_", "NODE_EXTRA_CA_CERTS", "REQUESTS_CA_BUNDLE")


def environment(job: Job, *, home: str, path: str) -> dict[str, str]:
    """Nothing of the user's environment gets in, but for how to reach a package registry."""
    registry = {
        name: value
        for name, value in os.environ.items()
        if job.network and (name.upper().startswith(_REGISTRY_VARIABLES) or name.upper().endswith("_PROXY"))
    }
    return {"HOME": home, "PATH": path, "LANG": "C.UTF-8", "TZ": "UTC", **registry, **job.env}


def vacant(workspace: Path, relative: str) -> Path:
    """Clear a place for a dependency folder, without following the workspace's links out of it."""
    place = workspace / relative
    if not place.parent.resolve().is_relative_to(workspace.resolve()):
        raise NotMeasured(f"{relative} lies behind a link that leaves the workspace.")
    place.parent.mkdir(parents=True, exist_ok=True)
    if place.is_symlink() or place.is_file():
        place.unlink()
    shutil.rmtree(place, ignore_errors=True)
    return place


class Supervised:
    def __init__(self, argv: Sequence[str], job: Job, env: Mapping[str, str], clean_up: Callable[[], object]) -> None:
        self._job, self._clean_up = job, clean_up
        self._log = BoundedLog(job.log)
        self._status: int | None = None
        self._over = threading.Event()
        self._stopping = threading.Lock()
        self._stopped = False
        # Its own session, so that Ctrl-C reaches only us and we end it in good order.
        self._process = subprocess.Popen(
            argv,
            cwd=job.workspace,
            env={},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            start_new_session=True,
        )
        assert self._process.stdin
        assert self._process.stdout
        self._pipes = self._process.stdin, self._process.stdout
        self._link = supervisor.Link(self._process.stdout, self._process.stdin)
        self._listener = supervisor.in_background(self._listen)
        order = {"command": job.command, "env": dict(env), "stdin": job.stdin}
        self._link.send(supervisor.START, json.dumps(order).encode())

    def _listen(self) -> None:
        try:
            for kind, _, data in self._link.messages():
                if kind == supervisor.OUTPUT:
                    self._log.write(data)
                elif kind == supervisor.EXIT:
                    self._status = int(data)
                    self._over.set()
        finally:
            self._over.set()

    def wait(self, timeout: float) -> int | None:
        if self._over.wait(timeout) and self._status is None:
            self.stop()
            raise NotMeasured(f"The sandbox ended before its command did:\n{tail(self._job.log, 5)}")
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
            commands, replies = self._pipes
            with contextlib.suppress(OSError):
                commands.close()
            try:
                self._process.wait(10)
            except subprocess.TimeoutExpired:
                self._process.kill()
                self._process.wait()
            self._listener.join()
            replies.close()
            if complaints := self._process.stderr:
                with complaints:
                    self._log.write(complaints.read())
            self._log.close()
            self._clean_up()
