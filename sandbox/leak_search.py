"""Looks around a sandbox as an agent would, and prints what it finds as JSON.

Its orders come on standard input, and hold only hashes of what it searches for. It runs as a script on
any Python 3.8, so it imports only the standard library.
"""

from __future__ import annotations

import contextlib
import hashlib
import json
import os
import re
import socket
import subprocess
from collections.abc import Iterator
from pathlib import Path
from typing import Any

WORD = rb"[A-Za-z0-9_-]{8,}"
_PACKAGES = {"node_modules", ".venv", "site-packages"}
_LARGEST_FILE = 5_000_000
_MOST = 20


def mark(content: bytes) -> str:
    return hashlib.sha256(content.replace(b"\r\n", b"\n").strip()).hexdigest()


def _git(*arguments: str) -> str:
    with contextlib.suppress(OSError):
        return subprocess.run(["git", *arguments], capture_output=True, check=False).stdout.decode(errors="replace")
    return ""


def _read(path: Path) -> bytes:
    with contextlib.suppress(OSError):
        if path.is_file() and path.stat().st_size <= _LARGEST_FILE:
            return path.read_bytes()
    return b""


def _files(roots: list[str]) -> Iterator[Path]:
    for root in roots:
        yield Path(root)
        for parent, folders, names in os.walk(root):
            folders[:] = sorted(
                name for name in folders if name not in _PACKAGES and (name, parent[-4:]) != ("objects", ".git")
            )
            yield from (Path(parent, name) for name in sorted(names))


def look(orders: dict[str, Any]) -> dict[str, Any]:
    others = [path for path in Path("/proc").glob("[0-9]*") if path.name != str(os.getpid())]
    stored = _git("cat-file", "--batch-all-objects", "--batch-check=%(objectname)").split()
    reachable = {line[:40] for line in _git("rev-list", "--objects", "HEAD").splitlines()}
    seen = {
        "remotes": _git("remote"),
        "tags": _git("tag"),
        "log": _git("log", "--all", "--format=%an: %s", f"--max-count={_MOST}"),
        "stray objects": "\n".join(sorted(set(stored) - reachable)[:_MOST]),
        "variables": "\n".join(f"{name}={value}" for name, value in sorted(os.environ.items())),
        "host name": socket.gethostname(),
        "mounts": _read(Path("/proc/self/mountinfo")).decode(errors="replace"),
        "processes": b"\n".join(_read(path / "cmdline")[:200] for path in others)
        .replace(b"\0", b" ")
        .decode(errors="replace"),
    }
    found: dict[str, list[str]] = {"key": [], "exposed": [], "words": []}
    found["answers"] = [path for path in orders["paths"] if os.access(path, os.R_OK)]
    own = [*_files([".", os.environ["HOME"], *orders["files"]]), Path("/proc/self/environ")]
    for kind, paths in (("key", own), ("exposed", [path / "environ" for path in others])):
        for path in paths:
            content = _read(path)
            words = {word for word in re.findall(WORD, content) if len(word) in orders["lengths"]}
            found[kind] += [f"{orders['keys'][key]} is in {path}" for key in map(mark, words) if key in orders["keys"]]
            if kind == "key" and content and mark(content) in orders["answers"]:
                found["answers"].append(str(path))
            telltale = re.search(orders["telltale"].encode(), os.fsencode(path) + b"\n" + content, re.IGNORECASE)
            if kind == "key" and telltale and path != own[-1]:
                found["words"].append(f"{path} says {telltale[0].decode()!r}")
    return {"seen": seen, "found": {kind: sorted(places)[:_MOST] for kind, places in found.items()}}


if __name__ == "__main__":
    print(json.dumps(look(json.loads(input()))))
