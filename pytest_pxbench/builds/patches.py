"""Applying a patch as people make and save them."""

import os
import re
from itertools import starmap
from pathlib import Path

from pytest_pxbench.builds.frozen_trees import MAX_BYTES, TreeStore
from pytest_pxbench.builds.git import GitError, ask
from pytest_pxbench.errors import Refusal
from pytest_pxbench.text import decode, read_bytes

_COMMIT = re.compile(rb"^(?=From [0-9a-f]{40,64} Mon Sep 17 00:00:00 2001$)", re.MULTILINE)
_GIT_HEADER = re.compile(rb'^diff --git "?(?:[a-z]/)?(.*)', re.MULTILINE)
_LEFT_OUT = re.compile(rb"^(Only in .+: .+|Binary files .+ differ)$", re.MULTILINE)


def apply_patch(path: Path, tree_store: TreeStore, host: str, folder: Path) -> str:
    """The tree `host`, which was read from `folder`, with a patch or a folder of them applied. Raises Refusal."""
    files = sorted(path.glob("*.patch")) if path.is_dir() else [path]
    if not files:
        raise Refusal(f"{path}: this folder has no .patch file. Name a patch; for a changed app, use `dir:`.")
    # Skips the cover letter of `git format-patch`, which holds no change.
    changes = [file for file in files if len(files) == 1 or not file.name.endswith("0000-cover-letter.patch")]
    patches = {file: _read_patch(file) for file in changes}
    tree = _apply(patches, _ways_to_apply(path, b"".join(patches.values()), folder), tree_store, host, folder)
    if fault := next(filter(None, starmap(_encoding_fault, patches.items())), None):
        # Bytes that are not UTF-8 are allowed only if the app has some. Otherwise they would score as garbled text.
        old = (folder / name for name in tree_store.changed(host, tree))
        if all(_is_utf8(file.read_bytes()) for file in old if file.is_file()):
            raise Refusal(f"{fault}If those bytes are meant, score the changed folder with `dir:`.")
    return tree


def _apply(
    patches: dict[Path, bytes], ways: list[tuple[str, ...]], tree_store: TreeStore, host: str, folder: Path
) -> str:
    """The tree from the first way that suits every commit. One that only adds files would apply at any depth."""
    # One commit at a time: a later one may rename or remove what an earlier one made.
    commits = [
        (path, commit)
        for path, patch in patches.items()
        for commit in [part for part in _COMMIT.split(patch) if _GIT_HEADER.search(part)] or [patch]
    ]
    complaints: dict[int, GitError] = {}
    for options in ways:
        trees = [host]
        try:
            for _, commit in commits:
                trees.append(tree_store.apply(trees[-1], commit, *options))
            return trees[-1]
        except GitError as error:
            complaints.setdefault(len(trees) - 1, error)
    path, _ = commits[furthest := max(complaints)]
    raise Refusal(
        f"{path}: the patch does not apply to {folder}:\n{complaints[furthest]}\n"
        f"{_encoding_fault(path, patches[path])}Make it again from that folder, with `git diff --binary --relative`."
    )


def _read_patch(path: Path) -> bytes:
    # Only the BOM is undone. Bytes that are not UTF-8 may be those of the app's own files.
    patch = decode(read_bytes(path, "patch", MAX_BYTES), "surrogateescape").encode(errors="surrogateescape")
    if not patch.strip():
        raise Refusal(f"{path}: the patch is empty. Make it again; to score no change, use `nop`.")
    # CRLF on a header line comes from how the patch was saved; elsewhere it may be the file's own.
    if patch.partition(b"\n")[0].endswith(b"\r"):
        patch = patch.replace(b"\r\n", b"\n")
    # `git apply` skips diff's "Only in" and binary-file lines, so the build would lack those files.
    if not _GIT_HEADER.search(patch) and (missing := _LEFT_OUT.search(patch)):
        raise Refusal(
            f"{path}: the patch leaves a file out ({missing[0].decode(errors='replace')}). "
            "Make it again with `diff -ruN`, or for binary files with `git diff --binary --relative`."
        )
    return patch if patch.endswith(b"\n") else patch + b"\n"


def _ways_to_apply(path: Path, patch: bytes, folder: Path) -> list[tuple[str, ...]]:
    """Options of `git apply`, the likeliest first. -p drops the folders above the host's from each path."""
    # With -p0, a patch that only adds files would apply whatever the host holds, into a new folder b.
    has_gits_prefix = re.search(rb'^\+\+\+ "?b/', patch, re.MULTILINE) and not (folder / "b").exists()
    depths = [1] if has_gits_prefix else [1, 0]
    if not (headers := _GIT_HEADER.findall(patch)):
        depths += range(2, 16)  # diff writes paths as they were typed, absolute ones too.
    elif prefix := os.fsencode(ask(folder, "rev-parse", "--show-prefix") or ""):
        names = [re.sub(rb"\\([0-3][0-7]{2})", lambda code: bytes([int(code[1], 8)]), name) for name in headers]
        outside = [os.fsdecode(name) for name in names if not name.startswith(prefix)]
        # Paths that begin with the host's were written at the repository's root, unless it has such a folder itself.
        has_inner_folder = (folder / os.fsdecode(prefix)).exists()
        if not outside:
            depths.insert(2 if has_inner_folder else 0, 1 + prefix.count(b"/"))
        elif len(outside) < len(names) and not has_inner_folder:
            raise Refusal(
                f"{path}: the patch changes files both in {folder} and outside it, such as "
                f"{outside[0].partition(' b/')[0]}. Make it again from that folder, with `--relative`."
            )
    return [(f"-p{depth}", *lax) for lax in ((), ("--ignore-whitespace",)) for depth in depths]


def _is_utf8(raw: bytes) -> bool:
    return raw.decode(errors="replace").encode() == raw


def _encoding_fault(path: Path, patch: bytes) -> str:
    for number, line in enumerate([] if _is_utf8(patch) else patch.split(b"\n"), 1):
        if line.startswith((b"+", b"-", b" ")) and not _is_utf8(line):
            return f"{path}, line {number}: the patch is not UTF-8. Save it as UTF-8. "
    return ""
