"""The programs that `host.programs` asks for: finding a version that fits on this machine, or fetching one."""

import os
import re
import shlex
import shutil
import subprocess
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from filelock import FileLock
from semantic_version import NpmSpec, Version

from pytest_pxbench import paths
from pytest_pxbench.activity import activity
from pytest_pxbench.errors import NotMeasured
from pytest_pxbench.sandbox import toolchains
from pytest_pxbench.text import digest, one_line

_FETCH_SECONDS = 600
_MANAGERS = (".asdf/installs/*/*", ".local/share/mise/installs/*/*")


class MissingProgram(NotMeasured):
    pass


@dataclass(frozen=True)
class Kind:
    title: str
    commands: tuple[str, ...]
    """The first tells the version, and the others lie beside it."""
    advice: str
    homes: tuple[str, ...] = ()
    """Where version managers install it, under the home folder."""
    releases: tuple[str, ...] = ()
    """The series to choose from where one must be fetched, in order of preference. The default image has the first."""
    conda: str = ""
    debian: str = ""


KINDS = {
    "python": Kind(
        "Python",
        ("python3",),
        "Install it with uv, pyenv or your system's packages",
        (".pyenv/versions/*", ".local/share/uv/python/*"),
        ("3.11", "3.12", "3.13", "3.14", "3.15", "3.10", "3.9", "3.8"),
        conda="python",
    ),
    "node": Kind(
        "Node.js",
        ("node", "npm", "npx"),
        "Install it with nvm, fnm, mise or your system's packages",
        (".nvm/versions/node/*", ".local/share/fnm/node-versions/*/installation", ".volta/tools/image/node/*"),
        ("22", "24", "20", "26", "18", "16"),
        conda="nodejs",
    ),
    "postgres": Kind(
        "PostgreSQL",
        ("postgres", "initdb", "pg_isready", "psql", "createdb", "createuser"),
        "On Debian or Ubuntu: sudo apt-get install postgresql",
        releases=("17", "18", "16", "15", "14"),
        conda="postgresql",
        debian="postgresql",
    ),
    "mariadb": Kind(
        "MariaDB",
        ("mariadbd",),
        "On Debian or Ubuntu: sudo apt-get install mariadb-server",
        debian="mariadb-server",
    ),
    "redis": Kind(
        "Redis",
        ("redis-server",),
        "On Debian or Ubuntu: sudo apt-get install redis-server",
        releases=("8", "7"),
        conda="redis-server",
        debian="redis-server",
    ),
}


@dataclass(frozen=True)
class Provided:
    """What a sandbox on this machine must show for a job to find its programs."""

    path: Path
    """The folder to put first on PATH."""
    files: tuple[Path, ...]


def release_for(name: str, versions: str) -> str | None:
    """The series to fetch, such as 3.13."""
    wanted = NpmSpec(versions)
    return next((each for each in KINDS[name].releases if Version.coerce(f"{each}.99.99") in wanted), None)


def provide(wanted: Mapping[str, str]) -> Provided:
    """Raises MissingProgram. Scripts start the programs, since their own folders may hold other versions too."""
    found = {name: find(name, versions) for name, versions in wanted.items()}
    commands: dict[str, Path] = {}
    for name, program in found.items():
        first, *others = KINDS[name].commands
        commands |= {first: program} | {each: program.with_name(each) for each in others}
    commands |= {"python": found["python"]} if "python" in found else {}
    folder = paths.mounted_cache("programs") / digest(*map(str, found.values()))
    with FileLock(folder.with_suffix(".lock")):
        folder.mkdir(exist_ok=True)
        for command, program in commands.items():
            if program.exists() and not (script := folder / command).exists():
                script.write_text(f'#!/bin/sh\nexec {shlex.quote(str(program))} "$@"\n')
                script.chmod(0o755)
    return Provided(folder, tuple(found.values()))


@cache
def find(name: str, versions: str) -> Path:
    kind, wanted = KINDS[name], NpmSpec(versions)
    for candidates in (_usual(name), _installed(kind)):
        fitting = [(version, each) for each in candidates if (version := _version(each)) and version in wanted]
        if fitting:
            return min(fitting)[1]  # An app's locked packages are likeliest to be built for the oldest.
    described = f"{kind.title} {versions}".removesuffix(" *")
    release, tool = release_for(name, versions), shutil.which("micromamba") or shutil.which("mamba")
    if not (release and tool):
        otherwise = " With micromamba on PATH it is fetched for you." if release else ""
        raise MissingProgram(f"The app needs {described}, which this machine lacks. {kind.advice}.{otherwise}")
    program = _fetch(tool, kind, release)
    if not (version := _version(program)) or version not in wanted:
        raise MissingProgram(f"The app needs {described}, and conda-forge has {version}. {kind.advice}.")
    return program


def _usual(name: str) -> list[Path]:
    return [each for each in toolchains.programs() if each.name.startswith(name)]


def _installed(kind: Kind) -> Iterator[Path]:
    folders = [Path(each) for each in (*os.get_exec_path(), "/usr/sbin") if Path(each).name != "shims"]
    folders += [each for home in (*kind.homes, *_MANAGERS) for each in Path.home().glob(f"{home}/bin")]
    folders += Path("/usr/lib/postgresql").glob("*/bin")
    folders += [done.parent / "bin" for done in paths.mounted_cache("programs").glob(f"{kind.conda}-*/done")]
    named = re.compile(rf"{kind.commands[0]}(\.\d+)?")
    for folder in folders:
        for path in sorted(folder.glob(f"{kind.commands[0]}*")):
            if named.fullmatch(path.name):
                # Redis is one program under several names, and acts by the one that it was called by.
                yield (
                    real if (real := path.resolve()).name.startswith(kind.commands[0]) else folder.resolve() / path.name
                )


@cache
def _version(program: Path) -> Version | None:
    try:
        said = subprocess.run([program, "--version"], capture_output=True, text=True, timeout=20, check=False).stdout
    except (OSError, subprocess.TimeoutExpired):
        return None
    number = re.search(r"\d+\.\d+(\.\d+)?", said.replace(str(program), ""))
    return Version.coerce(number[0]) if number else None


def _fetch(tool: str, kind: Kind, release: str) -> Path:
    prefix = paths.mounted_cache("programs") / f"{kind.conda}-{release}"
    command = [tool, "create", "--yes", "--quiet", "--override-channels", "--channel=conda-forge", f"--prefix={prefix}"]
    with FileLock(f"{prefix}.lock"), activity(f"fetching {kind.title} {release} from conda-forge"):
        if not (prefix / "done").exists():
            shutil.rmtree(prefix, ignore_errors=True)
            try:
                subprocess.run(
                    [*command, f"{kind.conda}={release}"], capture_output=True, timeout=_FETCH_SECONDS, check=True
                )
            except subprocess.SubprocessError as error:
                said = one_line((getattr(error, "stderr", None) or b"").decode(errors="replace"), 200)
                cause = f"{kind.title} {release} could not be fetched from conda-forge: {said or 'no answer'}"
                raise MissingProgram(f"{cause}\n{kind.advice}.") from None
            (prefix / "done").touch()
    return (prefix / "bin" / kind.commands[0]).resolve()
