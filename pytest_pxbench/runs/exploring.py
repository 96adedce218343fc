"""Exploring one build: the search and the planned experiments, spread over the run's browsers."""

from collections.abc import Sequence
from concurrent.futures import Future, wait
from dataclasses import replace
from functools import partial

from playwright.sync_api import Browser

from pytest_pxbench.activity import activity
from pytest_pxbench.browser.pool import BrowserPool
from pytest_pxbench.exploration.experiments.changed_screens import CHANGED_SCREENS
from pytest_pxbench.exploration.experiments.host_controls import HOST_CONTROLS
from pytest_pxbench.exploration.experiments.setting import Experiment, Setting
from pytest_pxbench.exploration.experiments.surfaces import EMPTY, POPULATED
from pytest_pxbench.exploration.frontier import visit_host_state
from pytest_pxbench.exploration.search import Search, require_life, roots_of
from pytest_pxbench.exploration.walker import Walker
from pytest_pxbench.flows.exercising import CHANGING
from pytest_pxbench.flows.table import feature_in, shows_all
from pytest_pxbench.records.run_folder import load_if_whole
from pytest_pxbench.records.steps import Steps
from pytest_pxbench.records.trace import Observations, Trace, Visit
from pytest_pxbench.runs.experiment_store import ExperimentStore
from pytest_pxbench.runs.gallery import gallery_of
from pytest_pxbench.runs.map_cache import cached_pictures, cached_trace, copy_pictures
from pytest_pxbench.text import counted

_ROOTS_A_JOB = 14
"""Fixed, since which steps share an app must not depend on the number of browsers."""
_GO_FIRST = (POPULATED, CHANGING, CHANGED_SCREENS, HOST_CONTROLS)
"""The longest, and those that a time budget must not leave out."""


class Exploration:
    def __init__(self, store: ExperimentStore, pool: BrowserPool, planned: Sequence[Experiment]) -> None:
        self._store, self._pool = store, pool
        # Every build's surfaces are inspected, since Lens and auditors show their pictures.
        self._planned = list(dict.fromkeys([POPULATED, EMPTY, *planned]))
        self._jobs: dict[Experiment, Future[Observations]] = {}
        self._search_so_far: Search | None = None

    def run(self, name: str, tree: str, *, afresh: bool) -> None:
        with activity(f"{name}: exploring", self._progress):
            self._run(tree, afresh)

    def _progress(self) -> str:
        done = sum(job.done() for job in list(self._jobs.values()))
        steps = counted(self._search_so_far.steps_taken if self._search_so_far else 0, "step")
        return f"{steps} of the search, {done} of {len(self._planned)} experiments"

    def _run(self, tree: str, afresh: bool) -> None:
        store, folder = self._store, self._store.folder
        trace = load_if_whole(Trace, folder.trace_file)
        store.forget(everything=trace is None)
        try:
            trace = trace or self._pool.submit(partial(self._cached_search, tree, afresh)).result()
            searched = self._start(trace, "nothing", "creation", "all")
            trace.save(folder.trace_file)
            for surfaces in (each for each in (EMPTY, POPULATED) if self._jobs[each].exception()):
                self._jobs[surfaces] = self._pool.submit(partial(_observe, searched, surfaces))
            gallery = gallery_of([self._jobs[surfaces].result() for surfaces in (EMPTY, POPULATED)], store.host_map)
            copy_pictures(set(gallery.files) & set(store.host_map.pictures), cached_pictures(), store.run_folder)
            gallery.save(folder.screens_file)
            searched.found.save(folder.feature_file)
        except BaseException:
            for job in self._jobs.values():
                job.cancel()
            raise
        finally:
            # An experiment that fails here is run again by the probe that reads it, whose case then has the error.
            wait([job for job in self._jobs.values() if not job.cancelled()])

    def _start(self, trace: Trace, *needs: str) -> ExperimentStore:
        """Start each experiment that needs no more of the search than that."""
        store = self._store
        store = store.searched(trace, feature_in(trace, store.host_map, store.scenario.settings.flows))
        for experiment in self._planned:
            if experiment.needs in needs and experiment not in self._jobs:
                self._jobs[experiment] = self._pool.submit(
                    partial(_observe, store, experiment), first=experiment in _GO_FIRST
                )
        return store

    def _cached_search(self, tree: str, afresh: bool, browser: Browser) -> Trace:
        store, setting = self._store, self._store.setting(browser)
        search = partial(self._search, setting)
        return cached_trace(setting.build, tree, store.host_map, store.run_folder, search, afresh=afresh)

    def _search(self, setting: Setting) -> Trace:
        roots = roots_of(setting.build.starts, setting.build.given_ways, setting.host_map)
        own, *others = (roots[start : start + _ROOTS_A_JOB] for start in range(0, len(roots), _ROOTS_A_JOB))
        jobs = [(self._pool.submit(partial(_visit_apart, setting, paths), first=True), paths) for paths in others]
        self._start(Trace(), "nothing")
        with setting.walker() as walker:
            require_life(walker)
            visits = _visit(setting, walker, own)
            # A job that no other browser has begun is done here, so that one browser is enough.
            here = {
                job: _visit_apart(setting, paths, setting.build.browser) for job, paths in jobs[::-1] if job.cancel()
            }
            visits += [visit for job, _ in jobs for visit in here.get(job) or job.result()]
            enough = partial(shows_all, setting.build.scenario.settings.flows)
            self._search_so_far = Search(
                walker, setting.host_map, enough, lambda trace: self._start(trace, "creation"), setting.deadline
            )
            return self._search_so_far.run(visits)


def _observe(store: ExperimentStore, experiment: Experiment, browser: Browser) -> Observations:
    seen = store.observe(experiment, lambda: browser)
    if follow_up := experiment.follow_up(seen):
        store.observe(follow_up, lambda: browser)
    return seen


def _visit(setting: Setting, walker: Walker, paths: Sequence[Steps]) -> list[Visit]:
    return [visit_host_state(walker, setting.host_map, path, signed=setting.coverage.host_screens) for path in paths]


def _visit_apart(setting: Setting, paths: Sequence[Steps], browser: Browser) -> list[Visit]:
    with Walker(replace(setting.build, browser=browser), setting.store) as walker:
        return _visit(setting, walker, paths)
