"""What is frozen and how: file trees in a git object store that no workspace can configure."""

import os
import stat
import tempfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path, PurePosixPath

from pytest_pxbench.builds.git import GitError, git, names
from pytest_pxbench.errors import NotMeasured

MAX_FILES = 50_000
MAX_BYTES = 500_000_000
OVER_THE_LIMIT = (
    f"it is over the limit of {MAX_FILES:,} files and {MAX_BYTES:,} bytes. List generated folders in its .gitignore."
)
_NEVER_FROZEN = ("node_modules", ".venv", "__pycache__", ".git")


class TooBig(NotMeasured):
    pass


class TreeStore:
    def __init__(self, path: Path) -> None:
        self._path = path
        path.mkdir(parents=True)
        git("init", "--quiet", "--bare", "--template=", cwd=path)
        (path / "info").mkdir(exist_ok=True)
        # These outrank any .gitattributes, so that bytes go in and come out unchanged.
        (path / "info" / "attributes").write_text("* -text -ident !eol !filter !working-tree-encoding !diff\n")
        (path / "info" / "exclude").write_text("\n".join(_NEVER_FROZEN))

    @contextmanager
    def _index(self, folder: Path) -> Iterator[Callable[..., bytes]]:
        with tempfile.TemporaryDirectory(dir=self._path) as private:
            env = {"GIT_DIR": str(self._path), "GIT_WORK_TREE": str(folder), "GIT_INDEX_FILE": f"{private}/i"}
            yield lambda *arguments, stdin=b"": git(*arguments, cwd=folder, env=env, stdin=stdin)

    def unignored(self, folder: Path) -> list[str]:
        """The files that the folder's own .gitignore files let through, nested repositories included."""
        with self._index(folder) as run:
            listed = names(run("ls-files", "-z", "--others", "--exclude-standard"))
        nested = {name: self.unignored(folder / name) for name in listed if name.endswith("/")}
        return [name + inner for name in listed for inner in nested.get(name, [""])]

    def files(self, tree: str) -> list[str]:
        return names(git("ls-tree", "-rz", "--name-only", tree, cwd=self._path))

    def blobs(self, tree: str) -> dict[str, str]:
        """The id of each file's content, by its name."""
        listed = (line.partition("\t") for line in names(git("ls-tree", "-rz", tree, cwd=self._path)))
        return {name: facts.split()[2] for facts, _, name in listed}

    def freeze(self, folder: Path, candidates: Iterable[str]) -> str:
        """Store those of `candidates` that exist. Links are stored as links, and never followed."""
        folder = folder.resolve()
        chosen, size = [], 0
        for name in sorted(set(candidates)):
            path = folder / name
            if set(PurePosixPath(name.lower()).parts) & set(_NEVER_FROZEN):
                continue
            if os.path.realpath(path.parent) != str(path.parent) or not os.path.lexists(path):
                continue
            status = path.lstat()
            if stat.S_ISREG(status.st_mode) or stat.S_ISLNK(status.st_mode):
                chosen.append(os.fsencode(name))
                size += status.st_size
            if len(chosen) > MAX_FILES or size > MAX_BYTES:
                raise TooBig(OVER_THE_LIMIT)
        with self._index(folder) as run:
            run("update-index", "--add", "-z", "--stdin", stdin=b"".join(name + b"\0" for name in chosen))
            return run("write-tree").decode().strip()

    def restore(self, tree: str, original: str, files: Iterable[str]) -> str:
        """The tree, with the named files put back as the original has them."""
        with self._index(self._path) as run:
            run("read-tree", tree)
            run("update-index", "-z", "--index-info", stdin=run("ls-tree", "-z", original, "--", *files))
            return run("write-tree").decode().strip()

    def checkout(self, tree: str, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        with self._index(folder) as run:
            run("read-tree", tree)
            run("checkout-index", "--all", "--force")

    def apply(self, tree: str, patch: bytes, *options: str) -> str:
        """Raises GitError if the patch does not apply."""
        if not patch:
            return tree
        with self._index(self._path) as run:
            run("read-tree", tree)
            run("apply", "--cached", "--whitespace=nowarn", *options, stdin=patch)
            return run("write-tree").decode().strip()

    def diff(self, old: str, new: str) -> bytes:
        patch = git("diff", "--binary", "--full-index", "--no-renames", old, new, cwd=self._path)
        if self.apply(old, patch) != new:
            raise GitError("The build's patch does not give the build back.")
        return patch

    def changed(self, old: str, new: str) -> list[str]:
        listing = git("diff", "--name-only", "-z", "--no-renames", old, new, cwd=self._path)
        return [name.decode(errors="replace") for name in listing.split(b"\0") if name]

    def pack(self, tree: str) -> bytes:
        """The tree and its files, as a git pack that `unpack` reads."""
        return git("pack-objects", "--revs", "--stdout", "--quiet", cwd=self._path, stdin=f"{tree}\n".encode())

    def unpack(self, pack: bytes) -> None:
        git("unpack-objects", "-q", cwd=self._path, stdin=pack)
