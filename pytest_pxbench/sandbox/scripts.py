"""The scripts in the top-level `sandbox/` folder, which run inside a sandbox. Our end shares code with two of them."""

from pathlib import Path
from types import ModuleType
from typing import TYPE_CHECKING

from pytest_pxbench import paths

__all__ = ["leak_search", "script", "supervisor"]


def script(name: str) -> Path:
    return paths.bundled("sandbox") / f"{name}.py"


def _load(name: str) -> ModuleType:
    """Load a script by its path: the folder is package data in a wheel, and cannot be imported."""
    module = ModuleType(name)
    exec(compile(script(name).read_bytes(), script(name), "exec"), vars(module))
    return module


if TYPE_CHECKING:
    from sandbox import leak_search, supervisor
else:
    leak_search, supervisor = _load("leak_search"), _load("supervisor")
