"""Our plugins for xdist: what the controller hands to its workers, and how they start."""

import pickle
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pytest

from pytest_pxbench.plugin.scheduler import Batch, Scheduler
from pytest_pxbench.plugin.xdist_internals import call_on_main_loop
from pytest_pxbench.providers.prices import litellm
from pytest_pxbench.records.runs import Run
from pytest_pxbench.runs.build_pipeline import BuildPipeline
from pytest_pxbench.runs.plan import Plan
from pytest_pxbench.scenario.loader import ScenarioFinder

_LOOK = "import os; channel.send([os.path.exists(path) for path in channel.receive()])"


def has_remote_workers(config: pytest.Config) -> bool:
    return any("popen" not in spec for spec in getattr(config.option, "tx", None) or ())


@dataclass(frozen=True)
class Handover:
    """What a worker needs to know of the controller's plan."""

    run: Run
    finder: ScenarioFinder
    sandbox: str
    calls_at_once: int
    cwd: Path
    folder: Path
    scratch: Path


def received_handover(config: pytest.Config) -> Handover | None:
    """What the controller handed to this worker. None in the controller."""
    sent = getattr(config, "workerinput", {}).get("pxbench")
    return pickle.loads(sent) if sent else None


class WorkerSetup:
    """The controller's plugin for starting workers and scheduling their tests."""

    def __init__(self, config: pytest.Config, plan: Plan, pipeline: BuildPipeline) -> None:
        self._config, self._plan, self._pipeline = config, plan, pipeline
        self._workers = 0

    @pytest.hookimpl(optionalhook=True)
    def pytest_xdist_setupnodes(self, specs: Sequence[object]) -> None:
        self._workers = len(specs)
        if self._plan.run.judges:
            litellm()  # Loaded now, because later it would compete with every worker and delay the first agent.

    @pytest.hookimpl(optionalhook=True)
    def pytest_xdist_newgateway(self, gateway: Any) -> None:
        if gateway.spec.popen:
            return
        plan = self._plan
        above = next(path for path in (plan.folder.path, *plan.folder.path.parents) if path.is_dir())
        with tempfile.NamedTemporaryFile(dir=above, prefix=".shared-") as token:
            needed = {
                "the run folder": Path(token.name),
                "the cache ($PXBENCH_CACHE)": plan.scratch,
                "the project": plan.options.cwd,
            }
            channel = gateway.remote_exec(_LOOK)
            channel.send([str(path) for path in needed.values()])
            unseen = [name for name, seen in zip(needed, channel.receive(), strict=True) if not seen]
        if unseen:
            raise pytest.UsageError(
                f"The worker {gateway.id} cannot see {' or '.join(unseen)}. Put them on a disk that every "
                "machine has at the same path, or use --pxbench-shard and `pxbench merge`, which share nothing."
            )

    @pytest.hookimpl(optionalhook=True)
    def pytest_configure_node(self, node: Any) -> None:
        plan = self._plan
        folders = plan.options.cwd, plan.folder.path, plan.scratch
        handover = Handover(plan.run, plan.finder, plan.sandbox.name, plan.options.calls_at_once, *folders)
        node.workerinput["pxbench"] = pickle.dumps(handover)

    @pytest.hookimpl(optionalhook=True)
    def pytest_xdist_make_scheduler(self) -> Scheduler | None:
        scheduler = self._scheduler() if self._config.option.dist == "load" else None

        def on_ready() -> None:
            if self._pipeline.must_stop:
                pytest.exit(self._pipeline.must_stop)
            if scheduler:
                scheduler.schedule()

        self._pipeline.on_ready = call_on_main_loop(self._config, on_ready)
        return scheduler

    def _scheduler(self) -> Scheduler:
        run, pipeline = self._plan.run, self._pipeline
        batches = {
            case_id.test_id(): Batch(build, scripts=not item.judged)
            for scenario in run.scenarios
            for build in run.builds(scenario)
            for item in scenario.items
            for case_id in run.case_ids_of(build, item)
        }
        return Scheduler(self._workers, batches, lambda: pipeline.unready, self._plan.options.browsers_at_once)


class PreloadLitellm:
    """A worker's plugin, for a run with judges. Loading takes seconds, and no build is ready yet anyway."""

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtestloop(self) -> None:
        litellm()
