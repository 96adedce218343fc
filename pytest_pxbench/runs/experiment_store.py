"""A build's experiments. Each is run once, by whichever thread or worker first needs it, and kept in the run folder."""

import math
import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path
from types import CodeType
from typing import TypeVar, cast

from filelock import FileLock
from playwright.sync_api import Browser

from pytest_pxbench.browser.known import Known, LearntHabits
from pytest_pxbench.browser.tab_factory import TabFactory
from pytest_pxbench.builds.app import Launcher
from pytest_pxbench.exploration.experiments.setting import Experiment, Setting
from pytest_pxbench.exploration.host_map import HostMap
from pytest_pxbench.flows.exercising import BROWSING, CHANGING
from pytest_pxbench.flows.host_flows import IN_THE_HOST
from pytest_pxbench.flows.table import KINDS
from pytest_pxbench.probes.context import PLANS
from pytest_pxbench.records.base import Record
from pytest_pxbench.records.feature import FeatureMap
from pytest_pxbench.records.run_folder import BuildFolder, RunFolder, load_if_whole
from pytest_pxbench.records.runs import FLOWS, SEARCHED_FLOWS, Coverage
from pytest_pxbench.records.trace import Episode, Observations, Trace
from pytest_pxbench.runs.map_cache import cached_host_flows
from pytest_pxbench.sandbox.stoppable import require_undisturbed
from pytest_pxbench.scenario.loader import Scenario

R = TypeVar("R", bound=Record)
_NOT_SEARCHED = Trace()
_NOTHING_FOUND = FeatureMap(surfaces=(), entries=(), flows={}, new_content=False, steps_taken=0, exhausted=False)


def read_once(kind: type[R], path: Path) -> R:
    """A record that many items read."""
    return cast(R, _read(kind, path, path.stat().st_mtime_ns))


@lru_cache(maxsize=32)
def _read(kind: type[Record], path: Path, _written: int) -> Record:
    return kind.read(path)


def planned_for(scenario: Scenario, item_ids: Iterable[str]) -> list[Experiment]:
    """The experiments of the probes that these items name. Any other is run when a probe asks for it."""
    wanted = set(item_ids)
    tests = [
        getattr(file.module, name) for file in scenario.rubric for name, item in file.items.items() if item.id in wanted
    ]
    codes: list[CodeType] = [test.__code__ for test in tests if hasattr(test, "__code__")]
    planned = [each for code in codes for name in code.co_names for each in PLANS.get(name, ())]
    # What `flow_works` reads depends on its flow.
    flows = {flow for item in scenario.items if item.id in wanted and not item.judged for flow in item.needs}
    exercised = [KINDS[flow] for flow in sorted(flows - set(SEARCHED_FLOWS))]
    return list(dict.fromkeys([*planned, *(CHANGING if kind.writes else BROWSING for kind in exercised)]))


@dataclass(frozen=True)
class ExperimentStore:
    scenario: Scenario
    launcher: Launcher
    host_launcher: Launcher
    host_map: HostMap
    coverage: Coverage
    run_folder: RunFolder
    folder: BuildFolder
    trace: Trace = _NOT_SEARCHED
    found: FeatureMap = _NOTHING_FOUND
    seconds_each: float = math.inf
    """In a survey, the time of the search and of each experiment. Under the gate, of each replay of old flows."""
    budget_ends: float = math.inf

    def searched(self, trace: Trace, found: FeatureMap) -> "ExperimentStore":
        return replace(self, trace=trace, found=found)

    def setting(self, browser: Browser, next_trace_file: Callable[[], Path] | None = None) -> Setting:
        habits = self.trace.habits if self.trace.moves else self.host_map.habits
        known = self.host_map.known
        scenario = self.scenario.starting_at(self.host_map.starts) if self.host_map.starts else self.scenario
        build = TabFactory(browser, self.launcher, scenario, known, LearntHabits.starting_from(habits))
        build = replace(build, next_trace_file=next_trace_file)
        host = replace(build, launcher=self.host_launcher, known=Known(volatile=known.volatile))
        known_so_far = self.host_map, self.coverage, self.run_folder.store, self.trace, self.found
        # Under the gate, what is new is always checked whole.
        deadline = time.monotonic() + self.seconds_each if self.coverage.whole_app else math.inf
        return Setting(build, host, *known_so_far, deadline, self.budget_ends, self.seconds_each)

    def observe(self, experiment: Experiment, browser: Callable[[], Browser]) -> Observations:
        path = self.folder.experiment_file(experiment.name)
        with FileLock(self.launcher.compiled.files.with_name(f"{experiment.name}.lock")):
            if not path.exists():
                setting, began = self.setting(browser()), time.monotonic()
                observations = self._run(experiment, setting).model_copy(update={"seconds": time.monotonic() - began})
                require_undisturbed(self.launcher.sandbox)
                observations.save(path)
        return read_once(Observations, path)

    def _run(self, experiment: Experiment, setting: Setting) -> Observations:
        # The cache's key does not cover a plugin's code.
        if experiment in IN_THE_HOST and self.coverage.host_screens and KINDS.keys() == set(FLOWS):
            return cached_host_flows(setting, self.run_folder, experiment)
        return experiment.run(setting)

    def flows_seen(self) -> list[Episode]:
        """Of the experiments that have run. None is started for this."""
        files = (self.folder.experiment_file(each.name) for each in (BROWSING, CHANGING))
        return [episode for file in files if file.exists() for episode in read_once(Observations, file).episodes]

    def forget(self, *, everything: bool) -> None:
        """So that a resumed run tries again what was damaged, or could not be reached."""
        for path in self.folder.experiment_files():
            observations = load_if_whole(Observations, path)
            if everything or observations is None or any(visit.failure for visit in observations.visits):
                path.unlink()
