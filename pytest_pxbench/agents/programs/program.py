"""What an adapter says of its program."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from pytest_pxbench.providers import Provider


@dataclass(frozen=True)
class Order:
    tools: Path
    """The folder that the program was installed into."""
    provider: Provider
    model: str
    brief: str
    env: Mapping[str, str]
    web_search: bool


@dataclass(frozen=True)
class Launch:
    argv: Sequence[str | Path]
    stdin: str = ""
    env: Mapping[str, str] = field(default_factory=dict)
    home: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True, kw_only=True)
class Program:
    name: str
    version: str
    install: str
    """A shell command, with `{version}` in it."""
    providers: tuple[Provider, ...]
    launch: Callable[[Order], Launch]


def from_npm(package: str) -> str:
    return f"npm install --no-audit --no-fund --prefix . {package}@{{version}}"
