"""The book's lock, and whole-file writes that a crash cannot tear."""

import fcntl
import os
from contextlib import contextmanager
from pathlib import Path

from .errors import LockedError


@contextmanager
def locked(folder: Path):
    """Hold the book's write lock, or raise LockedError at once."""
    with open(folder / "lock", "a") as handle:
        try:
            fcntl.flock(handle, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise LockedError(f"{folder} is in use") from None
        yield


def replace(path: Path, data: bytes) -> None:
    """Afterwards path holds either what it held before or all of data."""
    temporary = path.with_name(path.name + ".tmp")
    with open(temporary, "wb") as handle:
        handle.write(data)
        handle.flush()
        os.fsync(handle.fileno())
    os.replace(temporary, path)
