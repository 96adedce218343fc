"""Hooks for plugins and `conftest.py` files."""

from __future__ import annotations

from typing import TYPE_CHECKING

import pytest

if TYPE_CHECKING:
    from collections.abc import Callable, Mapping, Sequence
    from pathlib import Path

    from pytest_pxbench.agents.base import Agent
    from pytest_pxbench.records.cases import Case
    from pytest_pxbench.records.summary import Summary
    from pytest_pxbench.sandbox.base import Sandbox


@pytest.hookspec
def pytest_pxbench_agents(config: pytest.Config) -> Mapping[str, Callable[[str | None], Agent]] | None:
    """Return agents by name. `--pxbench-agent=NAME:ARGUMENT` calls the factory with the argument, or None."""


@pytest.hookspec
def pytest_pxbench_sandboxes(config: pytest.Config) -> Sequence[Sandbox] | None:
    """Return sandboxes for `--pxbench-sandbox=NAME`. `auto` tries them after the built-in ones."""


@pytest.hookspec(firstresult=True)
def pytest_pxbench_reduce_panel(cases: Sequence[Case]) -> float | None:
    """Return the score to publish for a judged item in place of the median, or None to keep the median.

    It is called only when every judge filed a score. The run records the answer, and its report says so.
    """


@pytest.hookspec
def pytest_pxbench_case_filed(item: pytest.Item, case: Case) -> None:
    """Called in the process that scored, once the case is in the run folder."""


@pytest.hookspec
def pytest_pxbench_run_scored(summary: Summary, folder: Path) -> None:
    """Called once, in the controller, after `summary.json` is written."""
