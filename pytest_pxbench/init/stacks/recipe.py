"""How an app is installed, built and started, and helpers for reading its files."""

import os
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from pytest_pxbench.text import MAX_TEXT_BYTES, decode

_NOT_THE_APP = {"node_modules", "__pycache__", "site-packages", "scenarios", "reports", "tests", "test", "examples"}


@dataclass(frozen=True, kw_only=True)
class Recipe:
    stack: str
    root: Path
    """The host: the app's folder, or the workspace whose lock file it shares."""
    start: str
    setup: tuple[str, ...] = ()
    build: tuple[str, ...] = ()
    checks: tuple[str, ...] = ()
    env: dict[str, str] = field(default_factory=dict)
    manage: str = ""
    """The command that runs Django's manage.py."""
    notes: tuple[str, ...] = ()


def peek(path: Path) -> str:
    """A file's text, or an empty one if it cannot be read, so that one odd file does not stop the search."""
    try:
        if not path.is_file() or path.stat().st_size > MAX_TEXT_BYTES:
            return ""
        return decode(path.read_bytes()).replace("\r\n", "\n")
    except OSError:
        return ""


def folders(root: Path, depth: int) -> Iterator[Path]:
    """The root and its folders of source, shallowest first."""
    level = [root]
    for _ in range(depth + 1):
        yield from level
        inner = (parent / name for parent in level for name in sorted(next(os.walk(parent), ("", [], []))[1]))
        level = [folder for folder in inner if _holds_source(folder)]


def source_files(root: Path, *suffixes: str, depth: int = 3) -> list[Path]:
    return [path for folder in folders(root, depth) for path in sorted(folder.glob("*")) if path.suffix in suffixes]


def _holds_source(folder: Path) -> bool:
    passed_over = folder.name.startswith(".") or folder.name in _NOT_THE_APP or folder.is_symlink()
    return not passed_over and not os.path.lexists(folder / "pyvenv.cfg")
