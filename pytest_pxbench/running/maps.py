"""Exploring repeats exactly, so its results are cached by everything that they depend on."""

from collections.abc import Callable
from pathlib import Path

from filelock import FileLock

from pytest_pxbench import paths
from pytest_pxbench.browser.stage import Stage
from pytest_pxbench.discovery.baseline import Baseline
from pytest_pxbench.discovery.feature import discover
from pytest_pxbench.discovery.host import explore_host
from pytest_pxbench.records.feature import FeatureMap
from pytest_pxbench.records.folder import load
from pytest_pxbench.sandbox.base import toolchain
from pytest_pxbench.sandbox.choice import require_undisturbed
from pytest_pxbench.text import digest

_EXPLORING_CODE = ("browser", "discovery")


def host_map(stage: Stage, tree: str, before_exploring: Callable[[], None]) -> Baseline:
    path = _cached(stage, tree, stage.scenario.settings.discovery.model_dump_json())
    with FileLock(path.with_suffix(".lock")):
        if (baseline := load(Baseline, path)) is None:
            before_exploring()
            baseline = explore_host(stage)
            require_undisturbed(stage.launcher.sandbox)
            baseline.save(path)
    return baseline


def feature_map(stage: Stage, tree: str, baseline: Baseline, *, afresh: bool) -> FeatureMap:
    wishes = stage.scenario.settings.model_dump_json(include={"flows", "discovery"})
    path = _cached(stage, tree, wishes, baseline.model_dump_json())
    if not afresh and (found := load(FeatureMap, path)):
        return found
    found = discover(stage, baseline)
    require_undisturbed(stage.launcher.sandbox)
    if found.flows["create"].status == "works":  # A search that came to nothing is always made again.
        found.save(path)
    return found


def _cached(stage: Stage, *parts: str) -> Path:
    package, scenario = Path(__file__).parents[1], stage.scenario
    code = sorted(
        path for name in _EXPLORING_CODE for kind in ("py", "js") for path in (package / name).rglob(f"*.{kind}")
    )
    key = digest(
        *parts,
        scenario.settings.host.how_it_runs(),
        stage.browser.version,
        toolchain(stage.launcher.sandbox, scenario.settings.host.image),
        *(path.read_bytes() for path in (*code, *scenario.stand_ins.values())),
    )
    return paths.cache("maps") / f"{key}.json"
