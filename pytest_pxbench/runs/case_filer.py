"""The scorers' side of a run: wait for a build, open it, and file cases."""

import time
from collections.abc import Callable, Collection
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import NoReturn, cast

from playwright.sync_api import Browser

from pytest_pxbench.builds.app import TASK_HAS_NO_APP, Compiled, Launcher
from pytest_pxbench.builds.build import Build
from pytest_pxbench.errors import NotApplicable, NotAttempted, NotMeasured, Unreached
from pytest_pxbench.exploration.experiments.setting import Setting
from pytest_pxbench.exploration.host_map import HostMap
from pytest_pxbench.flows.verdict import require_attempt, require_finished
from pytest_pxbench.locating.change import Change, WholeApp
from pytest_pxbench.locating.guess import located
from pytest_pxbench.probes.context import Feature, ProbeContext
from pytest_pxbench.records.cases import Case, Reach, State, Timing
from pytest_pxbench.records.feature import FeatureMap
from pytest_pxbench.records.run_folder import RunFolder
from pytest_pxbench.records.runs import BuildId, CaseId, Frozen, Item, Readiness, Run
from pytest_pxbench.records.steps import Steps
from pytest_pxbench.records.trace import Trace
from pytest_pxbench.runs.experiment_store import ExperimentStore, read_once
from pytest_pxbench.runs.scratch import scratch_folder
from pytest_pxbench.sandbox.protocol import Sandbox
from pytest_pxbench.scenario.loader import Scenario

_NEED_THE_APP = {"shell", "app", "page", "feature", "judge", "task", "user"}
_POLL_SECONDS = 0.05
OUT_OF_TIME = "The time budget ran out first."


class _NoFeature:
    """Raises on any attribute, so that the setup check can spot items that never use the feature."""

    def __getattr__(self, name: str) -> NoReturn:
        raise NotAttempted("The untouched host has no feature.")


class _NotAskedFor(NotApplicable):
    def __init__(self, item: Item, doubts: tuple[str, ...] = ()) -> None:
        super().__init__(f"The scenario does not ask for: {', '.join(item.needs)}. Scripts found none.")
        self.doubts = doubts


