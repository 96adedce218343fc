"""Run a host's `setup` once, and keep what it made."""

import os
import shutil
import signal
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from filelock import FileLock

from pytest_pxbench import paths
from pytest_pxbench.builds.frozen_trees import TreeStore
from pytest_pxbench.errors import NotMeasured
from pytest_pxbench.sandbox import package_registries
from pytest_pxbench.sandbox.protocol import Job, Sandbox, run_job, toolchain
from pytest_pxbench.scenario.settings import HostSettings
from pytest_pxbench.text import digest, tail

COMMAND_SECONDS = 1200
BUSY_SHARE = 0.25
"""A timeout is the build's fault only if the untouched host needs less than this share of the same limit."""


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
    """A job with the host's variables and image."""
    return replace(Job(command=command, workspace=workspace, log=log, env=settings.env, image=settings.image), **more)


def install(
    tree: str, tree_store: TreeStore, settings: HostSettings, sandbox: Sandbox, proxy: Proxy | None = None
) -> InstalledPackages:
    """Run `setup`, or take its result from the cache. With a proxy, `setup` has no other network."""
    recipe = settings.model_dump_json(include={"setup", "env"})
    home = paths.mounted_cache("hosts") / digest(tree, recipe, toolchain(sandbox, settings.image))
    folder, done, log = home / "workspace", home / "done", home / "setup.log"
    if not settings.setup:
        return InstalledPackages(folder, {}, frozenset())
    with FileLock(home.with_suffix(".lock")):
        if not done.exists():
            shutil.rmtree(home, ignore_errors=True)
            tree_store.checkout(tree, folder)
            for command in settings.setup:
                job = host_job(settings, command, folder, log, network=True)
                if proxy:
                    env, readable = {**job.env, **proxy.variables}, package_registries.certificates()
                    job = replace(job, network=False, env=env, reachable=[proxy.port], readable=readable)
                if (status := run_job(sandbox, job, COMMAND_SECONDS)) != 0:
                    raise NotMeasured(f"The setup command `{command}` {failure(status)}:\n{tail(log)}")
            done.touch()
    dependencies, files = {}, set()
    for parent, folders, filenames in os.walk(folder):
        for path in [Path(parent, name) for name in (*folders, *filenames)]:
            name = path.relative_to(folder).as_posix()
            if path.is_symlink() or not path.is_dir():
                files.add(name)
            elif path.name == "node_modules" or (path / "pyvenv.cfg").exists():
                dependencies[name] = path
                folders.remove(path.name)
    return InstalledPackages(folder, dependencies, frozenset(files - set(tree_store.files(tree))))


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
