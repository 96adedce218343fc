"""What a release made public stays, with the arguments that it took. New names may be added."""

import inspect
from operator import attrgetter

import pytest

import pytest_pxbench
from pytest_pxbench.plugin import hookspecs

RELEASED = {
    "item": "category weight needs exercise pass_mark guard",
    "Job": "command workspace log stdin env dependencies readable network keep reachable home scorers image",
    "Agent.work": "attempt",
    "Attempt.run": "command stdin env readable home",
    "Process.wait": "timeout",
    "Process.connect": "port",
    "Process.stop": "",
    "Sandbox.unavailable": "",
    "Sandbox.start": "job",
    "Attempt": "brief epoch sandbox template seconds watch",
}
HOOKS = {
    "agents": "config",
    "sandboxes": "config",
    "reduce_panel": "cases",
    "case_filed": "item case",
    "run_scored": "summary folder",
}


def parameters(function):
    return [name for name in inspect.signature(function).parameters if name != "self"]


@pytest.mark.parametrize(("name", "released"), RELEASED.items())
def test_a_released_name_takes_its_arguments_in_their_order(name, released):
    assert parameters(attrgetter(name)(pytest_pxbench))[: len(released.split())] == released.split()


@pytest.mark.parametrize(("name", "released"), HOOKS.items())
def test_a_released_hook_offers_its_arguments(name, released):
    assert set(released.split()) <= set(parameters(getattr(hookspecs, f"pytest_pxbench_{name}")))


def test_every_public_name_can_be_imported():
    for module in (pytest_pxbench, pytest_pxbench.probes):
        assert all(getattr(module, name) for name in module.__all__)
