"""Choosing what to leave out of a workspace that is too big to freeze, so that the rest can be kept."""

import os
from collections import Counter, defaultdict
from collections.abc import Collection
from pathlib import Path, PurePosixPath

from pytest_pxbench.builds import frozen_trees

_MANY_FILES = 100
"""More new files than this in one of the host's folders count as one addition."""


def largest_additions(workspace: Path, files: Collection[str], hosts_files: Collection[str]) -> dict[str, list[str]]:
    """The new folders and files without which the rest is within the limits, each with the files that it stands for."""
    known = {str(path) for name in hosts_files for path in (name, *PurePosixPath(name).parents)}
    sizes = {name: (workspace / name).lstat().st_size for name in files if os.path.lexists(workspace / name)}
    new = [PurePosixPath(name) for name in sizes.keys() - known]
    beside, additions = Counter(path.parent for path in new), defaultdict(list)
    for path in new:
        loose = path.with_name("*") if beside[path.parent] > _MANY_FILES else path
        outermost = next((folder for folder in reversed(path.parents) if str(folder) not in known), loose)
        additions[str(outermost)].append(str(path))

    def share(count: int, size: int) -> float:
        return max(count / frozen_trees.MAX_FILES, size / frozen_trees.MAX_BYTES)

    amounts = {top: (len(names), sum(map(sizes.__getitem__, names))) for top, names in additions.items()}
    left_out, count, size = {}, len(sizes), sum(sizes.values())
    for top in sorted(additions, key=lambda top: (-share(*amounts[top]), top)):
        if share(count, size) <= 1:
            break
        left_out[top], count, size = additions[top], count - amounts[top][0], size - amounts[top][1]
    return left_out
