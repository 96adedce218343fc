"""What an experiment is, and what it is given."""

import math
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

from pytest_pxbench.browser.tab_factory import TabFactory
from pytest_pxbench.exploration.host_map import HostMap
from pytest_pxbench.exploration.walker import Store, Walker, stored
from pytest_pxbench.records.feature import FeatureMap
from pytest_pxbench.records.runs import Coverage
from pytest_pxbench.records.trace import Observations, Trace, Visit

_SECONDS_TO_FINISH = 15


@dataclass(frozen=True)
class Setting:
    build: TabFactory
    host: TabFactory
    host_map: HostMap
    coverage: Coverage
    store: Store
    trace: Trace
    found: FeatureMap
    deadline: float = math.inf
    """When the search or the experiment must begin nothing further, on the monotonic clock."""
    budget_ends: float = math.inf
    """The same, for all that the gate checks of the host's own."""
    seconds_a_screen: float = math.inf
    """What the replay of one screen's flows may take of that."""

    @property
    def is_late(self) -> bool:
        return time.monotonic() > self.deadline

    @property
    def is_overdue(self) -> bool:
        """Whether even what has begun must end."""
        return time.monotonic() > self.deadline + _SECONDS_TO_FINISH

    @property
    def is_over_budget(self) -> bool:
        return time.monotonic() > self.budget_ends

    def walker(self) -> Walker:
        return Walker(self.build, self.store)

    def host_walker(self) -> Walker:
        return Walker(self.host, self.store)


@dataclass(frozen=True)
class Experiment:
    name: str
    run: Callable[[Setting], Observations]
    needs: Literal["nothing", "creation", "all"] = "creation"
    """How much of the search it reads, so that it can run beside the rest."""
    follow_up: Callable[[Observations], "Experiment | None"] = lambda _: None
    """Another that probes will ask for once they see its result, so that it can start early."""


def observed(trails: Mapping[str, Sequence[Visit]]) -> Observations:
    return Observations(trails={name: tuple(map(stored, trail)) for name, trail in trails.items() if trail})
