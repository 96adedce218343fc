"""Score the product experience of the feature that a coding agent ships.

The public API is `__all__`, the fixtures and the hooks. Every other module is private.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from pytest_pxbench import probes
    from pytest_pxbench.agents.protocol import Agent, Attempt
    from pytest_pxbench.flows.kind import FlowKind
    from pytest_pxbench.flows.law import law, seen
    from pytest_pxbench.records.cases import Category
    from pytest_pxbench.sandbox.protocol import Job, Process, Sandbox
    from pytest_pxbench.scenario.items import item, user_task

__all__ = [
    "Agent",
    "Attempt",
    "Category",
    "FlowKind",
    "Job",
    "Process",
    "Sandbox",
    "item",
    "law",
    "probes",
    "seen",
    "user_task",
]

# Every pytest run in the environment imports this package, so nothing loads until it is asked for.
_MODULES = {
    "Agent": "agents.protocol",
    "Attempt": "agents.protocol",
    "Category": "records.cases",
    "FlowKind": "flows.kind",
    "Job": "sandbox.protocol",
    "Process": "sandbox.protocol",
    "Sandbox": "sandbox.protocol",
    "item": "scenario.items",
    "law": "flows.law",
    "seen": "flows.law",
    "user_task": "scenario.items",
}


def __getattr__(name: str) -> object:
    if name == "probes":
        return import_module(f"{__name__}.probes")
    if name in _MODULES:
        return getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
