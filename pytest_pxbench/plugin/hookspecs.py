"""Every hook of pytest-pxbench. Implement them in `conftest.py` or in a plugin; the checkout's conftest.py has two."""

from __future__ import annotations

from typing import TYPE_CHECKING

import pluggy

if TYPE_CHECKING:
    from collections.abc import Callable, Mapping, Sequence
    from pathlib import Path

    import pytest

    from pytest_pxbench.agents.protocol import Agent
    from pytest_pxbench.flows.kind import FlowKind
    from pytest_pxbench.records.cases import Case
    from pytest_pxbench.records.summary import Summary
    from pytest_pxbench.sandbox.protocol import Sandbox

hookspec = pluggy.HookspecMarker("pytest")


@hookspec
def pytest_pxbench_agents(config: pytest.Config) -> Mapping[str, Callable[[str | None], Agent]] | None:
    """Called once, in the controller, before the run is planned.

    Return a factory for each agent's name. `--pxbench-agent=NAME:ARGUMENT` calls it with the argument, or with None.
    """


@hookspec
def pytest_pxbench_sandboxes(config: pytest.Config) -> Sequence[Sandbox] | None:
    """Called once in the controller and once in each xdist worker.

    Return sandboxes for `--pxbench-sandbox=NAME`. `auto` tries them after the built-in ones.
    """


@hookspec
def pytest_pxbench_flows(config: pytest.Config) -> Sequence[FlowKind] | None:
    """Called once in the controller and once in each xdist worker.

    Return more kinds of flow. Scripts exercise them on a feature's screens, and `flows` and `needs` take their names.
    """


@hookspec(firstresult=True)
def pytest_pxbench_reduce_panel(cases: Sequence[Case]) -> float | None:
    """Called in the controller for each judged item of each build, if every judge filed a score.

    Return the score to publish, or None to keep the median. The run records the answer, and its report says so.
    """


@hookspec
def pytest_pxbench_case_filed(item: pytest.Item, case: Case) -> None:
    """Called in the process that scored the item, once its case is in the run folder."""


@hookspec
def pytest_pxbench_run_scored(summary: Summary, folder: Path) -> None:
    """Called once, in the controller, after `summary.json` is written to the run's folder."""
