"""Runs inside a sandbox, with any Python 3: starts each server in turn, then one command beside them."""

from __future__ import annotations

import ctypes
import json
import os
import signal
import socket
import subprocess
import sys
import time
from contextlib import suppress

_STOP_SECONDS = 30
_ADOPT_ORPHANS = 36
Started = list[tuple[str, "subprocess.Popen[bytes]"]]


def _listens(port: int) -> bool:
    with suppress(OSError), socket.create_connection(("localhost", port), 1):
        return True
    return False


def _pause(servers: Started) -> None:
    time.sleep(0.02)
    for command, process in servers:
        # Status 0 may be a launcher that left its server in the background.
        if status := process.poll():
            print(f"`{command}` exited with status {status}.", flush=True)
            sys.exit(status if status > 0 else 128 - status)


def _stop(process: subprocess.Popen[bytes]) -> None:
    """Stop the server cleanly, so that a database's files can be copied."""
    deadline = time.monotonic() + _STOP_SECONDS
    with suppress(OSError):
        os.killpg(process.pid, signal.SIGTERM)
        while time.monotonic() < deadline:
            os.waitpid(-process.pid, os.WNOHANG)  # Raises once the whole group has gone.
            time.sleep(0.02)


def main(command: str, processes: list[tuple[str, int | None, str | None]]) -> int:
    ctypes.CDLL(None).prctl(_ADOPT_ORPHANS, 1)
    servers: Started = []
    for start, port, ready in processes:
        env = {**os.environ, "PORT": str(port or "")}
        servers.append((start, subprocess.Popen(start, shell=True, env=env, start_new_session=True)))
        if port:
            print(f"Waiting for `{start}` to listen on port {port}.", flush=True)
        while (port and not _listens(port)) or (ready and subprocess.call(ready, shell=True, env=env)):
            _pause(servers)
    own = subprocess.Popen(command, shell=True)
    while (status := own.poll()) is None:
        _pause(servers)
    for _, process in reversed(servers):
        _stop(process)
    return status if status >= 0 else 128 - status


if __name__ == "__main__":
    sys.exit(main(*json.loads(sys.argv[1])))
