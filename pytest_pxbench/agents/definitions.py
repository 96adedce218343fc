"""`[tool.pxbench.agents]` in `pyproject.toml`."""

from pathlib import Path, PurePosixPath
from typing import Annotated

from pydantic import Field

from pytest_pxbench.errors import Refusal
from pytest_pxbench.scenario.settings import Table, Text, Texts, read_toml
from pytest_pxbench.text import read_bytes

MAX_FILES_BYTES = 20_000_000


class Definition(Table):
    base: Text | None = None
    version: Annotated[str, Field(pattern=r"^\d[\w.+-]*$")] | None = None
    model: Text | None = None
    args: Texts = ()
    command: Text | None = None
    setup: Texts = ()
    env: dict[str, str] = {}
    files: dict[Text, Text] = {}
    """Maps the path that the agent sees to the user's file or folder."""


class _Section(Table):
    agents: dict[str, Definition] = {}


def read_definitions(cwd: Path) -> tuple[dict[str, Definition], Path]:
    """The definitions in the nearest `pyproject.toml`, by name, and that file's path."""
    for folder in (cwd, *cwd.parents):
        if (path := folder / "pyproject.toml").is_file():
            agents = read_toml(_Section, path, "project's settings", ("tool", "pxbench")).agents
            return {name.lower(): definition for name, definition in agents.items()}, path
    return {}, cwd / "pyproject.toml"


def read_files(definition: Definition, pyproject: Path) -> dict[str, bytes]:
    """The content of a definition's files, by the path that the agent sees. Paths in its home begin with `~/`."""
    files, room = {}, MAX_FILES_BYTES
    for target, source in definition.files.items():
        place, path = PurePosixPath(target.replace("\\", "/")), pyproject.parent / source.replace("\\", "/")
        if place.is_absolute() or {"..", ".git"} & set(place.parts):
            raise Refusal(f"{pyproject}: {target!r} leaves the workspace. Write it like 'AGENTS.md' or '~/.config/x'.")
        for file in sorted(filter(Path.is_file, path.rglob("*"))) if path.is_dir() else [path]:
            content = files[str(place / file.relative_to(path))] = read_bytes(file, "agent's file", room)
            room -= len(content)
    return files
