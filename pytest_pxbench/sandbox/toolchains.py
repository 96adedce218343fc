"""The machine's real Python and Node, behind any virtual environment or version manager's shim."""

import os
import shutil
import subprocess
import sys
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


def toolchain_path(rest: str) -> str:
    # The system's folders go last, or its Python would hide the one that runs us, and its Node the user's.
    folders = sorted((str(program.parent) for program in programs()), key=lambda folder: folder == "/usr/bin")
    return os.pathsep.join(dict.fromkeys([*folders, *rest.split(os.pathsep)]))
