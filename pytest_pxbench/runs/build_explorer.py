"""Choosing the map that a running build is held against, and the time that it gets, and then exploring it."""

import math
from collections.abc import Collection
from dataclasses import dataclass, replace

from pytest_pxbench.browser.pool import BrowserPool
from pytest_pxbench.browser.tab_factory import TabFactory
from pytest_pxbench.builds.app import Compiled, Launcher
from pytest_pxbench.builds.host import Host
from pytest_pxbench.errors import NotMeasured
from pytest_pxbench.exploration.focus import DEFAULT_SECONDS, focus_on
from pytest_pxbench.exploration.frontier import LacksFiles
from pytest_pxbench.exploration.host_map import HostMap
from pytest_pxbench.exploration.sections import host_of_section
from pytest_pxbench.exploration.site_map import SiteMap, find_screens
from pytest_pxbench.records.runs import BuildId, Frozen
from pytest_pxbench.runs.experiment_store import ExperimentStore, planned_for
from pytest_pxbench.runs.exploring import Exploration
from pytest_pxbench.runs.host_setup import Say, too_many_steps
from pytest_pxbench.runs.map_cache import cached_host_map
from pytest_pxbench.runs.plan import Plan
from pytest_pxbench.runs.scratch import scratch_folder
from pytest_pxbench.runs.survey import address_of
from pytest_pxbench.scenario.loader import Scenario
from pytest_pxbench.text import counted

_SHARE_OF_THE_BUDGET, _LEAST_SECONDS = 0.15, 60
"""What a section's search may take, and each of its experiments, so that one section does not use up a survey."""


@dataclass(frozen=True)
class BuildExplorer:
    plan: Plan
    build: BuildId
    frozen: Frozen
    host: Host
    item_ids: Collection[str]
    browsers: BrowserPool
    say: Say

    def explore(self, launcher: Launcher, known: HostMap | SiteMap) -> None:
        """With only the host's screens known, the gate maps those that the change can affect."""
        if isinstance(known, HostMap):
            return self._run(launcher, known, math.inf)
        seconds = self.plan.run.time_budget or DEFAULT_SECONDS
        host_map = self.browsers.submit(
            lambda chromium: self._focus(
                TabFactory(chromium, self._untouched, self._scenario), launcher, known, seconds
            )
        ).result()
        return self._run(launcher, host_map, seconds / len(host_map.starts))

    def explore_section(self, site: SiteMap) -> str:
        """Returns its address."""
        run, untouched = self.plan.run, self._untouched
        folder = scratch_folder(self.plan.scratch, self.build.scenario, self.build)
        launcher = replace(untouched, compiled=untouched.compiled.linked(folder))
        address = address_of(next(agent.spec for agent in run.agents if agent.label == self.build.agent))
        host_map = self.browsers.submit(
            lambda chromium: host_of_section(TabFactory(chromium, launcher, self._scenario), site, address)
        ).result()
        self._run(launcher, host_map, max((run.time_budget or math.inf) * _SHARE_OF_THE_BUDGET, _LEAST_SECONDS))
        return address

    @property
    def _scenario(self) -> Scenario:
        return self.plan.scenarios[self.build.scenario]

    @property
    def _untouched(self) -> Launcher:
        compiled = Compiled.read(scratch_folder(self.plan.scratch, self.build.scenario) / "compiled.json")
        return Launcher(compiled, self.host.settings, self.host.sandbox)

    def _focus(self, host: TabFactory, launcher: Launcher, site: SiteMap, seconds: float) -> HostMap:
        after = find_screens(replace(host, launcher=launcher, records=True), follow_links=False)
        focus = focus_on(site, after, self.frozen.changed, seconds, is_static=launcher.sends_only_files)
        share = f"{len(focus.pages)} of {counted(len(site.screens), 'screen')}"
        self.say(f"{self.build}: checking {share}: {' '.join(focus.pages)}")
        host_map = cached_host_map(host, self.host.tree, lambda: None, focus)
        if host_map.exhausted:
            raise NotMeasured(too_many_steps(host.scenario))
        linked = sorted({link for screen in after.screens for link in screen.links})
        closed = tuple(f"{address}, which the base does not open" for address in site.closed)
        return host_map.model_copy(update={"left_out": focus.left_out + closed, "linked_elsewhere": tuple(linked)})

    def _run(self, launcher: Launcher, host_map: HostMap, seconds_each: float) -> None:
        plan, build = self.plan, self.build
        host_map.save(scratch_folder(plan.scratch, build.scenario, build) / "host_map.json")
        known = self._scenario, launcher, self._untouched, host_map, plan.run.coverage
        store = ExperimentStore(*known, plan.folder, plan.folder.build(build), seconds_each=seconds_each)
        planned, afresh = planned_for(self._scenario, self.item_ids), bool(plan.options.rescore)
        while True:
            try:
                return Exploration(store, self.browsers, planned).run(str(build), self.frozen.tree, afresh=afresh)
            except LacksFiles as lack:
                if not (self.frozen.own_work and self.host.recording.record(lack.urls)):
                    raise
