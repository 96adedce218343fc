"""Installing a Python app's packages into .venv, with the manager that its lock file names."""

import re
import shlex
from pathlib import Path

from pytest_pxbench.init.stacks.recipe import peek

PYTHON = ".venv/bin/python"
_PIP = f"{PYTHON} -m pip install --quiet"
_VENV = "python3 -m venv .venv"
_LOCKS = {
    "uv.lock": ("uv", "sync --frozen --no-install-project --compile-bytecode --python .venv/bin/python"),
    "poetry.lock": ("poetry", "install --no-root --no-interaction --compile"),
    "Pipfile.lock": ("pipenv", "sync"),
}
_REQUIREMENTS = ("requirements.txt", "requirements/dev.txt", "requirements/local.txt", "requirements/base.txt")
_LIST_DEPENDENCIES = (
    'import tomllib; text = open("pyproject.toml", encoding="utf-8-sig").read(); '
    'print(*tomllib.loads(text)["project"]["dependencies"], sep="\\n")'
)
SETUP_READS = ("*.lock", "Pipfile", "pyproject.toml", "setup.*", "*requirements*.txt", "requirements/*")
MANIFESTS = (*_LOCKS, *_REQUIREMENTS, "pyproject.toml")


def setup_commands(app: Path, *needed: str) -> tuple[str, ...]:
    """The commands that install the app. `needed` names the packages that start it, which its list may lack."""
    commands, listed = _from_manifest(app)
    listed = listed.replace("fastapi[standard", "fastapi uvicorn [")
    missing = [name for name in needed if not re.search(rf"\b{name}", listed, re.IGNORECASE)]
    return (_VENV, *commands, *([f"{_PIP} {' '.join(missing)}"] if missing else []))


def _from_manifest(app: Path) -> tuple[list[str], str]:
    for lock, (tool, arguments) in _LOCKS.items():
        if (app / lock).is_file():
            # The manager gets an environment of its own, so that it is no package of the app's.
            fetch = f'python3 -m venv "$HOME/{tool}" && "$HOME/{tool}/bin/pip" install --quiet {tool}'
            use = f'. .venv/bin/activate && "$HOME/{tool}/bin/{tool}" {arguments}'
            return [f"{fetch} && {use}{' --inexact' if tool == 'uv' else ''}"], peek(app / lock)
    for name in _REQUIREMENTS:
        if (app / name).is_file():
            return [f"{_PIP} -r {name}"], peek(app / name)
    if re.search(r"^\[project\].*^dependencies\s*=", project := peek(app / "pyproject.toml"), re.M | re.S):
        # Many apps cannot be built as a package, so only their dependencies are installed.
        return [f"{PYTHON} -c {shlex.quote(_LIST_DEPENDENCIES)} | {_PIP} -r /dev/stdin"], project
    return [], ""
