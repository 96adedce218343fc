"""What each program's file defines: how to install it, and how to start it headless behind the gateway."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from pytest_pxbench.providers.base import Provider


@dataclass(frozen=True)
class LaunchRequest:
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
    launch: Callable[[LaunchRequest], Launch]


def from_npm(package: str) -> str:
    return f"npm install --no-audit --no-fund --prefix . {package}@{{version}}"
