"""Every private part of pytest that we use. pyproject.toml pins pytest for them, and test_internals.py checks each."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from types import ModuleType
from typing import Any

import pytest
from _pytest.config import ConftestImportFailure
from _pytest.fixtures import FuncFixtureInfo
from _pytest.junitxml import xml_key

__all__ = ["ConftestImportFailure"]


class LoadedModule(pytest.Module):
    """A test module that is already imported, so that pytest does not import it again."""

    def __init__(self, *, module: ModuleType, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self._module = module

    def _getobj(self) -> ModuleType:
        return self._module


def load_conftests_without(config: pytest.Config, broken: Path) -> None:
    """Load the initial conftest.py files again, with an empty module in place of the broken one."""
    config.pluginmanager.register(ModuleType("conftest"), str(broken))
    config.pytest_load_initial_conftests(config)


def unknown_ini_keys(config: pytest.Config) -> set[str]:
    return config._get_unknown_ini_keys()


def junit_property_recorder(config: pytest.Config) -> Callable[[str, object], None] | None:
    """Like the `record_testsuite_property` fixture, for use outside a test. None without --junitxml."""
    log = config.stash.get(xml_key, None)
    return log.add_global_property if log else None


def own_fixtures(module: pytest.Module, function: object) -> FuncFixtureInfo:
    """What an item asks for, without the autouse fixtures of conftest.py files and of other plugins."""
    manager = module.session._fixturemanager
    info = manager.getfixtureinfo(module, function, None)  # type: ignore[arg-type]
    marks = [mark for mark in getattr(function, "pytestmark", ()) if mark.name == "usefixtures"]
    named = [name for mark in (*module.iter_markers("usefixtures"), *marks) for name in mark.args]

    def is_playwrights(name: str) -> bool:
        return any(d.func.__module__.startswith("pytest_playwright.") for d in info.name2fixturedefs.get(name, ()))

    foreign = {name for name in manager._getautousenames(module.session) if not is_playwrights(name)}
    initial = tuple(dict.fromkeys([*(n for n in info.initialnames if n not in foreign), *named, *info.argnames]))
    closure, definitions = manager.getfixtureclosure(module, initial, frozenset())
    return replace(info, initialnames=initial, names_closure=closure, name2fixturedefs=definitions)
