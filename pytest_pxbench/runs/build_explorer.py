"""Choosing the map that a running build is held against, and the time that it gets, and then exploring it."""

import math
import time
from collections.abc import Collection
from dataclasses import dataclass, replace
from functools import partial

from playwright.sync_api import Browser

from pytest_pxbench.browser.pool import BrowserPool
from pytest_pxbench.browser.tab_factory import TabFactory
from pytest_pxbench.builds.app import Compiled, Launcher
from pytest_pxbench.builds.host import Host
from pytest_pxbench.errors import NotMeasured
from pytest_pxbench.exploration.focus import DEFAULT_SECONDS, SECONDS_A_LIST, Focus, TooSlowToMap, focus_on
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
_PAGES_A_JOB = 6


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
        after = self._screens_in(launcher)
        patch = self.plan.folder.build(self.build).patch.read_text("utf-8", "replace")
        focus = focus_on(known, after, self.frozen.changed, patch, seconds, is_static=launcher.sends_only_files)
        share = f"{len(focus.pages)} of {counted(len(known.screens), 'screen')}"
        self.say(f"{self.build}: checking {share}: {' '.join(focus.pages)}")
        host_map = self.browsers.submit(partial(self._map_of, focus, after)).result()
        seconds_each = max(seconds / len(host_map.starts), min(seconds, SECONDS_A_LIST))
        return self._run(launcher, host_map, seconds_each, time.monotonic() + seconds)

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

    def _screens_in(self, launcher: Launcher) -> SiteMap:
        def open_each(pages: tuple[str, ...], chromium: Browser) -> SiteMap:
            tab_factory = TabFactory(chromium, launcher, self._scenario.starting_at(pages), records=True)
            return find_screens(tab_factory, follow_links=False, are_known=True)

        pages = self._scenario.settings.host.pages
        shares = (pages[start : start + _PAGES_A_JOB] for start in range(0, len(pages), _PAGES_A_JOB))
        jobs = [self.browsers.submit(partial(open_each, share)) for share in shares]
        return SiteMap(screens=tuple(screen for job in jobs for screen in job.result().screens))

    def _map_of(self, focus: Focus, after: SiteMap, chromium: Browser) -> HostMap:
        host = TabFactory(chromium, self._untouched, self._scenario)
        try:
            host_map = cached_host_map(host, self.host.tree, lambda: None, focus)
        except TooSlowToMap as slow:
            self.say(f"{self.build}: leaving out {slow.page}, which takes too long to map")
            return self._map_of(focus.without(slow.page), after, chromium)
        if host_map.exhausted:
            raise NotMeasured(too_many_steps(host.scenario))
        linked = tuple(sorted({link for screen in after.screens for link in screen.links}))
        states = tuple(state for state in host_map.states if len(state.steps) == 1 or not focus.shows_at_once)
        known = {
            "left_out": focus.left_out,
            "linked_elsewhere": linked,
            "only_looks": focus.only_looks,
            "states": states,
        }
        return host_map.model_copy(update=known)

    def _run(self, launcher: Launcher, host_map: HostMap, seconds_each: float, budget_ends: float = math.inf) -> None:
        plan, build = self.plan, self.build
        host_map.save(scratch_folder(plan.scratch, build.scenario, build) / "host_map.json")
        known = self._scenario, launcher, self._untouched, host_map, plan.run.coverage
        folders = plan.folder, plan.folder.build(build)
        store = ExperimentStore(*known, *folders, seconds_each=seconds_each, budget_ends=budget_ends)
        planned, afresh = planned_for(self._scenario, self.item_ids), bool(plan.options.rescore)
        while True:
            try:
                return Exploration(store, self.browsers, planned).run(str(build), self.frozen.tree, afresh=afresh)
            except LacksFiles as lack:
                if not (self.frozen.own_work and self.host.recording.record(lack.urls)):
                    raise
