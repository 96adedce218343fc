"""A host pinned to one tree. Attempts start from it, and builds are frozen and compiled against it."""

import os
import re
import shutil
from collections.abc import Collection, Mapping
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import cached_property
from pathlib import Path, PurePosixPath

from filelock import FileLock

from pytest_pxbench import paths
from pytest_pxbench.builds.app import AppFailed, Compiled, Launcher
from pytest_pxbench.builds.extra_servers import beside_processes
from pytest_pxbench.builds.frozen_trees import TooBig, TreeStore
from pytest_pxbench.builds.git import git
from pytest_pxbench.builds.oversize import largest_additions
from pytest_pxbench.builds.packages import COMMAND_SECONDS, InstalledPackages, failure, host_job, install, was_cut_short
from pytest_pxbench.errors import NotMeasured
from pytest_pxbench.sandbox.protocol import Sandbox, run_job, toolchain
from pytest_pxbench.sandbox.supervised_process import clear_path
from pytest_pxbench.scenario.settings import HostSettings
from pytest_pxbench.text import digest, tail

_MANIFEST = re.compile(
    r"package(-lock)?\.json|yarn\.lock|pnpm-lock\.yaml|requirements.*\.txt|pyproject\.toml|(uv|poetry)\.lock"
)
_AUTHOR = {
    f"GIT_{role}_{part}": value
    for role in ("AUTHOR", "COMMITTER")
    for part, value in (("NAME", "Developer"), ("EMAIL", "dev@example.com"))
}


def manifests(changed: tuple[str, ...]) -> list[str]:
    return [name for name in changed if _MANIFEST.fullmatch(PurePosixPath(name).name)]


@dataclass(frozen=True)
class Host:
    tree: str
    tree_store: TreeStore
    settings: HostSettings
    sandbox: Sandbox

    @cached_property
    def installed(self) -> InstalledPackages:
        return install(self.tree, self.tree_store, self.settings, self.sandbox)

    def lay_out(self, workspace: Path, added: Mapping[str, bytes]) -> None:
        """Make an agent's workspace: the app, ready to run, in a repository with one commit."""
        self.tree_store.checkout(self.tree, workspace)
        for name, content in added.items():
            clear_path(workspace, name).write_bytes(content)
        git("init", "--quiet", "--template=", "--initial-branch=main", cwd=workspace)
        with (workspace / ".git" / "config").open("a") as settings:
            settings.write("[user]\n\tname = {GIT_AUTHOR_NAME}\n\temail = {GIT_AUTHOR_EMAIL}\n".format(**_AUTHOR))
        git("add", "--all", "--force", cwd=workspace)
        commit = ("-c", "maintenance.auto=false", "commit", "--quiet", "--allow-empty")
        git(*commit, "--message=Initial commit", cwd=workspace, env=_AUTHOR)
        self.installed.copy_files_to(workspace)
        (workspace / ".git" / "info").mkdir(exist_ok=True)
        made = sorted([*self.installed.files, *self.installed.dependencies])
        (workspace / ".git" / "info" / "exclude").write_text("".join(f"/{name}\n" for name in made))

    def freeze(self, workspace: Path, added: Collection[str]) -> str:
        """Store the workspace as a tree, without the `added` files that the agent's definition put there."""
        return self._freeze(workspace, self._own_files(workspace, added), added)

    def freeze_what_fits(self, workspace: Path, added: Collection[str]) -> tuple[str, list[str]]:
        """The same, but a workspace that is too big loses its largest additions. Returns their names too."""
        with suppress(TooBig):
            return self.freeze(workspace, added), []
        own = self._own_files(workspace, added)
        left_out = largest_additions(workspace, own, self.tree_store.files(self.tree))
        return self._freeze(workspace, own.difference(*left_out.values()), added), list(left_out)

    def _own_files(self, workspace: Path, added: Collection[str]) -> set[str]:
        candidates = [*self.tree_store.files(self.tree), *self.tree_store.unignored(workspace)]
        return {name for name in candidates if not (self.installed.made(name) or name in added)}

    def _freeze(self, workspace: Path, files: set[str], added: Collection[str]) -> str:
        tree = self.tree_store.freeze(workspace, files)
        return self.tree_store.restore(tree, self.tree, added) if added else tree

    def compile_once_a_day(self, folder: Path, log: Path) -> Launcher:
        """The untouched host. It is not kept for longer, since `build` may write today's date into its data."""
        if self.settings.seed or not self.settings.build:
            return self.compile(self.tree, folder, log, self.installed)
        home = paths.cache("compiled") / digest(
            self.tree, self.settings.how_it_runs(), toolchain(self.sandbox, self.settings.image)
        )
        today = home / datetime.now(UTC).date().isoformat()
        with FileLock(home.with_suffix(".lock")):
            if not today.exists():
                shutil.rmtree(home, ignore_errors=True)
                self.compile(self.tree, home / "draft", log, self.installed)
                (home / "draft").rename(today)
            shutil.copytree(today, folder, symlinks=True, dirs_exist_ok=True)
        compiled = Compiled(source=folder / "source", files=folder / "files", dependencies=self.installed.dependencies)
        return Launcher(compiled, self.settings, self.sandbox)

    def compile(self, tree: str, folder: Path, log: Path, installed: InstalledPackages) -> Launcher:
        """Raises AppFailed if a `build` or `seed` command fails."""
        compiled = Compiled(source=folder / "source", files=folder / "files", dependencies=installed.dependencies)
        self.tree_store.checkout(tree, compiled.source)
        for link in filter(Path.is_symlink, list(compiled.source.rglob("*"))):
            # Scorers read these files outside any sandbox, so no link may lead out of them.
            if not Path(os.path.realpath(link)).is_relative_to(compiled.source.resolve()):
                link.unlink()
        installed.copy_files_to(compiled.files)
        self.tree_store.checkout(tree, compiled.files)
        for number, command in enumerate((*self.settings.build, *self.settings.seed)):
            job = host_job(self.settings, command, compiled.files, log, dependencies=compiled.dependencies)
            if number >= len(self.settings.build):
                job = beside_processes(job, self.settings)
            if (status := run_job(self.sandbox, job, COMMAND_SECONDS)) != 0:
                kind = NotMeasured if was_cut_short(status) else AppFailed
                raise kind(f"`{command}` {failure(status)}:\n{tail(log)}")
        for relative in compiled.dependencies if self.settings.build or self.settings.seed else ():
            clear_path(compiled.files, relative)
        return Launcher(compiled, self.settings, self.sandbox)
