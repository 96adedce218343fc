"""The private parts of other packages that we use. A failure here names the part that an upgrade broke."""

import ast
import inspect
import tomllib
from importlib import import_module
from operator import attrgetter

import pytest
from packaging.requirements import Requirement
from playwright.sync_api import Error

from pytest_pxbench.browser.launch import own_browser
from pytest_pxbench.browser.playwright_internals import closed_after
from tests.support.project import CHECKOUT

PYPROJECT = tomllib.loads((CHECKOUT / "pyproject.toml").read_text())
PACKAGE = CHECKOUT / "pytest_pxbench"


@pytest.mark.parametrize(
    ("part", "parameters"),
    [
        ("_pytest.config:ConftestImportFailure", ["path", "cause"]),
        ("_pytest.config:Config._get_unknown_ini_keys", ["self"]),
        ("_pytest.config:Config.pytest_load_initial_conftests", ["self", "early_config"]),
        ("_pytest.fixtures:FuncFixtureInfo", ["argnames", "initialnames", "names_closure", "name2fixturedefs"]),
        ("_pytest.fixtures:FixtureManager.getfixtureinfo", ["self", "node", "func", "cls"]),
        ("_pytest.fixtures:FixtureManager.getfixtureclosure", ["self", "parentnode", "initialnames", "ignore_args"]),
        ("_pytest.fixtures:FixtureManager._getautousenames", ["self", "node"]),
        ("_pytest.junitxml:LogXML.add_global_property", ["self", "name", "value"]),
        ("_pytest.python:Module._getobj", ["self"]),
        ("xdist.workermanage:WorkerController.send_runtest_some", ["self", "indices"]),
    ],
)
def test_a_private_part_takes_what_we_pass_it(part, parameters):
    module, name = part.split(":")
    assert list(inspect.signature(attrgetter(name)(import_module(module))).parameters) == parameters


def test_xdist_still_calls_worker_event_for_each_event_in_its_queue():
    source = inspect.getsource(import_module("xdist.dsession").DSession.loop_once)
    assert "self.queue.get(" in source
    assert '"worker_" + callname' in source


@pytest.mark.slow
def test_playwrights_loop_can_close_a_page_whose_script_never_returns():
    with own_browser() as browser:
        page = browser.new_page()
        with closed_after(page, 0.2) as was_closed, pytest.raises(Error, match="closed"):
            page.evaluate("for (;;);")
        assert was_closed()


@pytest.mark.parametrize("name", ["playwright", "pytest", "pytest-xdist"])
def test_a_package_whose_private_parts_we_use_has_an_upper_pin(name):
    (requirement,) = (each for each in map(Requirement, PYPROJECT["project"]["dependencies"]) if each.name == name)
    assert "<" in {specifier.operator for specifier in requirement.specifier}


def test_private_modules_of_other_packages_are_imported_in_one_place():
    importers = {
        path.name
        for path in PACKAGE.rglob("*.py")
        for node in ast.walk(ast.parse(path.read_text()))
        if isinstance(node, ast.ImportFrom) and node.module.startswith(("_pytest", "xdist", "playwright._"))
    }
    assert importers == {"pytest_internals.py"}


def test_import_linter_protects_every_underscored_module_of_probes():
    (contract,) = (each for each in PYPROJECT["tool"]["importlinter"]["contracts"] if each["type"] == "protected")
    modules = {f"pytest_pxbench.probes.{path.stem}" for path in PACKAGE.glob("probes/_[a-z]*.py")}
    assert set(contract["protected_modules"]) == modules
