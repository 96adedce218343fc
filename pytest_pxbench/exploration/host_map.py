"""What the untouched host has: its states, its flows and its habits."""

from pytest_pxbench.browser.known import Known
from pytest_pxbench.exploration.problems import is_among
from pytest_pxbench.records.base import Record
from pytest_pxbench.records.effects import Effect
from pytest_pxbench.records.steps import Steps
from pytest_pxbench.records.trace import Habits
from pytest_pxbench.records.view import Control


class HostState(Record):
    steps: Steps
    components: tuple[str, ...]
    signature: str
    """Equal in a build that shows the same markup under the same styles."""
    traits: tuple[str, ...] = ()
    """A hash of each of its elements, and of each style rule that applies."""
    pictures: tuple[str, ...] = ()
    """Of a whole page: at desktop width, and at a phone's."""
    page: str = ""
    links: dict[str, str] = {}
    """The name of the link to each page, outside of rows."""
    content_size: int = 0
    longest_list: int = 0


class HostPress(Record):
    """A step on one of the host's controls, and what it did."""

    steps: Steps
    kind: str
    leads_to: str
    changed: bool
    wrote: bool


class HostFlow(Record):
    """Something that the host can create, and where it then shows."""

    steps: Steps
    home: Steps
    opening: int = 0
    """How many of the steps lead to the form."""
    page: str = ""


class HostMap(Record):
    tree: str = ""
    """The id of the host's files."""
    known: Known
    habits: Habits
    starts: tuple[str, ...] = ()
    """Where it is a map of only some screens: their addresses."""
    has_frame: bool = True
    """Whether those include the first, with which the app's navigation and its palette are explored."""
    other_states: tuple[HostState, ...] = ()
    """The screens that were only looked at."""
    linked_elsewhere: tuple[str, ...] = ()
    """The pages that those link to in the build."""
    left_out: tuple[str, ...] = ()
    """Which screens are not checked, and why."""
    only_looks: bool = False
    """Whether the build changes nothing but words and styles, so that flows need no replay."""
    listings: tuple[str, ...] = ()
    """In a survey: the screens on which something that is created may show."""
    states: tuple[HostState, ...]
    flows: tuple[HostFlow, ...] = ()
    presses: tuple[HostPress, ...] = ()
    editors: tuple[str, ...] = ()
    """The kinds of container that hold its forms."""
    form_count: int = 0
    places: tuple[str, ...] = ()
    """The kinds of place that hold any of its controls."""
    style: dict[str, tuple[str, ...]]
    """The values in use, by kind: font-size, spacing, radius, colour, font-family and so on."""
    texts: dict[str, tuple[str, ...]]
    """By kind: heading, control, label, text, and data for whatever is in a row."""
    pagers: tuple[str, ...] = ()
    """Its controls that bring other rows into a collection."""
    requests: tuple[str, ...] = ()
    problems: tuple[str, ...] = ()
    """Failed requests and uncaught exceptions that it has by itself."""
    writes: tuple[str, ...] = ()
    """How it sends changes to its server: as `page` loads, as `data` requests, or not at all."""
    withheld: tuple[str, ...] = ()
    """Stylesheets and scripts of other hosts that have no stand-in."""
    exhausted: bool = False
    failures: tuple[str, ...] = ()
    """The steps that failed in it. What lies behind them is not mapped, and so not checked in a build."""

    @property
    def pictures(self) -> list[str]:
        return [path for state in self.states for path in state.pictures]

    def is_elsewhere(self, control: Control) -> bool:
        """Whether it only leads to a page that is left to another search."""
        return control.leads_to.partition("?")[0] in self.known.elsewhere and not control.owner

    def had(self, problem: str) -> bool:
        return is_among(problem, self.problems)

    def new_problems(self, effect: Effect) -> list[str]:
        """The exceptions and failed requests of a step that the host does not have by itself."""
        return [problem for problem in (*effect.exceptions, *effect.failures()) if not self.had(problem)]

    def _verbatim_fields(self) -> frozenset[str]:
        """All of it is compared with what builds show, and it stays in the cache."""
        return frozenset(type(self).model_fields)
