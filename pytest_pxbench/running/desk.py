"""The scorers' side of a run: wait for a build, open it, and file cases."""

import time
from collections.abc import Callable, Collection
from pathlib import Path
from typing import NoReturn, cast

from playwright.sync_api import Browser

from pytest_pxbench.browser.stage import Stage
from pytest_pxbench.builds.app import Compiled, Launcher
from pytest_pxbench.builds.build import Build
from pytest_pxbench.discovery.baseline import Baseline
from pytest_pxbench.discovery.verdict import require_attempt, require_finished
from pytest_pxbench.errors import NotApplicable, NotAttempted, NotMeasured, Unreached
from pytest_pxbench.probes._scene import Scene
from pytest_pxbench.records.cases import Case, State, Timing
from pytest_pxbench.records.feature import FeatureMap
from pytest_pxbench.records.folder import RunFolder
from pytest_pxbench.records.runs import BuildId, Frozen, Item, Readiness, Run, Slot
from pytest_pxbench.running.scratch import place
from pytest_pxbench.sandbox.base import Sandbox
from pytest_pxbench.scenario.loading import Scenario

_NEED_THE_APP = {"shell", "app", "page", "feature", "judge", "task"}
_POLL_SECONDS = 0.05


class _NoScene:
    """The untouched host has no feature. An item that never looks at it runs to its end, and so gives itself away."""

    def __getattr__(self, name: str) -> NoReturn:
        raise NotAttempted("The untouched host has no feature.")


class Desk:
    def __init__(
        self,
        run: Run,
        folder: RunFolder,
        scenarios: dict[str, Scenario],
        sandbox: Sandbox,
        scratch: Path,
        calls_at_once: int,
    ) -> None:
        self.run, self.folder, self.scenarios = run, folder, scenarios
        self.sandbox, self.scratch, self.calls_at_once = sandbox, scratch, calls_at_once

    def needs_scoring(self, slot: Slot, item: Item) -> bool:
        return self.run.scenario(slot.build.scenario).applies(item) and self.earlier_case(slot) is None

    def earlier_case(self, slot: Slot) -> Case | None:
        """What a resumed run keeps: every case but an error."""
        case = self.folder.case(slot)
        return case if case and case.state is not State.ERROR else None

    def await_build(self, build: BuildId, meanwhile: Callable[[], None] = lambda: None) -> Readiness:
        while (readiness := self.folder.build(build).readiness()) is None:
            meanwhile()
            time.sleep(_POLL_SECONDS)
        meanwhile()
        return readiness

    def foregone(self, slot: Slot, item: Item, fixtures: Collection[str]) -> Case | None:
        """The case, where the scenario or the state of the build settles it. May raise as a scorer would."""
        if not self.run.scenario(slot.build.scenario).applies(item):
            raise NotApplicable(f"The scenario does not ask for: {', '.join(item.needs)}.")
        if earlier := self.earlier_case(slot):
            return earlier
        readiness = self.await_build(slot.build)
        unasked = "No model was asked." if item.judged else ""
        if readiness.status == "error":
            raise NotMeasured(readiness.detail)
        if readiness.status == "unchanged" and self.run.gate:
            raise NotApplicable("The branch leaves the app untouched.")
        if readiness.status == "unchanged":
            return Case(state=State.NOT_ATTEMPTED, found=readiness.detail, why=unasked)
        if readiness.status == "broken" and _NEED_THE_APP & set(fixtures):
            log = self.folder.relative(self.folder.build(slot.build).boot_log)
            why = f"The untouched host runs, so what needs the app scores zero. {unasked}".strip()
            return Case(state=State.SCORED, score=0, found=readiness.detail, why=why, evidence=(log,))
        if self.run.is_probed_host(slot.build):
            if item.judged or (self.run.gate and "feature" in fixtures):
                return Case(state=State.SKIPPED, found="The untouched host has no feature to look at.")
        elif self.run.scenario(slot.build.scenario).task:
            return None
        elif readiness.status == "running" and self.run.gate:
            require_finished(self._found(slot.build))
        elif readiness.status == "running" and not item.judged:
            try:
                require_attempt(self._found(slot.build), self.run.scenario(slot.build.scenario).flows)
            except Unreached:
                if "feature" in fixtures:  # Other scripts find their own way.
                    raise
        return None

    def build(self, build: BuildId) -> Build:
        folder = self.folder.build(build)
        return Build(
            path=place(self.scratch, build.scenario, build) / "source",
            host_path=place(self.scratch, build.scenario) / "source",
            changed=Frozen.model_validate_json(folder.frozen_file.read_bytes()).changed,
            diff=folder.patch.read_bytes().decode(errors="replace"),
        )

    def launcher(self, scenario: str, build: BuildId | None = None) -> Launcher:
        compiled = Compiled.model_validate_json((place(self.scratch, scenario, build) / "compiled.json").read_bytes())
        return Launcher(compiled, self.scenarios[scenario].settings.host, self.sandbox)

    def scene(self, build: BuildId, browser: Browser) -> Scene:
        if self.run.is_probed_host(build):
            return cast(Scene, _NoScene())
        scenario = self.scenarios[build.scenario]
        if scenario.settings.task:
            raise NotMeasured("A task has no app. Use the fixtures task, build, shell and judge.")
        baseline = Baseline.model_validate_json((place(self.scratch, build.scenario) / "baseline.json").read_bytes())
        return Scene(
            stage=Stage(browser, self.launcher(build.scenario, build), scenario, baseline.known),
            host_stage=Stage(browser, self.launcher(build.scenario), scenario),
            found=self._found(build),
            baseline=baseline,
            build=self.build(build),
            run_folder=self.folder,
            build_folder=self.folder.build(build),
            pull_request=bool(self.run.gate),
        )

    def file(self, slot: Slot, item: Item, case: Case, timing: Timing) -> Case:
        """A case that a resumed run keeps has its own timing."""
        known = {"scorer": slot.scorer, "expected": case.expected or item.expected, "timing": case.timing or timing}
        case = case.model_copy(update=known).storable()
        case.save(self.folder.case_file(slot))
        return case

    def _found(self, build: BuildId) -> FeatureMap:
        return FeatureMap.model_validate_json(self.folder.build(build).feature_file.read_bytes())


def case_for(error: Exception) -> Case:
    """What a scorer's exception means. None of them is a number."""
    if isinstance(error, NotAttempted):
        return Case(state=State.NOT_ATTEMPTED, found=str(error))
    if isinstance(error, NotApplicable):
        return Case(state=State.NOT_APPLICABLE, found=str(error))
    if isinstance(error, NotMeasured):
        return Case(state=State.ERROR, found=str(error), unreached=isinstance(error, Unreached))
    return Case(state=State.ERROR, found=f"The scorer failed: {type(error).__name__}: {error}")
