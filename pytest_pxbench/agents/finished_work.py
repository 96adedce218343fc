"""Work that exists already: `nop`, `reference`, `dir:` and `patch:`."""

from abc import ABC, abstractmethod
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from pytest_pxbench.builds.patches import apply_patch
from pytest_pxbench.builds.source_reader import SourceReader
from pytest_pxbench.errors import Refusal
from pytest_pxbench.scenario import known_answers


class FinishedWork(ABC):
    @abstractmethod
    def tree(self, sources: SourceReader, host: str) -> str:
        """The build's frozen tree, given the host's. Raises Refusal."""


class Nop(FinishedWork):
    def tree(self, sources: SourceReader, host: str) -> str:
        return host


@dataclass(frozen=True)
class Folder(FinishedWork):
    path: Path

    def tree(self, sources: SourceReader, host: str) -> str:
        if not self.path.is_dir():
            raise Refusal(f"dir:{self.path} is no folder. Name the folder that holds the changed app.")
        tree = sources.from_folder(self.path)
        ours, theirs = set(sources.tree_store.files(host)), set(sources.tree_store.files(tree))
        if len(ours & theirs) * 2 < len(ours):
            raise Refusal(
                f"dir:{self.path} lacks most of the host's files, such as {min(ours - theirs)}. "
                f"Name a whole copy of {sources.scenario.host_folder}, with the feature in it."
            )
        with suppress(Refusal):  # The copy may have been made with host.patch applied, or without.
            return sources.patched(tree)
        return tree


@dataclass(frozen=True)
class Patch(FinishedWork):
    path: Path

    def tree(self, sources: SourceReader, host: str) -> str:
        return apply_patch(self.path, sources.tree_store, host, sources.scenario.host_folder)


@dataclass(frozen=True)
class Reference(FinishedWork):
    variant: str | None

    def tree(self, sources: SourceReader, host: str) -> str:
        for path in known_answers.patches(sources.scenario.folder, self.variant):
            host = Patch(path).tree(sources, host)
        return host
