"""Exercising the host's own screens in a build, in parts that run side by side."""

from dataclasses import dataclass, replace
from functools import partial

from pytest_pxbench.exploration.experiments.setting import Experiment, Setting
from pytest_pxbench.exploration.screens.choosing import host_places, host_scope
from pytest_pxbench.flows.exercising import exercise_places
from pytest_pxbench.flows.kind import FlowKind
from pytest_pxbench.flows.law import breach
from pytest_pxbench.flows.listing import LISTING
from pytest_pxbench.flows.table import KINDS, feature_in
from pytest_pxbench.records.trace import Observations, Trace

# Kinds that use the same forms and buttons stay together, so that those are looked for once.
_PART_OF = dict.fromkeys(("create", "wizard", "import"), "creating") | dict.fromkeys(("delete", "bulk"), "deleting")


@dataclass(frozen=True)
class Replay:
    """The same kinds of flow, in the build and in the untouched host."""

    now: Experiment
    before: Experiment


def _part_of(kind: FlowKind) -> str:
    return _PART_OF.get(kind.name, "editing") if kind.writes else "reading"


def _run(part: str, setting: Setting, *, untouched: bool) -> Observations:
    if not setting.coverage.host_screens:
        return Observations()
    # Neither side depends on the feature, so that they can be compared, and the host's can be cached.
    setting = replace(setting, trace=Trace(), found=feature_in(Trace(), setting.host_map, ()))
    setting = replace(setting, build=setting.host) if untouched else setting
    kinds = [kind for kind in (LISTING, *KINDS.values()) if _part_of(kind) == part]
    return exercise_places(setting, host_places(setting), host_scope(setting, untouched=untouched), kinds)


def went_wrong(seen: Observations) -> bool:
    return bool(seen.trails.get("troubles")) or any(map(breach, seen.episodes))


def _replay(part: str) -> Replay:
    """The host's side is needed only to tell whose fault it is, where something went wrong."""
    before = Experiment(f"host-{part}-before", partial(_run, part, untouched=True), "nothing")
    now = Experiment(f"host-{part}", partial(_run, part, untouched=False), "nothing")
    return Replay(replace(now, follow_up=lambda seen: before if went_wrong(seen) else None), before)


# The longest first, so that it does not end alone.
REPLAYS = {part: _replay(part) for part in ("editing", "creating", "deleting", "reading")}


def replay_of(kind: FlowKind) -> Replay:
    return REPLAYS[_part_of(kind)]
