"""Runs inside a sandbox, beside an app: copies its SQLite databases, and later puts them back while it runs.

The first connection to its port takes the copies. Each later one restores them, and is answered with
`restored`, `unchanged`, or `other` if a file changed that is no database.
"""

from __future__ import annotations

import json
import os
import re
import socket
import sqlite3
import sys
from contextlib import closing, suppress
from pathlib import Path

_NO_DATA = re.compile(r"\.log(\.\d+)?$|-shm$|-journal$|\.pyc$|\.lock$")
_WAL = "-wal"
Stamps = dict[str, tuple[int, int]]


def _stamps(roots: list[str], skipped: list[str]) -> Stamps:
    stamps: Stamps = {}
    for root in roots:
        for folder, inner, names in os.walk(os.path.expanduser(root)):  # noqa: PTH111 - strings are faster
            inner[:] = [name for name in inner if f"{folder}/{name}" not in skipped]
            for path in (f"{folder}/{name}" for name in names if not _NO_DATA.search(name)):
                with suppress(OSError):
                    # Opening a database makes an empty log beside it.
                    if (status := os.lstat(path)).st_size or not path.endswith(_WAL):
                        stamps[path] = status.st_size, status.st_mtime_ns
    return stamps


def _is_a_database(path: Path) -> bool:
    if path.is_symlink() or not path.is_file():
        return False
    with path.open("rb") as file:
        return file.read(16) == b"SQLite format 3\0"


def _copy_of(path: str) -> sqlite3.Connection:
    copy = sqlite3.connect(":memory:")
    with closing(sqlite3.connect(path)) as database:
        database.backup(copy)
    return copy


def _restore(copies: dict[str, sqlite3.Connection], before: Stamps, now: Stamps) -> bytes:
    changed = {path.removesuffix(_WAL) for path, _ in before.items() ^ now.items()}
    if not changed <= copies.keys() & now.keys():
        return b"other"
    for path in changed:
        # SQLite's own locks make this safe beside the app's open connections.
        with closing(sqlite3.connect(path)) as database:
            copies[path].backup(database)
    return b"restored" if changed else b"unchanged"


def main(port: int, roots: list[str], skipped: list[str]) -> None:
    with socket.create_server(("127.0.0.1", port)) as server:
        with server.accept()[0] as caller:
            copies = {path: _copy_of(path) for path in _stamps(roots, skipped) if _is_a_database(Path(path))}
            stamps = _stamps(roots, skipped)
            caller.sendall(b"copied")
        while True:
            with server.accept()[0] as caller:
                answer = _restore(copies, stamps, _stamps(roots, skipped))
                stamps = _stamps(roots, skipped)
                caller.sendall(answer)


if __name__ == "__main__":
    main(*json.loads(sys.argv[1]))
