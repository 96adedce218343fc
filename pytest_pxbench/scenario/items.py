"""The decorators `item` and `user_task`, and reading a rubric without running it."""

import importlib.util
import inspect
import sys
import traceback
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from math import isfinite
from pathlib import Path
from types import ModuleType
from typing import Any, TypeVar

from pytest_pxbench.errors import Refusal
from pytest_pxbench.records.cases import Category
from pytest_pxbench.records.runs import DEFAULT_PASS_MARK, Item, UserTask, known_flow
from pytest_pxbench.text import digest, read_text

F = TypeVar("F", bound=Callable[..., object])
_DECLARATION = "_pxbench_item"
_PATIENCE = 5
MOST_ACTIONS = 500


def item(
    category: Category,
    *,
    weight: float = 1,
    needs: str | Sequence[str] = (),
    exercise: bool = False,
    pass_mark: float = DEFAULT_PASS_MARK,
    guard: bool = False,
    delivers: str | None = None,
    if_found: bool = False,
) -> Callable[[F], F]:
    """Declare a test as a rubric item. Its docstring is the expected outcome.

    `needs` names the flows without which the item does not apply. With `needs` or `exercise`, a judge's
    case is taken only once its tool log shows the app used, and each of those flows tried. A `guard` asks that
    nothing be broken, so the untouched host may pass it. `delivers` names a flow that the item needs, and
    that counts as delivered if it scores above 0. With `if_found`, a script item applies also where the scenario
    does not declare those flows and scripts find them.
    """
    flows = (needs,) if isinstance(needs, str) else tuple(needs)
    if delivers is not None and delivers not in flows:
        flows += (delivers,)
    if category not in list(Category):
        raise ValueError(f"{category!r} is no category. Write @item(Category.RESILIENCE), for example.")
    for flow in flows:
        known_flow(flow)
    if not (isfinite(weight) and weight > 0 and 0 <= pass_mark <= 1):
        raise ValueError("weight must be above 0, and pass_mark from 0 to 1.")

    def declare(test: F) -> F:
        fixtures, expected = inspect.signature(test).parameters, _docstring(test, "its expected outcome")
        if ("judge" in fixtures) == ("case" in fixtures):
            raise ValueError(f"{test.__name__} must take either the `case` fixture or the `judge` fixture.")
        judged = "judge" in fixtures
        if judged and if_found:
            raise ValueError(f"{test.__name__} has a judge, and if_found is for scripts. Leave it out.")
        declaration = {"category": category, "expected": expected, "weight": weight, "pass_mark": pass_mark}
        declaration |= {"needs": flows, "exercise": exercise or (judged and bool(flows)), "judged": judged}
        declaration |= {"guard": guard, "delivers": delivers, "if_found": if_found}
        return _declared(test, declaration)

    return declare


def user_task(*, steps: int, limit: int | None = None, weight: float = 1) -> Callable[[F], F]:
    """Declare a test as a user task. Its docstring is a goal in a user's words, and it takes the fixture `user`.

    `steps` is how many actions the goal takes on the reference. The user gives up after `limit`, which is
    five times that by default. The task counts as delivered if it is done, and its actions score under product fit.
    """
    limit = steps * _PATIENCE if limit is None else limit
    if not (type(steps) is type(limit) is int and 1 <= steps <= limit <= MOST_ACTIONS):
        raise ValueError(f"steps and limit must be whole numbers, with 1 <= steps <= limit <= {MOST_ACTIONS}.")
    if not (isfinite(weight) and weight > 0):
        raise ValueError("weight must be above 0.")

    def declare(test: F) -> F:
        fixtures, goal = inspect.signature(test).parameters, _docstring(test, "the user's goal")
        if "user" not in fixtures or {"case", "judge"} & set(fixtures):
            raise ValueError(f"{test.__name__} must take the `user` fixture, and neither `case` nor `judge`.")
        declaration = {"category": Category.PRODUCT_FIT, "expected": goal, "weight": weight, "judged": True}
        return _declared(test, declaration | {"user_task": UserTask(steps=steps, limit=limit)})

    return declare


def _docstring(test: Callable[..., object], holds: str) -> str:
    if not test.__name__.startswith("test_"):
        raise ValueError(f"{test.__name__} is an item, so its name must begin with test_.")
    if not (text := inspect.getdoc(test)):
        raise ValueError(f"{test.__name__} has no docstring. Write {holds} there.")
    return text


def _declared(test: F, declaration: Mapping[str, object]) -> F:
    setattr(test, _DECLARATION, declaration)
    vars(test)["__test__"] = False  # A project's own pytest run has no build to give it.
    return test


@dataclass(frozen=True)
class RubricFile:
    pack: str
    path: Path
    module: ModuleType
    items: dict[str, Item]
    """Keyed by function name."""


def read_rubric_file(pack: str, path: Path) -> RubricFile:
    module = _import(path)
    items = {}
    for name, test in vars(module).items():
        declaration: dict[str, Any] | None = getattr(test, _DECLARATION, None) if callable(test) else None
        if declaration:
            if any(mark.name == "parametrize" for mark in getattr(test, "pytestmark", ())):
                raise Refusal(f"{path}: {name} is parametrized, but an item files one case. Write one each.")
            items[name] = Item(id=f"{pack}/{name.removeprefix('test_')}", **declaration)
        elif name.startswith("test_") and inspect.isfunction(test):
            raise Refusal(f"{path}: {name} has no category. Put @item(Category.…) above it.")
    return RubricFile(pack, path, module, items)


@cache
def _import(path: Path) -> ModuleType:
    spec = importlib.util.spec_from_file_location(f"pxbench_rubric_{digest(str(path))}", path)
    if spec is None or spec.loader is None:
        raise Refusal(f"{path}: a rubric is Python test files. Name a .py file or a folder of them.")
    source = read_text(path, "rubric file")
    module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    try:
        # Python's own loader reads no UTF-16, and would write __pycache__ into the scenario or the installed package.
        exec(compile(source, path, "exec", dont_inherit=True), vars(module))
    except Exception as error:  # noqa: BLE001 - the user's file may raise anything
        lines = [frame.lineno for frame in traceback.extract_tb(error.__traceback__) if frame.filename == str(path)]
        where = f"{path}, line {lines[-1]}" if lines else str(path)
        raise Refusal(f"{where}: the rubric does not load. {type(error).__name__}: {error}") from None
    return module
