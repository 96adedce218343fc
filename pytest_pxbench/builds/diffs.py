"""Reading the diff of a frozen build."""

import re
from collections.abc import Iterator
from itertools import dropwhile


def files_in(diff: str) -> Iterator[tuple[str, list[str]]]:
    """Each file's name, and its lines from the first hunk on."""
    for part in re.split(r"^diff --git ", diff, flags=re.MULTILINE)[1:]:
        head, *lines = part.removesuffix("\n").split("\n")
        # Our diffs have no renames, so the heading names the same file twice.
        name = head[len(head) // 2 + 1 :].strip('"').removeprefix("b/")
        yield name, list(dropwhile(lambda line: not line.startswith("@@"), lines))