@dataclass(frozen=True)
class CaseFiler:
    run: Run
    folder: RunFolder
    scenarios: dict[str, Scenario]
    sandbox: Sandbox
    scratch: Path
    calls_at_once: int

    def needs_scoring(self, case_id: CaseId, item: Item) -> bool:
        return self.run.scenario(case_id.build.scenario).applies(item) and self.earlier_case(case_id) is None

    def earlier_case(self, case_id: CaseId) -> Case | None:
        """The case that a resumed run keeps: any but an error, or one for which there was no time."""
        case = self.folder.case(case_id)
        return case if case and case.state is not State.ERROR and case.found != OUT_OF_TIME else None

    def await_build(self, build: BuildId, meanwhile: Callable[[], None] = lambda: None) -> Readiness:
        while (readiness := self.folder.build(build).readiness()) is None:
            meanwhile()
            time.sleep(_POLL_SECONDS)
        meanwhile()
        return readiness

    def decided_case(self, case_id: CaseId, item: Item, fixtures: Collection[str]) -> Case | None:
        """The case, if the scenario or the build's state decides it with no scorer. May raise as a scorer would."""
        if not self.run.scenario(case_id.build.scenario).applies(item):
            raise NotApplicable(f"The scenario does not ask for: {', '.join(item.needs)}.")
        if earlier := self.earlier_case(case_id):
            return earlier
        readiness, required = self.await_build(case_id.build), self.run.coverage.feature_required
        unasked = "No model was asked." if item.judged else ""
        if readiness.status == "error":
            raise NotMeasured(readiness.detail)
        if readiness.status == "out_of_time":
            return Case(state=State.SKIPPED, found=readiness.detail, reach=Reach(missed=(readiness.detail,)))
        if not self.run.scenario(case_id.build.scenario).asks_for(item):
            self._require_found(case_id.build, item, readiness)
        if readiness.status == "unchanged" and not required:
            raise NotApplicable("The build changes nothing, and no feature was asked for.")
        if readiness.status == "unchanged":
            return Case(state=State.NOT_ATTEMPTED, found=readiness.detail, why=unasked)
        if readiness.status == "broken" and _NEED_THE_APP & set(fixtures):
            log = self.folder.relative(self.folder.build(case_id.build).boot_log)
            why = f"The untouched host runs, so what needs the app scores zero. {unasked}".strip()
            return Case(state=State.SCORED, score=0, found=readiness.detail, why=why, evidence=(log,))
        if self.run.is_probed_host(case_id.build):
            if item.judged or ("feature" in fixtures and not required):
                return Case(state=State.SKIPPED, found="The untouched host has no feature to look at.")
        elif self.run.scenario(case_id.build.scenario).task or self.run.coverage.whole_app:
            return None
        elif readiness.status == "running" and not required:
            try:
                require_finished(self._found(case_id.build))
            except Unreached as unreached:  # A pass that saw half of the change would read as a whole one.
                raise NotMeasured(str(unreached)) from None
        elif readiness.status == "running" and not item.judged:
            try:
                require_attempt(self._found(case_id.build), self.run.scenario(case_id.build.scenario).flows)
            except Unreached:
                if "feature" in fixtures:  # Scripts that do not use `feature` need nothing from the search.
                    raise
        return None

    def _require_found(self, build: BuildId, item: Item, readiness: Readiness) -> None:
        """For an item whose flows nobody asked for. A kind that is exercised tells by itself, in `_lenient`."""
        is_searched = (
            readiness.status == "running"
            and not self.run.is_probed_host(build)
            and self.folder.build(build).feature_file.exists()
        )
        flows = self._found(build).flows if is_searched else {}
        tried = ("works", "broken") if item.delivers else ("works",)
        if not is_searched or any(flows[name].status not in tried for name in item.needs if name in flows):
            doubts = tuple(
                f"{name}: {flows[name].detail}"
                for name in item.needs
                if item.delivers == "create" == name and name in flows and flows[name].commit
            )
            raise _NotAskedFor(item, doubts)

    def _lenient(self, case_id: CaseId, item: Item, case: Case) -> Case:
        """What nobody asked for is not owed: where it is absent or out of reach, the item is left out."""
        is_owed = self.run.scenario(case_id.build.scenario).asks_for(item)
        if not is_owed and (case.unreached or case.state is State.NOT_ATTEMPTED):
            return Case(state=State.NOT_APPLICABLE, found=str(_NotAskedFor(item)))
        if case.unreached and not self.run.coverage.feature_required:
            return Case(state=State.NOT_APPLICABLE, found=case.found, reach=Reach(missed=(case.found.splitlines()[0],)))
        return case

    def build(self, build: BuildId) -> Build:
        folder = self.folder.build(build)
        return Build(
            path=scratch_folder(self.scratch, build.scenario, build) / "source",
            host_path=scratch_folder(self.scratch, build.scenario) / "source",
            changed=Frozen.read(folder.frozen_file).changed,
            diff=folder.patch.read_bytes().decode(errors="replace"),
        )

    def launcher(self, scenario: str, build: BuildId | None = None) -> Launcher:
        compiled = Compiled.read(scratch_folder(self.scratch, scenario, build) / "compiled.json")
        return Launcher(compiled, self.scenarios[scenario].settings.host, self.sandbox)

    def experiments(self, build: BuildId) -> ExperimentStore:
        scenario, folder = self.scenarios[build.scenario], self.folder.build(build)
        if scenario.settings.task:
            raise NotMeasured(TASK_HAS_NO_APP)
        host_map = read_once(HostMap, scratch_folder(self.scratch, build.scenario, build) / "host_map.json")
        launchers = self.launcher(build.scenario, build), self.launcher(build.scenario)
        store = ExperimentStore(scenario, *launchers, host_map, self.run.coverage, self.folder, folder)
        return store.searched(read_once(Trace, folder.trace_file), self._found(build))

    def feature(
        self, build: BuildId, browser: Callable[[], Browser], next_trace_file: Callable[[], Path] | None
    ) -> Feature:
        """The browser starts only if an experiment is missing, or the item asks for pages or a Playwright trace."""
        if self.run.is_probed_host(build):
            return Feature(cast(ProbeContext, _NoFeature()), lambda: cast(Setting, _NoFeature()))
        store, replayed = self.experiments(build), set()

        def setting() -> Setting:
            return store.setting(browser(), next_trace_file)

        def replay(steps: Steps) -> None:
            if next_trace_file and steps not in replayed:
                replayed.add(steps)
                with setting().walker() as walker:
                    walker.visit(steps)

        known = store.trace, store.found, store.host_map, store.coverage, self.build(build), self.folder
        return Feature(ProbeContext(*known, partial(store.observe, browser=browser), replay), setting)

    def file(self, case_id: CaseId, item: Item, case: Case, timing: Timing) -> Case:
        """Write the case to the run folder. One that a resumed run keeps has its original timing."""
        case = self._lenient(case_id, item, case)
        known = {"scorer": case_id.scorer, "expected": case.expected or item.expected, "timing": case.timing or timing}
        case = self._located(case_id.build, case).model_copy(update=known).storable()
        case.save(self.folder.case_file(case_id))
        return case

    def _located(self, build: BuildId, case: Case) -> Case:
        if not any(finding.clues.topic for finding in case.findings):
            return case
        is_a_survey = self.run.coverage.whole_app
        change = (WholeApp if is_a_survey else Change)(self.build(build))
        compiled = scratch_folder(self.scratch, build.scenario, None if is_a_survey else build) / "files"
        return case.model_copy(update={"findings": tuple(located(each, change, compiled) for each in case.findings)})

    def _found(self, build: BuildId) -> FeatureMap:
        return read_once(FeatureMap, self.folder.build(build).feature_file)


def case_for(error: Exception) -> Case:
    """The case for a scorer's exception. It never has a score."""
    if isinstance(error, NotAttempted):
        return Case(state=State.NOT_ATTEMPTED, found=str(error))
    if isinstance(error, _NotAskedFor) and error.doubts:
        return Case(state=State.NOT_APPLICABLE, found=str(error), reach=Reach(missed=error.doubts))
    if isinstance(error, NotApplicable):
        return Case(state=State.NOT_APPLICABLE, found=str(error))
    if isinstance(error, NotMeasured):
        return Case(state=State.ERROR, found=str(error), unreached=isinstance(error, Unreached))
    return Case(state=State.ERROR, found=f"The scorer failed: {type(error).__name__}: {error}")
