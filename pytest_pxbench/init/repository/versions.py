"""The versions of Python and Node that a repository asks for, as ranges for `host.programs`."""

import re
from contextlib import suppress
from pathlib import Path

from packaging.specifiers import InvalidSpecifier, SpecifierSet
from semantic_version import NpmSpec, Version

from pytest_pxbench.init.repository.containers import Dockerfile
from pytest_pxbench.init.stacks.node_packages import read_package
from pytest_pxbench.init.stacks.recipe import peek

_MINORS = range(7, 30)


def python_versions(folders: list[Path], dockerfile: Dockerfile) -> list[str]:
    """In order of preference: the one that its makers use, and then all that it allows."""
    project = "".join(peek(folder / "pyproject.toml") for folder in folders)
    stated = re.search(r"""^(?:requires-python|python)\s*=\s*["']([^"']+)""", project, re.MULTILINE)
    pins = [peek(folder / name) for folder in folders for name in (".python-version", "runtime.txt")]
    pins += [found for folder in folders for found in re.findall(r"python_version.*", peek(folder / "Pipfile"))]
    return _ranked(_pinned("python", r"3\.\d+", pins, folders, dockerfile), _as_range(stated[1]) if stated else "*")


def node_versions(folders: list[Path], dockerfile: Dockerfile) -> list[str]:
    engines = [each.get("engines") for each in map(read_package, folders)]
    stated = next((str(each["node"]) for each in engines if isinstance(each, dict) and "node" in each), "*")
    # One exact release is rarely meant, and as rarely at hand.
    stated = re.sub(r"^[=v~]*(\d+)\.\d+\.\d+$", r"\1", re.sub(r"([<>=^~])\s*v?", r"\1", stated.strip()))
    pins = [peek(folder / name) for folder in folders for name in (".nvmrc", ".node-version")]
    return _ranked(_pinned("node", r"\b\d\d\b|(?<=v)\d\d", pins, folders, dockerfile), stated)


def _pinned(program: str, series: str, pins: list[str], folders: list[Path], dockerfile: Dockerfile) -> str:
    tools = "".join(peek(folder / name) for folder in folders for name in (".tool-versions", "mise.toml"))
    pins = [*pins, *re.findall(rf"^{program}(?:js)?\b.*", tools, re.MULTILINE)]
    pins += [image for image in dockerfile.images if re.match(rf"(.*/)?{program}:", image)]
    return next((found[0] for pin in pins if (found := re.search(series, pin))), "")


def _ranked(pinned: str, allowed: str) -> list[str]:
    try:
        wanted = NpmSpec(allowed)
    except ValueError:
        allowed, wanted = "*", NpmSpec("*")
    fits = pinned and Version.coerce(f"{pinned}.99.99") in wanted
    return [pinned, allowed] if fits else [allowed]


def _as_range(specifier: str) -> str:
    """Poetry's carets are written as npm's are."""
    with suppress(InvalidSpecifier):
        allowed = SpecifierSet(specifier)
        exact = re.findall(r"==\s*3\.(\d+)", specifier)
        minors = [n for n in _MINORS if allowed.contains(f"3.{n}.99") or str(n) in exact]
        if minors:
            return f">=3.{minors[0]}" + ("" if minors[-1] == _MINORS[-1] else f" <3.{minors[-1] + 1}")
    return specifier.replace(",", " ")
