"""The two ends of xdist: what the controller tells its workers, and how it keeps them busy."""

import tempfile
from collections.abc import Generator
from pathlib import Path
from typing import Any

import pytest

from pytest_pxbench.plugin.scheduling import Lane, Pause, Scheduler
from pytest_pxbench.providers import litellm
from pytest_pxbench.running.planning import Plan
from pytest_pxbench.running.workshop import Workshop

_LOOK = "import os; channel.send([os.path.exists(path) for path in channel.receive()])"


def has_remote_workers(config: pytest.Config) -> bool:
    return any("popen" not in spec for spec in getattr(config.option, "tx", None) or ())


class Dispatch:
    def __init__(self, config: pytest.Config, plan: Plan, workshop: Workshop) -> None:
        self._config, self._plan, self._workshop = config, plan, workshop

    @pytest.hookimpl(optionalhook=True)
    def pytest_xdist_setupnodes(self) -> None:
        if self._plan.run.judges:
            litellm()  # Later it would share the cores with every worker, and hold up the first agent.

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
        node.workerinput["pxbench"] = {
            "run": plan.run.model_dump_json(),
            "cwd": str(plan.options.cwd),
            "folder": str(plan.folder.path),
            "scratch": str(plan.scratch),
            "base": [str(plan.base.checkout), str(plan.base.copy)] if plan.base else None,
            "max_calls": plan.options.calls_at_once,
            "sandbox": plan.sandbox.name,
        }

    @pytest.hookimpl(optionalhook=True)
    def pytest_xdist_make_scheduler(self) -> Scheduler | None:
        if self._config.option.dist != "load":
            return None
        from xdist.workermanage import parse_tx_spec_config

        run, workshop = self._plan.run, self._workshop
        lanes = {
            slot.test_id(): Lane(build, scripts=not item.judged)
            for scenario in run.scenarios
            for build in run.builds(scenario)
            for item in scenario.items
            for slot in run.slots_of(build, item)
        }
        expected = len(parse_tx_spec_config(self._config))
        scheduler = Scheduler(expected, lanes, lambda: workshop.unready, self._plan.options.browsers_at_once)
        # xdist's loop sleeps until an event comes, and calls its own `worker_EVENT` on the main thread.
        session: Any = self._config.pluginmanager.get_plugin("dsession")
        session.worker_build_ready = scheduler.schedule
        workshop.on_ready = lambda: session.queue.put(("build_ready", {}))
        return scheduler


class Pausing:
    """A worker's side of the scheduler."""

    def __init__(self, *, judging: bool) -> None:
        self._judging = judging

    @pytest.hookimpl(wrapper=True)
    def pytest_runtestloop(self, session: pytest.Session) -> Generator[None, object, object]:
        if self._judging and not session.config.option.collectonly:
            litellm()  # It takes seconds, and no build is ready yet.
        session.items.append(Pause.from_parent(session, name="pause"))
        try:
            return (yield)
        finally:
            session.items.pop()

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_protocol(self, item: pytest.Item) -> bool | None:
        return isinstance(item, Pause) or None
