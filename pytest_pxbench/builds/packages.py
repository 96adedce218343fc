"""Run a host's `setup` once, and keep what it made."""

import json
import os
import re
import shutil
import signal
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from filelock import FileLock

from pytest_pxbench import paths
from pytest_pxbench.activity import activity
from pytest_pxbench.builds.frozen_trees import TreeStore
from pytest_pxbench.errors import NotMeasured
from pytest_pxbench.records.base import write_whole
from pytest_pxbench.redaction import redact
from pytest_pxbench.sandbox import package_registries
from pytest_pxbench.sandbox.programs import provide
from pytest_pxbench.sandbox.protocol import Job, Sandbox, run_job, toolchain
from pytest_pxbench.scenario.settings import HostSettings
from pytest_pxbench.text import counted, decode, digest, one_line, printable, tail

COMMAND_SECONDS = 1200
BUSY_SHARE = 0.25
"""A timeout is the build's fault only if the untouched host needs less than this share of the same limit."""
_FOR_INSTALLERS = re.compile(r"(NODE|NPM|PNPM|YARN|BUN|PIP|PIPENV|UV|POETRY)_", re.IGNORECASE)
_COLOURS = re.compile(r"\x1b\[[\d;?]*[A-Za-z]")


class SetupFailed(NotMeasured):
    pass


@dataclass(frozen=True)
class InstalledPackages:
    """What `setup` added to a tree."""

    folder: Path
    dependencies: dict[str, Path]
    """Package folders, which are too big to copy and are shown in place."""
    files: frozenset[str]

    def made(self, name: str) -> bool:
        return name in self.files or any(f"{name}/".startswith(f"{folder}/") for folder in self.dependencies)

    def copy_files_to(self, workspace: Path) -> None:
        for name in self.files:
            (workspace / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy2(self.folder / name, workspace / name, follow_symlinks=False)


@dataclass(frozen=True)
class Proxy:
    port: int
    variables: Mapping[str, str]


def host_job(settings: HostSettings, command: str, workspace: Path, log: Path, **more: Any) -> Job:
    """A job with the host's variables, image and programs."""
    job = Job(command=command, workspace=workspace, log=log, env=settings.env, image=settings.image)
    return replace(job, programs=settings.programs, **more)


def host_toolchain(sandbox: Sandbox, settings: HostSettings) -> str:
    """An id of the programs that the host's commands find. Raises MissingProgram."""
    own = toolchain(sandbox, settings.image)
    if not settings.programs:
        return own
    return f"{own} {sorted(settings.programs.items()) if sandbox.name == 'docker' else provide(settings.programs).path}"


def run_step(sandbox: Sandbox, job: Job, what: str) -> int | None:
    """Run one of the host's commands, and show its latest output while it takes long."""

    def latest() -> str:
        lines = _COLOURS.sub("", decode(job.log.read_bytes()[before:]) if job.log.exists() else "").strip().splitlines()
        return f"{counted(len(lines), 'line')}: {one_line(printable(redact(lines[-1])), 70)}" if lines else ""

    before = job.log.stat().st_size if job.log.exists() else 0
    with activity(what, latest):
        return run_job(sandbox, job, COMMAND_SECONDS)


def numbered(stage: str, commands: Sequence[str]) -> Iterator[tuple[str, str]]:
    """Each command, and how to name it to someone who waits."""
    for number, command in enumerate(commands, 1):
        yield (
            command,
            f"{stage} {number} of {len(commands)}: `{one_line(command.rpartition('&&')[2].partition('||')[0], 60)}`",
        )


def _inputs(tree: str, tree_store: TreeStore, settings: HostSettings) -> list[str]:
    """What decides the result of `setup`."""
    if not settings.setup_reads:
        return [tree, settings.model_dump_json(include={"setup", "env"})]
    read = [f"{name} {blob}" for name, blob in tree_store.blobs(tree).items() if settings.is_read_by_setup(name)]
    variables = [f"{name}={value}" for name, value in settings.env.items() if _FOR_INSTALLERS.match(name)]
    return [*read, *sorted(variables), *settings.setup]


def install(
    tree: str, tree_store: TreeStore, settings: HostSettings, sandbox: Sandbox, proxy: Proxy | None = None
) -> InstalledPackages:
    """Run `setup`, or take its result from the cache. With a proxy, `setup` has no other network."""
    home = paths.mounted_cache("hosts") / digest(
        *_inputs(tree, tree_store, settings), host_toolchain(sandbox, settings)
    )
    folder, done, log = home / "workspace", home / "done", home / "setup.log"
    if not settings.setup:
        return InstalledPackages(folder, {}, frozenset())
    with FileLock(home.with_suffix(".lock")):
        if not done.exists():
            shutil.rmtree(home, ignore_errors=True)
            tree_store.checkout(tree, folder)
            for command, what in numbered("setup", settings.setup):
                job = host_job(settings, command, folder, log, network=True)
                if proxy:
                    env, readable = {**job.env, **proxy.variables}, package_registries.certificates()
                    job = replace(job, network=False, env=env, reachable=[proxy.port], readable=readable)
                if (status := run_step(sandbox, job, what)) != 0:
                    raise SetupFailed(f"The setup command `{command}` {failure(status)}:\n{tail(log)}")
            # Another tree may use this result, and must not get this one's files with it.
            write_whole(done, json.dumps(tree_store.files(tree)).encode())
    own = {*json.loads(done.read_bytes() or "[]"), *tree_store.files(tree)}
    dependencies, files = {}, set()
    for parent, folders, filenames in os.walk(folder):
        for path in [Path(parent, name) for name in (*folders, *filenames)]:
            name = path.relative_to(folder).as_posix()
            if path.is_symlink() or not path.is_dir():
                files.add(name)
            elif path.name == "node_modules" or (path / "pyvenv.cfg").exists():
                dependencies[name] = path
                folders.remove(path.name)
    return InstalledPackages(folder, dependencies, frozenset(files - own))


def ending_signal(status: int) -> signal.Signals | None:
    """The signal that ended a process, as Python reports it or as a shell does."""
    number = -status if status < 0 else status - 128
    return signal.Signals(number) if number in set(signal.Signals) else None


def was_cut_short(status: int | None) -> bool:
    """A timeout or a signal, as for lack of memory, may be the machine's doing and not the code's."""
    return status is None or ending_signal(status) is not None


def failure(status: int | None) -> str:
    if status is None:
        return "ran out of time"
    return f"was killed by {ended.name}" if (ended := ending_signal(status)) else f"exited with status {status}"
