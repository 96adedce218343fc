"""The feature, as it is recognised in a trace."""

from typing import Literal

from pytest_pxbench.records.base import Record, Verbatim
from pytest_pxbench.records.runs import FlowName
from pytest_pxbench.records.steps import Steps


class Surface(Record):
    """A state of the app that shows something new."""

    steps: Steps
    populated: bool = False
    """Whether the steps start from the data that `FeatureMap.setup` leaves."""


class Entry(Record):
    """A new control in one of the host's own states."""

    control: str
    component: Verbatim[str]
    place: Verbatim[str]
    steps: Steps
    """The steps that lead to the control. The last one operates it."""
    effective: bool


class Flow(Record):
    status: Literal["works", "broken", "absent", "blocked", "unreached"]
    """`broken` was tried with no effect, `absent` not found, and `blocked` lies behind a broken create."""
    detail: str = ""
    opening: Steps = ()
    """The steps up to the editor, or the confirmation."""
    filling: Steps = ()
    commit: Steps = ()
    containers: Verbatim[tuple[str, ...]] = ()
    """What the editor's container could fairly be called."""
    confirmed: bool = False
    """Whether the step before the last already asked for the same thing."""
    failed_requests: tuple[str, ...] = ()
    exceptions: tuple[str, ...] = ()
    populated: bool = False
    """Whether the steps start from the data that `FeatureMap.setup` leaves."""

    @property
    def steps(self) -> Steps:
        return self.opening + self.filling + self.commit


class FeatureMap(Record):
    surfaces: tuple[Surface, ...]
    entries: tuple[Entry, ...]
    flows: dict[FlowName, Flow]
    setup: Steps = ()
    """The steps that create a target and a bystander."""
    home: Steps = ()
    """The steps to where created things show; empty if they do not outlast a reload."""
    new_content: bool
    """Whether the host's own pages show something new that is not a control."""
    has_fields: bool = False
    data_requests: Verbatim[tuple[str, ...]] = ()
    """The keys of the requests with which the build reads, and the host does not."""
    failed_requests: dict[str, Surface] = {}
    exceptions: dict[str, Surface] = {}
    regressions: dict[str, Steps] = {}
    """What went wrong in the host's own states."""
    steps_taken: int
    exhausted: bool
