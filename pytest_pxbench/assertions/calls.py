"""Assertions as records: written down when a finding is made, and looked up when it is replayed."""

import inspect
from collections.abc import Callable
from typing import Concatenate, ParamSpec

from pytest_pxbench.assertions import content, looks
from pytest_pxbench.assertions.watch import Watch
from pytest_pxbench.errors import Refusal
from pytest_pxbench.records.findings import Assertion

P = ParamSpec("P")


def that(function: Callable[Concatenate[Watch, P], None], *arguments: P.args, **_: P.kwargs) -> Assertion:
    return Assertion.model_validate({"name": function.__name__, "arguments": arguments})


def function_of(assertion: Assertion) -> Callable[..., None]:
    for module in (content, looks):
        function = getattr(module, assertion.name, None)
        if inspect.isfunction(function) and function.__module__ == module.__name__:
            return function
    raise Refusal(f"This finding needs the assertion {assertion.name!r}. Upgrade pytest-pxbench, or score again.")
