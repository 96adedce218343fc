"""Choosing what to leave out of a workspace that is too big to freeze, so that the rest can be kept."""

import os
from collections import defaultdict
from collections.abc import Collection
from pathlib import Path, PurePosixPath

from pytest_pxbench.builds import frozen_trees


def largest_additions(workspace: Path, files: Collection[str], hosts_files: Collection[str]) -> dict[str, list[str]]:
    """The new folders and files without which the rest is within the limits, each with the files that it stands for."""
    known = {str(path) for name in hosts_files for path in (name, *PurePosixPath(name).parents)}
    sizes = {name: (workspace / name).lstat().st_size for name in files if os.path.lexists(workspace / name)}
    additions = defaultdict(list)
    for name in sizes.keys() - known:
        folders = map(str, reversed(PurePosixPath(name).parents))
        additions[next((folder for folder in folders if folder not in known), name)].append(name)

    def share(count: int, size: int) -> float:
        return max(count / frozen_trees.MAX_FILES, size / frozen_trees.MAX_BYTES)

    amounts = {top: (len(names), sum(map(sizes.__getitem__, names))) for top, names in additions.items()}
    left_out, count, size = {}, len(sizes), sum(sizes.values())
    for top in sorted(additions, key=lambda top: (-share(*amounts[top]), top)):
        if share(count, size) <= 1:
            break
        left_out[top], count, size = additions[top], count - amounts[top][0], size - amounts[top][1]
    return left_out
