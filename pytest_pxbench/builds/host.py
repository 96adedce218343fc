"""A host pinned to one tree. Attempts start from it, and builds are frozen and compiled against it."""

import os
import re
import shutil
from collections.abc import Collection, Mapping, Sequence
from contextlib import closing, suppress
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
from pytest_pxbench.builds.packages import (
    InstalledPackages,
    failure,
    host_job,
    host_toolchain,
    install,
    numbered,
    run_step,
    was_cut_short,
)
from pytest_pxbench.builds.recording import Recording
from pytest_pxbench.builds.replay_proxy import ReplayProxy
from pytest_pxbench.errors import NotMeasured
from pytest_pxbench.sandbox.protocol import Job, Sandbox
from pytest_pxbench.sandbox.supervised_process import clear_path
from pytest_pxbench.scenario.settings import HostSettings
from pytest_pxbench.text import clip, digest, tail

_MANIFEST = re.compile(
    r"package(-lock)?\.json|yarn\.lock|pnpm-lock\.yaml|requirements.*\.txt|pyproject\.toml|"
    r"(uv|poetry|Pipfile|bun)\.lock|bun\.lockb"
)
_BUILD_CACHES = (".next/cache", "*/.next/cache", "*/*/.next/cache")
"""They can be hundreds of megabytes, which every fresh app would copy."""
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
    recording: Recording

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
        if not self.settings.build:
            return self.compile(self.tree, folder, log, self.installed)
        recipe = self.settings.model_dump_json(include={"setup", "build", "env"})
        home = paths.cache("compiled") / digest(self.tree, recipe, host_toolchain(self.sandbox, self.settings))
        today = home / datetime.now(UTC).date().isoformat()
        with FileLock(home.with_suffix(".lock")):
            if not today.exists():
                shutil.rmtree(home, ignore_errors=True)
                self._build(self.tree, home / "draft", log, self.installed, own_work=True)
                (home / "draft").rename(today)
            shutil.copytree(today, folder, symlinks=True, dirs_exist_ok=True)
        compiled = Compiled(source=folder / "source", files=folder / "files", dependencies=self.installed.dependencies)
        return self._seeded(compiled, log)

    def compile(
        self, tree: str, folder: Path, log: Path, installed: InstalledPackages, *, own_work: bool = False
    ) -> Launcher:
        """Raises AppFailed if a `build` or `seed` command fails."""
        return self._seeded(self._build(tree, folder, log, installed, own_work=own_work or tree == self.tree), log)

    def seed(self, compiled: Compiled, command: str, log: Path, what: str) -> None:
        """Run a command on the build's own data, with its servers up."""
        job = host_job(self.settings, command, compiled.files, log, dependencies=compiled.dependencies)
        self._run(command, beside_processes(job, self.settings), what)

    def _seeded(self, compiled: Compiled, log: Path) -> Launcher:
        for command, what in numbered("seed", self.settings.seed):
            self.seed(compiled, command, log, what)
        return Launcher(compiled, self.settings, self.sandbox)

    def _build(self, tree: str, folder: Path, log: Path, installed: InstalledPackages, *, own_work: bool) -> Compiled:
        compiled = Compiled(source=folder / "source", files=folder / "files", dependencies=installed.dependencies)
        self.tree_store.checkout(tree, compiled.source)
        for link in filter(Path.is_symlink, list(compiled.source.rglob("*"))):
            # Scorers read these files outside any sandbox, so no link may lead out of them.
            if not Path(os.path.realpath(link)).is_relative_to(compiled.source.resolve()):
                link.unlink()
        installed.copy_files_to(compiled.files)
        self.tree_store.checkout(tree, compiled.files)
        for command, what in numbered("build", self.settings.build):
            job = host_job(self.settings, command, compiled.files, log, dependencies=compiled.dependencies)
            with closing(ReplayProxy(self.recording, may_fetch=own_work)) as proxy:
                self._run(command, proxy.serve(job), what, proxy.refused)
        for cache in [cache for pattern in _BUILD_CACHES for cache in compiled.files.glob(pattern)]:
            clear_path(compiled.files, cache.relative_to(compiled.files).as_posix())
        return compiled

    def _run(self, command: str, job: Job, what: str, refused: Sequence[str] = ()) -> None:
        status = run_step(self.sandbox, job, what)
        for relative in job.dependencies:
            clear_path(job.workspace, relative)
        if status != 0:
            kind = NotMeasured if was_cut_short(status) else AppFailed
            lacking = f"\nIt asked for {clip(refused[-1], 200)}, which is not recorded." if refused else ""
            raise kind(f"`{command}` {failure(status)}:\n{tail(job.log)}{lacking}")
