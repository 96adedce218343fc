"""The cache of host maps, traces and the host's own flows, keyed by everything that they depend on."""

import time
from collections.abc import Callable, Iterable
from dataclasses import replace
from datetime import UTC, datetime
from functools import partial
from pathlib import Path

from filelock import FileLock

from pytest_pxbench import paths
from pytest_pxbench.browser.tab_factory import TabFactory
from pytest_pxbench.builds.packages import host_toolchain
from pytest_pxbench.exploration.experiments.setting import Experiment, Setting
from pytest_pxbench.exploration.focus import Focus
from pytest_pxbench.exploration.host import explore_host
from pytest_pxbench.exploration.host_map import HostMap
from pytest_pxbench.exploration.site_map import SiteMap, find_screens
from pytest_pxbench.records.run_folder import RunFolder, load_if_whole
from pytest_pxbench.records.trace import Observations, Trace
from pytest_pxbench.sandbox.stoppable import require_undisturbed
from pytest_pxbench.scenario.settings import HostSettings
from pytest_pxbench.text import digest

_EXPLORING_CODE = ("browser", "builds", "exploration", "flows", "records")
_HOW_IT_RUNS = HostSettings.model_fields.keys() - {"path", "git", "tag", "commit", "token_env", "checks"}


def cached_pictures() -> RunFolder:
    """Where the pictures of cached maps and traces are, under the names that they have in a run folder."""
    return RunFolder(paths.cache("maps"))


def copy_pictures(names: Iterable[str], source: RunFolder, destination: RunFolder) -> None:
    for name in names:
        destination.store((source.path / name).read_bytes(), Path(name).suffix)


def cached_host_map(
    tab_factory: TabFactory, tree: str, before_exploring: Callable[[], None], focus: Focus | None = None
) -> HostMap:
    options = tab_factory.scenario.settings.discovery.model_dump_json()
    path = partial(_cached, tab_factory, tree, options, *(focus.pages if focus else ()))
    with FileLock(path().with_suffix(".lock")):
        if (host_map := load_if_whole(HostMap, path())) is None or not _are_cached(host_map.pictures):
            before_exploring()
            # A screen that is found late may load a file that is not yet recorded.
            while True:
                host_map = explore_host(tab_factory, cached_pictures().store, focus).model_copy(update={"tree": tree})
                if not tab_factory.recording.record(host_map.withheld):
                    break
            require_undisturbed(tab_factory.launcher.sandbox)
            host_map.save(path())
    return host_map


def cached_site_map(tab_factory: TabFactory, tree: str, *, follow_links: bool = True) -> SiteMap:
    if (site := load_if_whole(SiteMap, _cached(tab_factory, tree, f"screens {follow_links}"))) is None:
        site = find_screens(replace(tab_factory, records=True), follow_links=follow_links)
        keep_site_map(tab_factory, tree, site, follow_links=follow_links)
    return site


def keep_site_map(tab_factory: TabFactory, tree: str, site: SiteMap, *, follow_links: bool = True) -> None:
    require_undisturbed(tab_factory.launcher.sandbox)
    if site.screens:
        site.save(_cached(tab_factory, tree, f"screens {follow_links}"))


def cached_trace(
    tab_factory: TabFactory,
    tree: str,
    host_map: HostMap,
    folder: RunFolder,
    search: Callable[[], Trace],
    *,
    afresh: bool,
) -> Trace:
    options = tab_factory.scenario.settings.model_dump_json(include={"flows", "discovery"})
    path = _cached(tab_factory, tree, options, host_map.model_dump_json())
    if not afresh and (trace := load_if_whole(Trace, path)) and _are_cached(_pictures(trace)):
        copy_pictures(_pictures(trace), cached_pictures(), folder)
        return trace
    began = time.monotonic()
    trace = search().model_copy(update={"seconds": time.monotonic() - began})
    require_undisturbed(tab_factory.launcher.sandbox)
    if (
        trace.created and not trace.exhausted and not any(visit.failure for visit in trace.visits)
    ):  # A search that fell short is tried again.
        copy_pictures(_pictures(trace), folder, cached_pictures())
        trace.save(path)
    return trace


def cached_host_flows(setting: Setting, folder: RunFolder, experiment: Experiment) -> Observations:
    """For one day, since what a list shows may depend on the date."""
    host = setting.host
    path = _cached(host, experiment.name, setting.host_map.model_dump_json(), str(datetime.now(UTC).date()))
    if (seen := load_if_whole(Observations, path)) and _are_cached(_pictures(seen)):
        copy_pictures(_pictures(seen), cached_pictures(), folder)
        return seen
    seen = experiment.run(setting)
    require_undisturbed(host.launcher.sandbox)
    if not (seen.trails.get("stops") or seen.ran_out_of_time):
        copy_pictures(_pictures(seen), folder, cached_pictures())
        seen.save(path)
    return seen


def _pictures(seen: Trace | Observations) -> set[str]:
    episodes = seen.episodes if isinstance(seen, Observations) else ()
    visits = (*seen.visits, *(visit for episode in episodes for visit in episode.visits))
    return {picture.path for visit in visits for picture in visit.pictures}


def _are_cached(names: Iterable[str]) -> bool:
    return all(map(cached_pictures().inside, names))


def _cached(tab_factory: TabFactory, *parts: str) -> Path:
    package, scenario = Path(__file__).parents[1], tab_factory.scenario
    files = (path for name in _EXPLORING_CODE for path in (package / name).rglob("*"))
    code = sorted(path for path in files if path.suffix in (".py", ".js"))
    key = digest(
        *parts,
        scenario.settings.host.model_dump_json(include=_HOW_IT_RUNS),
        tab_factory.browser.version,
        host_toolchain(tab_factory.launcher.sandbox, scenario.settings.host),
        *tab_factory.recording.files(),
        *(path.read_bytes() for path in (*code, *scenario.stand_ins.values())),
    )
    return paths.cache("maps") / f"{key}.json"
