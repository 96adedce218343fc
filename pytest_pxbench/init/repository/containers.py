"""Reading a Dockerfile, a compose file, and the `docker run` of a README."""

import io
import itertools
import re
import shlex
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import yaml
from dockerfile_parse import DockerfileParser

from pytest_pxbench.init.stacks.recipe import peek

_COMPOSE = [f"{stem}.{suffix}" for stem in ("compose", "docker-compose") for suffix in ("yaml", "yml")]
_FOR_DEVELOPING = ("*compose*dev*.y*ml", "*compose*local*.y*ml", "docker/*compose.y*ml", "*compose*prod*.y*ml")
_SERVERS = {"postgres": "postgres|postgis|pgvector|timescale", "mariadb": "mysql|mariadb", "redis": "redis|valkey"}
_WITH_DEFAULT = re.compile(r"\$\{\w+:?-([^${}]*)\}")


@dataclass(frozen=True)
class Dockerfile:
    images: list[str] = field(default_factory=list)
    env: dict[str, str] = field(default_factory=dict)
    text: str = ""


@dataclass(frozen=True)
class Compose:
    servers: dict[str, str] = field(default_factory=dict)
    """The program of each service that is a database, by the service's name."""
    env: dict[str, str] = field(default_factory=dict)
    """Of the app's own services."""
    server_env: dict[str, str] = field(default_factory=dict)
    notes: tuple[str, ...] = ()


def read_dockerfile(*folders: Path) -> Dockerfile:
    names = ("Dockerfile", "docker/Dockerfile", "docker/*Dockerfile", "docker/prod*/**/Dockerfile")
    text = next((peek(path) for folder in folders for name in names for path in sorted(folder.glob(name))), "")
    with suppress(ValueError, IndexError):
        parser = DockerfileParser(fileobj=io.BytesIO(text.encode(errors="replace")))
        return Dockerfile(list(filter(None, parser.parent_images)), dict(parser.envs), text)
    return Dockerfile(text=text)


def read_compose(*folders: Path) -> Compose:
    """The default file, or else the one for developing. One named for a database is only an option."""
    files = (path for name in (*_COMPOSE, *_FOR_DEVELOPING) for each in folders for path in sorted(each.glob(name)))
    if not (file := next(files, None)):
        return Compose()
    try:
        services = dict(yaml.safe_load(peek(file))["services"])
    except (yaml.YAMLError, TypeError, KeyError, ValueError, RecursionError):
        return Compose(notes=(f"{file.name} is not valid YAML with a table of services, so it is left out.",))
    services = {name: each for name, each in services.items() if isinstance(each, dict) and not each.get("profiles")}
    servers = {
        str(name): program
        for name, service in services.items()
        for program, images in _SERVERS.items()
        if re.search(rf"(^|/)({images})(db|ql)?([:@]|-stack|-server|$)", str(service.get("image", "")))
    }
    others = [service for name, service in services.items() if name not in servers]
    own = [service for service in others if "build" in service] or others[:1]
    server_env = {name: value for server in servers for name, value in _environment(services[server]).items()}
    return Compose(
        servers,
        {name: value for service in own for name, value in _environment(service).items()},
        {name: value for name, value in server_env.items() if "$" not in value},  # The rest come from a .env file.
    )


def readme_variables(folder: Path) -> dict[str, str]:
    """Those that the README's first `docker run` sets."""
    text = "".join(map(peek, sorted(folder.glob("[Rr][Ee][Aa][Dd][Mm][Ee]*"))[:1])).replace("\\\n", " ")
    with suppress(ValueError, StopIteration):
        words = shlex.split(next(re.finditer(r"docker run .*", text))[0])
        pairs = (word for flag, word in itertools.pairwise(words) if flag in ("-e", "--env"))
        return dict(pair.split("=", 1) for pair in pairs if "=" in pair)
    return {}


def _environment(service: dict[str, Any]) -> dict[str, str]:
    given = service.get("environment") or {}
    pairs = given.items() if isinstance(given, dict) else (str(each).partition("=")[::2] for each in given)
    texts = {str(name): _as_text(value) for name, value in pairs}
    return {name: _WITH_DEFAULT.sub(r"\1", value) for name, value in texts.items()}


def _as_text(value: object) -> str:
    return str(value).lower() if isinstance(value, bool) else str(value) if isinstance(value, str | int | float) else ""
