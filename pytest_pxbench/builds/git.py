"""Calling git, on the user's repositories and on our own."""

import os
import subprocess
from collections.abc import Mapping
from pathlib import Path

from pytest_pxbench import text
from pytest_pxbench.errors import NotMeasured, Refusal

_PLAIN = {"GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1", "XDG_CONFIG_HOME": os.devnull}


class GitError(NotMeasured):
    pass


def git(
    *arguments: str | Path,
    cwd: Path,
    stdin: bytes = b"",
    env: Mapping[str, str] | None = None,
    users_settings: bool = False,
) -> bytes:
    # Under a git hook, GIT_DIR and the like would point every call at the user's repository.
    inherited = {name: value for name, value in text.variables().items() if not name.startswith("GIT_")}
    try:
        done = subprocess.run(
            ["git", *arguments],
            cwd=cwd,
            input=stdin,
            env={**inherited, "LC_ALL": "C", **({} if users_settings else _PLAIN), **(env or {})},
            capture_output=True,
            timeout=300,
            check=False,
            # Ctrl-C must not end the freezing of paid work. The user's own git may need the terminal.
            start_new_session=not users_settings,
        )
    except FileNotFoundError:
        raise Refusal("git is not installed, and builds are frozen with it. Install git.") from None
    except subprocess.TimeoutExpired:
        raise GitError(f"git {arguments[0]} did not finish in five minutes.") from None
    if done.returncode:
        raise GitError(done.stderr.decode(errors="replace").strip())
    return done.stdout


def ask(repository: Path, *arguments: str) -> str | None:
    """One line from the user's repository, or None if git has no answer."""
    try:
        return os.fsdecode(git(*arguments, cwd=repository, users_settings=True)).strip()
    except GitError:
        return None


def names(listing: bytes) -> list[str]:
    return [os.fsdecode(name) for name in listing.split(b"\0") if name]
