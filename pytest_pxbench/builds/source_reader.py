"""Reading an app's files from the user's folders and commits."""

import tempfile
from pathlib import Path, PurePosixPath

from pytest_pxbench.builds.frozen_trees import TreeStore
from pytest_pxbench.builds.git import GitError, ask, git, names
from pytest_pxbench.builds.patches import apply_patch
from pytest_pxbench.builds.remote_host import fetch_host
from pytest_pxbench.errors import NotMeasured, Refusal
from pytest_pxbench.records import project_store
from pytest_pxbench.scenario.loader import FILE, HIDDEN, MAP, WAIVERS, Scenario

_GUIDE_FILES = {"claude.md", "agents.md", "gemini.md", ".cursorrules", "copilot-instructions.md"}
_GUIDE_FOLDERS = {".cursor", ".claude"}


class SourceReader:
    """Freezes the user's files, less what an agent must not see."""

    def __init__(self, scenario: Scenario, tree_store: TreeStore, run_folder: Path) -> None:
        self.scenario, self.tree_store = scenario, tree_store
        host = scenario.host_folder
        beside = ["", FILE, scenario.settings.brief, "known-answers", WAIVERS, MAP]
        beside += [HIDDEN] if scenario.settings.task else []
        private = [*(scenario.folder / name for name in beside), *(file.path for file in scenario.rubric)]
        private += filter(None, [scenario.host_patch, scenario.checks_file])
        private = [*map(scenario.in_checkout, private), run_folder.resolve()]
        self._private = [PurePosixPath(path.relative_to(host)) for path in private if host in path.parents]

    def host(self, commit: str | None = None) -> str:
        """The host's tree: at that commit, or else at the scenario's pinned one, or else as it lies in its folder."""
        pinned = fetch_host(self.scenario) if self.scenario.clone else None
        commit = commit or pinned
        tree = self.from_commit(commit) if commit else self.from_folder(self.scenario.host_folder)
        if not self.tree_store.files(tree):
            cause = "host.path holds no files that git would keep."
            raise Refusal(f"{self.scenario.file}: {cause} Correct it, or its .gitignore.")
        return self.patched(tree)

    def patched(self, tree: str) -> str:
        """The tree with the scenario's `host.patch`, if it has one."""
        patch = self.scenario.host_patch
        return apply_patch(patch, self.tree_store, tree, self.scenario.host_folder) if patch else tree

    def from_folder(self, folder: Path) -> str:
        listed = self._tracked(folder) or self.tree_store.unignored(folder)
        return self._freeze(folder, listed)

    def from_commit(self, commit: str) -> str:
        """The host's folder as it is in that commit of its repository."""
        host = self.scenario.host_folder
        root, prefix = ask(host, "rev-parse", "--show-toplevel"), ask(host, "rev-parse", "--show-prefix")
        with tempfile.TemporaryDirectory() as scratch:
            files = Path(scratch) / "files"
            env = {"GIT_INDEX_FILE": f"{scratch}/index"}

            def run(*arguments: str) -> bytes:
                return git(*arguments, cwd=Path(str(root)), env=env, users_settings=True)

            try:
                run("read-tree", f"{commit}:{prefix}")
                run("checkout-index", "--all", f"--prefix={files}/")
            except GitError as error:
                raise Refusal(f"{host}: commit {commit[:12]} does not hold this folder: {error}") from None
            return self._freeze(files, names(run("ls-files", "-z")))

    def _tracked(self, folder: Path) -> list[str]:
        """The files that git tracks or would add. git is asked because ignore rules may lie above the folder."""
        if not ask(folder, "ls-files"):
            return []
        listing = git("ls-files", "-zco", "--exclude-standard", cwd=folder, users_settings=True)
        return [
            f"{name.rstrip('/')}/{inner}" if inner else name
            for name in names(listing)
            for inner in (self.tree_store.unignored(folder / name) if _is_folder(folder / name) else [""])
        ]

    def _freeze(self, folder: Path, listed: list[str]) -> str:
        runs = [PurePosixPath(name).parent for name in listed if name.endswith("/run.json")]
        runs = [run for run in runs if (folder / run / "hosts").is_dir()]
        scenarios = [PurePosixPath(name).parent for name in listed if name.endswith(f"/{FILE}")]
        ours = [*runs, *(each for each in scenarios if each.parent.name == "scenarios")]

        def keep(name: str) -> bool:
            return self.shows(name) and not any(PurePosixPath(name).is_relative_to(each) for each in ours)

        try:
            return self.tree_store.freeze(folder, filter(keep, listed))
        except NotMeasured as error:
            raise Refusal(f"{folder}: {error}") from None

    def shows(self, name: str) -> bool:
        path = PurePosixPath(name)
        is_guide = path.name.lower() in _GUIDE_FILES or bool(_GUIDE_FOLDERS & set(path.parts))
        is_secret = path.name == ".env" or (path.name.startswith(".env.") and path.suffix == ".local")
        is_stripped = is_guide and self.scenario.settings.host.guides == "strip"
        is_ours = project_store.FOLDER in path.parts or any(path.is_relative_to(each) for each in self._private)
        return not (is_secret or is_stripped or is_ours)


def _is_folder(path: Path) -> bool:
    return path.is_dir() and not path.is_symlink()
