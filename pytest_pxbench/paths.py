"""Where the bundled files and the cache are."""

import os
from pathlib import Path

from platformdirs import user_cache_path

PACKAGE = Path(__file__).parent


def bundled(folder: str) -> Path:
    """`scenarios`, `rubric_tests` or `sandbox`: inside a wheel, or beside the package in a checkout."""
    installed = PACKAGE / "_bundled" / folder
    return installed if installed.is_dir() else PACKAGE.parent / folder


def cache(folder: str) -> Path:
    return _within("pxbench", folder)


def mounted_cache(folder: str) -> Path:
    """The cache for folders that sandboxes mount. Mount tables show its path, so the path does not name us."""
    return _within("app-workspaces", folder)


def _within(name: str, folder: str) -> Path:
    path = Path(os.environ.get("PXBENCH_CACHE") or user_cache_path(name)).absolute() / folder
    path.mkdir(parents=True, exist_ok=True)
    return path
