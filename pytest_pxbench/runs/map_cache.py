"""The cache of discovery's results, keyed by everything that they depend on."""

from collections.abc import Callable
from pathlib import Path

from filelock import FileLock

from pytest_pxbench import paths
from pytest_pxbench.browser.tab_factory import TabFactory
from pytest_pxbench.discovery.feature import discover
from pytest_pxbench.discovery.host import explore_host
from pytest_pxbench.discovery.host_map import HostMap
from pytest_pxbench.records.feature import FeatureMap
from pytest_pxbench.records.run_folder import load
from pytest_pxbench.sandbox.protocol import toolchain
from pytest_pxbench.sandbox.stoppable import require_undisturbed
from pytest_pxbench.text import digest

_EXPLORING_CODE = ("browser", "discovery")


def cached_host_map(tab_factory: TabFactory, tree: str, before_exploring: Callable[[], None]) -> HostMap:
    path = _cached(tab_factory, tree, tab_factory.scenario.settings.discovery.model_dump_json())
    with FileLock(path.with_suffix(".lock")):
        if (host_map := load(HostMap, path)) is None:
            before_exploring()
            host_map = explore_host(tab_factory)
            require_undisturbed(tab_factory.launcher.sandbox)
            host_map.save(path)
    return host_map


def cached_feature_map(tab_factory: TabFactory, tree: str, host_map: HostMap, *, afresh: bool) -> FeatureMap:
    options = tab_factory.scenario.settings.model_dump_json(include={"flows", "discovery"})
    path = _cached(tab_factory, tree, options, host_map.model_dump_json())
    if not afresh and (found := load(FeatureMap, path)):
        return found
    found = discover(tab_factory, host_map)
    require_undisturbed(tab_factory.launcher.sandbox)
    if found.flows["create"].status == "works":  # A search that found nothing is never cached.
        found.save(path)
    return found


def _cached(tab_factory: TabFactory, *parts: str) -> Path:
    package, scenario = Path(__file__).parents[1], tab_factory.scenario
    files = (path for name in _EXPLORING_CODE for path in (package / name).rglob("*"))
    code = sorted(path for path in files if path.suffix in (".py", ".js"))
    key = digest(
        *parts,
        scenario.settings.host.how_it_runs(),
        tab_factory.browser.version,
        toolchain(tab_factory.launcher.sandbox, scenario.settings.host.image),
        *(path.read_bytes() for path in (*code, *scenario.stand_ins.values())),
    )
    return paths.cache("maps") / f"{key}.json"
