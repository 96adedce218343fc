"""The files that a run needs only while it lasts, which its controller makes and its scorers share."""

import shutil
import tempfile
from contextlib import suppress
from pathlib import Path

from filelock import FileLock, Timeout

from pytest_pxbench import paths
from pytest_pxbench.errors import NotMeasured
from pytest_pxbench.records.runs import BuildId
from pytest_pxbench.text import digest

# Mount tables show this path inside a sandbox, so it does not name us.
_PREFIX = "workspaces-"
_LEAST_FREE_BYTES = 50_000_000
_LOCK = ".in-use"


class Scratch:
    def __init__(self, *, shared: bool = False) -> None:
        """A `shared` folder is made in the cache, where other machines can find it."""
        parent = paths.mounted_cache("shared") if shared else None
        self.path = Path(tempfile.mkdtemp(prefix=_PREFIX, dir=parent)).resolve()
        self._lock = FileLock(self.path / _LOCK, thread_local=False)
        self._lock.acquire()
        (self.path / ".ours").touch()

    def remove(self) -> None:
        shutil.rmtree(self.path, ignore_errors=True)
        self._lock.release()


def remove_leftovers() -> list[Path]:
    """Remove the folders of killed runs. A live run holds the lock on its own."""
    removed = []
    homes = Path(tempfile.gettempdir()), paths.mounted_cache("shared")
    for marker in [marker for home in homes for marker in home.glob(f"{_PREFIX}*/.ours")]:
        with suppress(Timeout, OSError), FileLock(marker.with_name(_LOCK), timeout=0):
            shutil.rmtree(marker.parent, ignore_errors=True)
            removed.append(marker.parent)
    return removed


def require_room(scratch: Path) -> None:
    """Raises NotMeasured on a full disk, so that a failure there is not scored against the build."""
    if shutil.disk_usage(scratch).free < _LEAST_FREE_BYTES:
        raise NotMeasured(f"The disk of {scratch.parent} is full. Make room, and resume the run.")


def scratch_folder(scratch: Path, scenario: str, build: BuildId | None = None) -> Path:
    """The folder of a build, or of the scenario's untouched host."""
    return scratch / digest(scenario, str(build))[:10]
