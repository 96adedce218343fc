"""The objects of the fixtures `build` and `shell`."""

from dataclasses import dataclass
from pathlib import Path

from pytest_pxbench.builds.app import Launcher
from pytest_pxbench.builds.packages import failure, was_cut_short
from pytest_pxbench.errors import NotMeasured


@dataclass(frozen=True)
class Build:
    """A frozen build. Its folders are shared with other scorers: read them, and change nothing."""

    path: Path
    """Its files."""
    host_path: Path
    """The untouched host's files."""
    changed: tuple[str, ...]
    """Paths that were added, changed or removed."""
    diff: str


@dataclass(frozen=True)
class Shell:
    _launcher: Launcher
    _beside: Path

    def __call__(self, command: str, *, scorers: str | Path | None = None) -> tuple[int, str]:
        """The exit status and the end of the output. `scorers` is a folder, relative to the item's file."""
        folder = None if scorers is None else (self._beside / scorers).resolve()
        if folder and not folder.is_dir():
            raise NotMeasured(f"The scorers {folder} are no folder. Correct the path.")
        status, output = self._launcher.run(command, folder)
        if status is None or was_cut_short(status):
            raise NotMeasured(f"`{command}` {failure(status)}:\n{output}")
        return status, output
