"""What each program's file defines: how to install it, and how to start it headless behind the gateway."""

import json
import shlex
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
    is_translated: bool = False
    """Whether the gateway carries its calls to a model of another provider's."""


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
    starts: str
    """A shell command, in the folder that it was installed into, that fails if it cannot start."""
    needs: Mapping[str, str] = field(default_factory=dict)
    """The other commands that it must find in the sandbox, each with its package."""
    providers: tuple[Provider, ...]
    translated_from: Provider | None = None
    """The protocol that it is given for a model of any other provider's, if the gateway can translate that."""
    launch: Callable[[LaunchRequest], Launch]


def from_npm(package: str) -> str:
    """Its install script puts the real program in place of a stub, and from npm 12 on that must be allowed."""
    manifest = json.dumps({"allowScripts": {package: True}})
    install = f"npm install --no-audit --no-fund --ignore-scripts=false --prefix . {package}@{{version}}"
    return f"echo {shlex.quote(manifest)} > package.json && {install}"
