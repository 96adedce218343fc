import contextlib
import os
import time
from pathlib import Path


def own_sleep():
    """A long command that no test on another worker runs."""
    return f"sleep 7200.{os.getpid()}"


def running_with(command):
    """The processes whose command line is exactly this."""
    found = []
    for process in Path("/proc").glob("[0-9]*"):
        with contextlib.suppress(OSError):
            if (process / "cmdline").read_bytes().replace(b"\0", b" ").strip() == command.encode():
                found.append(int(process.name))
    return found


def wait_until(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)
