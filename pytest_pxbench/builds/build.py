"""The `build` fixture's object."""

from dataclasses import dataclass
from pathlib import Path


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
