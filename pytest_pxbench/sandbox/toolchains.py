"""The machine's real Python and Node, behind any virtual environment or version manager's shim."""

import os
import shutil
import subprocess
import sys
from collections.abc import Sequence
from functools import cache
from pathlib import Path


def python() -> Path:
    return Path(getattr(sys, "_base_executable", sys.executable)).resolve()


@cache
def programs() -> tuple[Path, ...]:
    if not (node := shutil.which("node")):
        return (python(),)
    asked = subprocess.run([node, "-p", "process.execPath"], capture_output=True, text=True, check=False)
    return python(), Path(asked.stdout.strip() or node).resolve()


def node_headers(found: Sequence[Path]) -> dict[str, str]:
    """Lets node-gyp compile a package with the headers beside the last Node found, which it would else download."""
    prefix = next((program.parent.parent for program in reversed(found) if program.name == "node"), None)
    return {"npm_config_nodedir": str(prefix)} if prefix and (prefix / "include/node/node.h").is_file() else {}


def toolchain_path(rest: str) -> str:
    # The system's folders go last, or its Python would hide the one that runs us, and its Node the user's.
    folders = sorted((str(program.parent) for program in programs()), key=lambda folder: folder == "/usr/bin")
    return os.pathsep.join(dict.fromkeys([*folders, *rest.split(os.pathsep)]))
