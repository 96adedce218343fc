"""How an app is installed, built and started, and helpers for reading its files."""

import os
import shlex
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from pytest_pxbench.scenario.settings import ProcessSettings
from pytest_pxbench.text import decode

_MAX_BYTES = 20_000_000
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
    setup_reads: tuple[str, ...] = ()
    migrate: tuple[str, ...] = ()
    """Commands that make the tables, and need the database."""
    optional: tuple[str, ...] = ()
    """Commands that may make tables, files or sample data. Those that work are kept."""
    other_starts: tuple[str, ...] = ()
    """To try if `start` fails."""
    other_env: tuple[dict[str, str], ...] = ()
    """To try if the app fails with `env` alone."""
    processes: tuple[ProcessSettings, ...] = ()
    languages: dict[str, Path] = field(default_factory=dict)
    """The folder of its Python part, and of its Node part."""
    servers: dict[str, str] = field(default_factory=dict)
    """The database servers that its source insists on, each with its default address, if any."""
    env: dict[str, str] = field(default_factory=dict)
    manage: str = ""
    """The command that runs Django's manage.py."""
    stateless: bool = False
    """Whether nothing suggests that it keeps data in memory."""
    notes: tuple[str, ...] = ()


def within(recipe: Recipe, root: Path) -> Recipe:
    """The recipe of an app, for a host that is a folder above it."""
    if recipe.root == root:
        return recipe
    enter = f"cd {shlex.quote(recipe.root.relative_to(root).as_posix())} && "
    lists = ("setup", "build", "checks", "migrate", "optional", "other_starts")
    moved: dict[str, Any] = {name: tuple(enter + each for each in getattr(recipe, name)) for name in lists}
    return replace(
        recipe, root=root, start=enter + recipe.start, manage=recipe.manage and enter + recipe.manage, **moved
    )


def peek(path: Path) -> str:
    """A file's text, or an empty one if it cannot be read, so that one odd file does not stop the search."""
    try:
        if not path.is_file() or path.stat().st_size > _MAX_BYTES:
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
