"""Work that exists already: `nop`, `reference`, `dir:` and `patch:`."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from pathlib import Path

from pytest_pxbench.builds.git import GitError
from pytest_pxbench.builds.sources import Sources
from pytest_pxbench.builds.vault import MAX_BYTES
from pytest_pxbench.errors import Refusal
from pytest_pxbench.scenario import known_answers
from pytest_pxbench.text import as_utf8, read_bytes


class FinishedWork(ABC):
    @abstractmethod
    def tree(self, sources: Sources, host: str) -> str:
        """The build's frozen tree, given the host's. Raises Refusal."""


class Nop(FinishedWork):
    def tree(self, sources: Sources, host: str) -> str:
        return host


@dataclass(frozen=True)
class Folder(FinishedWork):
    path: Path

    def tree(self, sources: Sources, host: str) -> str:
        if not self.path.is_dir():
            raise Refusal(f"dir:{self.path} is no folder. Name the folder that holds the changed app.")
        tree = sources.from_folder(self.path)
        ours, theirs = set(sources.vault.files(host)), set(sources.vault.files(tree))
        if len(ours & theirs) * 2 < len(ours):
            raise Refusal(
                f"dir:{self.path} lacks most of the host's files, such as {min(ours - theirs)}. "
                f"Name a whole copy of {sources.scenario.host_folder}, with the feature in it."
            )
        return tree


@dataclass(frozen=True)
class Patch(FinishedWork):
    path: Path

    def tree(self, sources: Sources, host: str) -> str:
        patch = as_utf8(read_bytes(self.path, "patch", MAX_BYTES))
        if not patch.strip():
            raise Refusal(f"{self.path}: the patch is empty. Make it again; to score no change, use `nop`.")
        # CRLF on a header line comes from how the patch was saved; elsewhere it may be the file's own.
        if patch.partition(b"\n")[0].endswith(b"\r"):
            patch = patch.replace(b"\r\n", b"\n")
        patch += b"" if patch.endswith(b"\n") else b"\n"
        complaints = []
        for options in ((), ("-p0",), ("--ignore-whitespace",)):
            try:
                return sources.vault.apply(host, patch, *options)
            except GitError as error:
                complaints.append(str(error))
        raise Refusal(
            f"{self.path}: the patch does not apply to {sources.scenario.host_folder}:\n{complaints[0]}\n"
            "Make it again from that folder, with `git diff --binary --relative`."
        )


@dataclass(frozen=True)
class Reference(FinishedWork):
    variant: str | None

    def tree(self, sources: Sources, host: str) -> str:
        for path in known_answers.patches(sources.scenario.folder, self.variant):
            host = Patch(path).tree(sources, host)
        return host
