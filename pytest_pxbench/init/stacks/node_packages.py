"""A Node app's package manager, as its lock file names it."""

import json
import re
import shlex
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from pytest_pxbench.errors import Refusal
from pytest_pxbench.init.stacks.recipe import peek
from pytest_pxbench.text import read_text

_LOCKS = {
    "pnpm-lock.yaml": "pnpm",
    "yarn.lock": "yarn",
    "bun.lock": "bun",
    "bun.lockb": "bun",
    "package-lock.json": "npm",
    "npm-shrinkwrap.json": "npm",
}
_PNPM_FOR_LOCK = {"5": "7", "6": "8"}
_DOWNLOADS = {
    "puppeteer": "PUPPETEER_SKIP_DOWNLOAD=1",
    "cypress": "CYPRESS_INSTALL_BINARY=0",
    "electron": "ELECTRON_SKIP_BINARY_DOWNLOAD=1",
    "chromedriver": "CHROMEDRIVER_SKIP_DOWNLOAD=true",
    "@sentry/cli": "SENTRYCLI_SKIP_DOWNLOAD=1",
    "@scarf/scarf": "SCARF_ANALYTICS=false",
}
"""What these packages fetch or report as they install is of no use to the running app."""
# A sandbox has only npm, and keeps only what setup leaves in the app's folder.
TOOLS = ".package-manager"
SETUP_READS = (
    "package.json",
    "*lock.json",
    "*lock.yaml",
    "*.lock",
    "*.lockb",
    "pnpm-workspace.yaml",
    ".npmrc",
    ".yarnrc*",
    "*.patch",
)


@dataclass(frozen=True)
class Manager:
    name: str
    setup: tuple[str, ...]
    env: dict[str, str] = field(default_factory=dict)


def read_package(folder: Path) -> dict[str, Any]:
    path = folder / "package.json"
    if not path.is_file():
        return {}
    try:
        package = json.loads(read_text(path, "package file"))
    except (ValueError, RecursionError) as error:
        raise Refusal(f"{path}: this is not valid JSON: {error}. Correct it.") from None
    tables = ("scripts", "dependencies", "devDependencies")
    if not isinstance(package, dict) or not all(isinstance(package.get(name, {}), dict) for name in tables):
        raise Refusal(f"{path}: the file, its scripts and its dependencies must be JSON objects. Correct it.")
    return package


def workspace_of(app: Path) -> Path:
    """The folder to install in: a member of a workspace has no lock file of its own."""
    for folder in (app, *app.parents):
        if any((folder / lock).is_file() for lock in _LOCKS):
            shared = (folder / "pnpm-workspace.yaml").is_file() or '"workspaces"' in peek(folder / "package.json")
            return folder if shared else app
        if (folder / ".git").exists():
            break
    return app


def manager_of(root: Path) -> Manager:
    locked = [name for lock, name in _LOCKS.items() if (root / lock).is_file()]
    declared, _, version = str(read_package(root).get("packageManager", "")).partition("+")[0].partition("@")
    name = declared if declared in (locked or _LOCKS.values()) else next(iter(locked), "npm")
    version = version if name == declared else ""
    locks = "".join(peek(root / each) for each in ("package.json", *_LOCKS))
    quiet = "".join(
        f"{setting} " for package, setting in _DOWNLOADS.items() if re.search(rf"""[\s"'/]{package}["@]""", locks)
    )
    if name == "npm":
        # Many a lock file was made with --force or --legacy-peer-deps, and `npm ci` then refuses it.
        install = f"{quiet}npm install --no-audit --no-fund --force"
        return Manager(name, (f"{quiet}npm ci --no-audit --no-fund || {install}" if locked else install,))
    frozen, options, env = " --frozen-lockfile", "", {}
    if name == "pnpm":
        lock_format = re.search(r"lockfileVersion: ['\"]?(\d+)", peek(root / "pnpm-lock.yaml"))
        package = f"pnpm@{version or _PNPM_FOR_LOCK.get(lock_format[1] if lock_format else '', '10')}"
        options = ' --store-dir "$HOME/pnpm-store"'  # Otherwise pnpm would put its store among the app's files.
    elif name == "yarn" and ("__metadata:" in peek(root / "yarn.lock") or version[:2] not in ("", "1", "1.")):
        package, frozen = f"@yarnpkg/cli-dist@{version or 4}", " --immutable"
        env = {"YARN_NODE_LINKER": "node-modules"}  # Yarn's cache in the home folder would be gone after setup.
    else:
        package = f"{name}@{version or 1}"
    fetch = f"npm install --no-save --no-audit --no-fund --prefix {TOOLS} {shlex.quote(package)}"
    return Manager(
        name, (fetch, f"{quiet}{TOOLS}/node_modules/.bin/{name} install{frozen if locked else ''}{options}"), env
    )
