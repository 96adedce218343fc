"""Reaching the engine, and removing the containers that killed runs left on it."""

import contextlib
import os
import socket
import time
from collections.abc import Iterator
from pathlib import Path

import docker
from docker.errors import DockerException

from pytest_pxbench.errors import NotMeasured

OWNER = "pxbench.owner"
"""A container's label. Labels cannot be read from inside."""
_ABANDONED_SECONDS = 86_400


@contextlib.contextmanager
def engine_errors() -> Iterator[None]:
    try:
        yield
    except (DockerException, OSError) as error:
        raise NotMeasured(f"Docker failed: {getattr(error, 'explanation', None) or error}") from None


def connect() -> docker.APIClient:
    with engine_errors():
        return docker.from_env(timeout=600, max_pool_size=64).api


def owner() -> str:
    return f"{_machine()} {os.getpid()}"


def remove_leftovers(api: docker.APIClient) -> list[str]:
    """Remove the containers whose process is gone, and return their ids."""
    removed = []
    with engine_errors():
        for container in api.containers(all=True, filters={"label": OWNER}):
            machine, _, pid = container["Labels"][OWNER].rpartition(" ")
            # Another machine's process cannot be seen, but its container stops once that process is gone.
            abandoned = container["State"] != "running" and time.time() - container["Created"] > _ABANDONED_SECONDS
            if abandoned or (machine == _machine() and not _is_alive(int(pid))):
                with contextlib.suppress(DockerException):  # Another run may be removing it too.
                    api.remove_container(container["Id"], force=True, v=True)
                    removed.append(container["Id"][:12])
    return removed


def _machine() -> str:
    processes = Path("/proc/self/ns/pid")
    return f"{socket.gethostname()}/{processes.stat().st_ino if processes.exists() else 0}"


def _is_alive(pid: int) -> bool:
    try:
        os.kill(pid, 0)
    except OSError as error:
        return isinstance(error, PermissionError)
    return True
