"""Exercising the host's own screens in a build. Each is an experiment, so that they run side by side."""

import time
from collections.abc import Collection
from dataclasses import dataclass, replace
from functools import partial

from pytest_pxbench.exploration.experiments.setting import Experiment, Setting
from pytest_pxbench.exploration.host_map import HostMap
from pytest_pxbench.exploration.screens.choosing import MOST_SCREENS, host_places, host_scope
from pytest_pxbench.flows.exercising import exercise_places
from pytest_pxbench.flows.law import breach
from pytest_pxbench.flows.listing import LISTING
from pytest_pxbench.flows.table import KINDS, feature_in
from pytest_pxbench.records.trace import Observations, Trace


@dataclass(frozen=True)
class Replay:
    """One screen's flows, in the build and in the untouched host."""

    now: Experiment
    before: Experiment
    lists_before: Experiment
    """What the host's lists show and find, which the build may lose without breaking a law."""


def _run(number: int, setting: Setting, *, untouched: bool, only_reading: bool = False) -> Observations:
    if not setting.coverage.host_screens or setting.host_map.only_looks:
        return Observations()
    # The host's side tells whether a defect is old, so it must get as far as the build's did.
    excuses = untouched and not only_reading
    deadline = time.monotonic() + setting.seconds_a_screen * (2 if excuses else 1)
    if setting.is_over_budget and not excuses:
        return Observations(ran_out_of_time=True)
    # Neither side depends on the feature, so that they can be compared, and the host's can be cached.
    setting = replace(setting, trace=Trace(), found=feature_in(Trace(), setting.host_map, ()))
    setting = replace(setting, deadline=deadline if excuses else min(deadline, setting.budget_ends))
    setting = replace(setting, build=setting.host) if untouched else setting
    kinds = [kind for kind in (LISTING, *KINDS.values()) if not (only_reading and kind.writes)]
    places = host_places(setting.host_map)[number : number + 1]
    return exercise_places(setting, places, host_scope(setting, untouched=untouched), kinds)


def _went_wrong(seen: Observations) -> bool:
    return bool(seen.trails.get("troubles")) or any(map(breach, seen.episodes))


def _replay(number: int) -> Replay:
    """The host's side is needed only where something went wrong, to tell whether it did so before."""
    run, name = partial(_run, number), f"host-screen-{number + 1}"
    before = Experiment(f"{name}-before", partial(run, untouched=True), "nothing")
    now = Experiment(name, partial(run, untouched=False), "nothing", lambda seen: before if _went_wrong(seen) else None)
    lists = Experiment(f"{name}-lists-before", partial(run, untouched=True, only_reading=True), "nothing")
    return Replay(now, before, lists)


REPLAYS = tuple(map(_replay, range(MOST_SCREENS)))
IN_THE_HOST = [experiment for replay in REPLAYS for experiment in (replay.before, replay.lists_before)]


def replays_of(host_map: HostMap, pages: Collection[str] | None = None) -> list[Replay]:
    """One for each of the host's screens, or for those on these pages."""
    return [
        replay
        for replay, place in zip(REPLAYS, host_places(host_map), strict=False)
        if pages is None or place.page in pages
    ]
