"""Registers the controller, the scorers or both, once the plugin is turned on."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import pytest

import pytest_pxbench
from pytest_pxbench.errors import NotMeasured, Refusal
from pytest_pxbench.plugin import options
from pytest_pxbench.plugin.collection import Collection
from pytest_pxbench.plugin.controller import Controller
from pytest_pxbench.plugin.distributing import Pausing, has_remote_workers
from pytest_pxbench.records.folder import RunFolder
from pytest_pxbench.records.runs import Run
from pytest_pxbench.reports.allure import RAW_TAG
from pytest_pxbench.running.desk import Desk
from pytest_pxbench.running.planning import make_plan
from pytest_pxbench.running.scratch import Scratch, reap
from pytest_pxbench.sandbox.base import Sandbox
from pytest_pxbench.sandbox.bubblewrap import Bubblewrap
from pytest_pxbench.sandbox.choice import Tracked, choose
from pytest_pxbench.sandbox.docker.containers import Docker
from pytest_pxbench.scenario.base import Base
from pytest_pxbench.scenario.loading import Scenario, load_scenario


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
    # litellm's models set these off, and a project may have made warnings errors.
    config.addinivalue_line("filterwarnings", "ignore::UserWarning:pydantic")
    config.addinivalue_line("markers", f"{RAW_TAG}: one scorer's test of one rubric item")

    docker = Docker()

    def sandboxes(scenarios: Sequence[Scenario]) -> list[Sandbox]:
        private = [Path(pytest_pxbench.__file__).parent, asked.cwd, *(scenario.folder for scenario in scenarios)]
        registered = config.hook.pytest_pxbench_sandboxes(config=config)
        return [docker, Bubblewrap(hidden=private), *(sandbox for answer in registered for sandbox in answer)]

    with _as_usage_error():
        if handover := getattr(config, "workerinput", {}).get("pxbench"):
            run, folder = Run.model_validate_json(handover["run"]), RunFolder(Path(handover["folder"]))
            scratch = Path(handover["scratch"])
            cwd = Path(handover["cwd"])
            config.pluginmanager.register(Pausing(judging=bool(run.judges)), "pxbench-pausing")
            load = Base(*map(Path, handover["base"])).load if handover["base"] else load_scenario
            scenarios = {plan.name: load(plan.source, cwd) for plan in run.scenarios}
            sandbox = Tracked(choose(handover["sandbox"], sandboxes(list(scenarios.values())), only_trusted_work=False))
            desk = Desk(run, folder, scenarios, sandbox, scratch, handover["max_calls"])
        else:
            reap()
            docker.reap()
            own = Scratch(shared=has_remote_workers(config))
            config.add_cleanup(own.remove)
            registered = config.hook.pytest_pxbench_agents(config=config)
            agents = {name: factory for answer in reversed(registered) for name, factory in answer.items()}
            plan = make_plan(asked, own.path, agents, sandboxes)
            sandbox, scratch = Tracked(plan.sandbox), own.path
            desk = Desk(plan.run, plan.folder, plan.scenarios, sandbox, scratch, plan.options.calls_at_once)
            config.pluginmanager.register(Controller(config, plan, desk, sandbox), "pxbench-controller")
    config.add_cleanup(sandbox.close)
    config.pluginmanager.register(Collection(config, desk), "pxbench-collection")
    # pytest-playwright empties its output folder as each process starts, so it must not be the user's.
    if getattr(config.option, "output", None) == "test-results":
        worker = getattr(config, "workerinput", {}).get("workerid", "main")
        config.option.output = str(desk.folder.path / "playwright" / worker)
