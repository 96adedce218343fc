"""The sandbox protocol."""

import socket
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Protocol

from pytest_pxbench.sandbox import toolchains

SCORERS = "/opt/scorers"


@dataclass(frozen=True, kw_only=True)
class Job:
    """A shell command, and all that it may see."""

    command: str
    workspace: Path
    """The folder that the command runs in."""
    log: Path
    """Standard output and error are appended here."""
    stdin: str = ""
    env: Mapping[str, str] = field(default_factory=dict)
    dependencies: Mapping[str, Path] = field(default_factory=dict)
    """Cached folders to show at these paths inside the workspace. Writes must not reach the cache."""
    readable: Sequence[Path] = ()
    """Files and folders to show, read-only, at their own paths."""
    network: bool = False
    keep: bool = True
    """Whether what the command writes must be in `workspace` once it has stopped."""
    reachable: Sequence[int] = ()
    """Ports of this machine's loopback that the command finds on its own, under the same numbers."""
    home: Mapping[str, bytes] = field(default_factory=dict)
    """Files to put into the empty home folder, by relative path."""
    scorers: Path | None = None
    """A folder to show read-only at /opt/scorers, or wherever $SCORERS says."""
    image: str | None = None
    """The base image, for a sandbox that has images."""
    programs: Mapping[str, str] = field(default_factory=dict)
    """The versions of Python, Node and database servers that the command must find, by name."""


class Process(Protocol):
    def wait(self, timeout: float) -> int | None:
        """The command's exit status, or None if it still runs after `timeout` seconds."""

    def connect(self, port: int) -> socket.socket:
        """A stream to that port of the sandbox's loopback. It ends at once if nothing listens."""

    def stop(self) -> None:
        """End the command and everything that it started. Safe to call twice, from any thread."""


class Sandbox(Protocol):
    name: str

    def unavailable(self) -> str | None:
        """Why this sandbox does not work here, with the fix; None if it does."""

    def start(self, job: Job) -> Process: ...


def toolchain(sandbox: Sandbox, image: str | None) -> str:
    """An id of the programs that a job would find. Installed packages are cached under it."""
    if own := getattr(sandbox, "toolchain", None):
        return str(own(image))
    return " ".join([sandbox.name, *map(str, toolchains.programs())])


def run_job(sandbox: Sandbox, job: Job, timeout: float) -> int | None:
    process = sandbox.start(job)
    try:
        return process.wait(timeout)
    finally:
        process.stop()
