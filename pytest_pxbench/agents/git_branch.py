"""`git:REF`: a branch, scored against its merge base."""

import os
import shlex
from dataclasses import dataclass
from pathlib import Path

from pytest_pxbench.agents.finished_work import FinishedWork
from pytest_pxbench.builds.git import ask
from pytest_pxbench.builds.source_reader import SourceReader
from pytest_pxbench.errors import Refusal

WORKTREE = "WORKTREE"
"""In place of a revision: the files as they are now, uncommitted and untracked ones too."""
_DEFAULT_BRANCHES = ("origin/HEAD", "origin/main", "origin/master", "main", "master")
_TARGET_VARIABLES = {"GITHUB_BASE_REF": "GITHUB_WORKSPACE", "CI_MERGE_REQUEST_TARGET_BRANCH_NAME": "CI_PROJECT_DIR"}
"""Each variable that names a pull request's target, with the one that names the job's checkout."""
_DEEPEN = (
    "This clone is shallow, so run `git fetch --unshallow origin '+refs/heads/*:refs/remotes/origin/*'`, "
    "or give actions/checkout `fetch-depth: 0`."
)


@dataclass(frozen=True)
class Branch(FinishedWork):
    """`REF` or `BASE...REF`, in the repository that holds the host."""

    revisions: str

    @property
    def is_uncommitted(self) -> bool:
        return self.revisions.rpartition("...")[2] == WORKTREE

    def tree(self, sources: SourceReader, host: str) -> str:
        if self.is_uncommitted:
            return sources.patched(sources.from_folder(sources.scenario.host_folder))
        commit = self._commit(sources.scenario.host_folder, self.revisions.rpartition("...")[2])
        return sources.patched(sources.from_commit(commit))

    def merge_base(self, folder: Path) -> str:
        """The commit that is the host for this build."""
        base, _, ref = self.revisions.rpartition("...")
        commit = self._commit(folder, "HEAD" if self.is_uncommitted else ref)
        base = base or self._target_branch(folder) or self._default_branch(folder)
        common = ask(folder, "merge-base", self._commit(folder, base), commit)
        if not common:
            raise self._refusal(folder, f"{ref} and {base} share no commit here.", "Name a base: git:BASE...REF")
        if common == commit and not self.is_uncommitted:
            raise self._refusal(
                folder,
                f"{ref} has no commit beyond {base}.",
                f"Name a base: git:{ref}~1...{ref}. For uncommitted work, give git:{WORKTREE}.",
            )
        return common

    def _commit(self, folder: Path, ref: str) -> str:
        if not ask(folder, "rev-parse", "--git-dir"):
            raise Refusal(f"git:{self.revisions}: the host {folder} is in no git repository. Use dir: or patch:.")
        if commit := ask(folder, "rev-parse", "--verify", "--end-of-options", f"{ref}^{{commit}}"):
            return commit
        raise self._refusal(folder, f"{folder} has no revision {ref!r}.", "Correct it, or `git fetch` it.")

    def _target_branch(self, folder: Path) -> str | None:
        """The branch that the CI job's pull request would be merged into."""
        for variable, checkout in _TARGET_VARIABLES.items():
            name = os.environ.get(variable, "").strip()
            # The variable applies only to the job's own checkout, and a job may score another repository.
            if not name or not folder.resolve().is_relative_to(Path(os.environ.get(checkout) or "/").resolve()):
                continue
            for ref in (f"refs/remotes/origin/{name}", f"refs/heads/{name}"):
                if ask(folder, "rev-parse", "--verify", ref):
                    return ref
            fetch = shlex.join(["git", "fetch", "origin", f"+refs/heads/{name}:refs/remotes/origin/{name}"])
            cause = f"{variable} says that the pull request goes into {name}, which this clone lacks."
            raise self._refusal(folder, cause, f"Run `{fetch}`, or name a base: git:BASE...REF")
        return None

    def _default_branch(self, folder: Path) -> str:
        for name in _DEFAULT_BRANCHES:
            if ask(folder, "rev-parse", "--verify", name):
                return name
        raise self._refusal(folder, f"{folder} has no default branch.", "Name a base: git:BASE...REF")

    def _refusal(self, folder: Path, cause: str, fix: str) -> Refusal:
        shallow = ask(folder, "rev-parse", "--is-shallow-repository") == "true"
        return Refusal(f"git:{self.revisions}: {cause} {_DEEPEN if shallow else fix}")
