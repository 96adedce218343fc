"""Registers the controller, the scorers or both, once the plugin is turned on."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import chain

import pytest

from pytest_pxbench.errors import NotMeasured, Refusal
from pytest_pxbench.flows.table import register
from pytest_pxbench.plugin import options
from pytest_pxbench.plugin.collection import Collection
from pytest_pxbench.plugin.controller import Controller
from pytest_pxbench.plugin.xdist_internals import PlaceholderTest
from pytest_pxbench.plugin.xdist_workers import PreloadLitellm, has_remote_workers, received_handover
from pytest_pxbench.records.run_folder import RunFolder
from pytest_pxbench.reports.allure.results import RAW_TAG
from pytest_pxbench.runs.case_filer import CaseFiler
from pytest_pxbench.runs.plan import make_plan
from pytest_pxbench.runs.scratch import Scratch, remove_leftovers
from pytest_pxbench.sandbox.docker.containers import Docker
from pytest_pxbench.sandbox.protocol import Sandbox
from pytest_pxbench.sandbox.registry import built_in, choose
from pytest_pxbench.sandbox.stoppable import StoppableSandbox
from pytest_pxbench.scenario.loader import Scenario


@contextmanager
def _as_usage_error() -> Iterator[None]:
    try:
        yield
    except Refusal as refusal:
        raise pytest.UsageError(str(refusal)) from None
    except (NotMeasured, OSError) as damage:
        raise pytest.UsageError(f"A file that the run needs cannot be used: {damage}. Restore it.") from None


def start(config: pytest.Config) -> None:
    asked = options.read(config)
    # litellm's pydantic models raise these warnings, and a project may have made warnings errors.
    config.addinivalue_line("filterwarnings", "ignore::UserWarning:pydantic")
    config.addinivalue_line("markers", f"{RAW_TAG}: one scorer's test of one rubric item")

    def sandboxes(scenarios: Iterable[Scenario]) -> list[Sandbox]:
        registered = config.hook.pytest_pxbench_sandboxes(config=config)
        return [*built_in(asked.cwd, *(scenario.folder for scenario in scenarios)), *chain(*registered)]

    with _as_usage_error():
        register(chain(*config.hook.pytest_pxbench_flows(config=config)))
        if given := received_handover(config):
            config.pluginmanager.register(PlaceholderTest(), "pxbench-placeholder")
            if given.run.judges:
                config.pluginmanager.register(PreloadLitellm(), "pxbench-litellm")
            scenarios = {plan.name: given.finder.load(plan.source, given.cwd) for plan in given.run.scenarios}
            sandbox = StoppableSandbox(choose(given.sandbox, sandboxes(scenarios.values())))
            folder = RunFolder(given.folder)
            filer = CaseFiler(given.run, folder, scenarios, sandbox, given.scratch, given.calls_at_once)
        else:
            remove_leftovers()
            Docker().remove_leftovers()
            scratch = Scratch(shared=has_remote_workers(config))
            config.add_cleanup(scratch.remove)
            registered = config.hook.pytest_pxbench_agents(config=config)
            agents = {name: factory for answer in reversed(registered) for name, factory in answer.items()}
            plan = make_plan(asked, scratch.path, agents, sandboxes)
            sandbox = StoppableSandbox(plan.sandbox)
            filer = CaseFiler(plan.run, plan.folder, plan.scenarios, sandbox, plan.scratch, plan.options.calls_at_once)
            config.pluginmanager.register(Controller(config, plan, filer, sandbox), "pxbench-controller")
    config.add_cleanup(sandbox.close)
    config.pluginmanager.register(Collection(config, filer), "pxbench-collection")
    # pytest-playwright empties its output folder as each process starts, so it must not be the user's.
    if getattr(config.option, "output", None) == "test-results":
        worker = getattr(config, "workerinput", {}).get("workerid", "main")
        config.option.output = str(filer.folder.path / "playwright" / worker)
