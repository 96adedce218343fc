"""What scripts saw in a running build: the states, and the steps between them. Probes are functions of this."""

from collections.abc import Iterator
from pathlib import Path

from pytest_pxbench.records.base import Record, Verbatim, write_whole
from pytest_pxbench.records.effects import Effect
from pytest_pxbench.records.findings import Markup
from pytest_pxbench.records.steps import Step, Steps
from pytest_pxbench.records.table import Table
from pytest_pxbench.records.view import Control, View

Box = tuple[int, int, int, int]


class Picture(Record):
    path: Verbatim[str]
    """In the run folder."""
    boxes: dict[int, Box] = {}
    """Where it shows the elements that a finding might point at."""


class Blame(Record):
    """A defect that was measured in the page, on one element."""

    id: int
    rule: Verbatim[str]
    problem: str
    component: Verbatim[str]
    element: str
    slot: Verbatim[str] = ""
    """On one page, equal for the same element in every row of a list."""
    picture: Picture | None = None
    """Set where the state's own pictures do not show it as it was."""
    markup: Markup = Markup()

    @property
    def key(self) -> tuple[str, str]:
        """A defect counts once per component, and not at all if the host's component has it."""
        return self.rule, self.component


class Authored(Blame):
    """A style value that the build wrote out. Its `rule` is the kind of value."""

    value: str
    written: str = ""
    property: Verbatim[str] = ""
    computed: str = ""
    selector: str = ""
    """Of the rule that set it. Empty for a style attribute."""
    control: bool = False
    in_a_widget: bool = False
    """Whether it is in a shadow root, on a page whose own controls are not."""


class Inspection(Record):
    defects: tuple[Blame, ...] = ()
    authored: tuple[Authored, ...] = ()
    is_whole: bool = False
    """Whether geometry, styles and axe-core were all measured."""
    tabbed: int = 0
    """How many controls the keyboard was tried on."""
    dialogs: int = 0
    sideways: int = 0
    """How far the page scrolls sideways."""
    outline: Verbatim[str | None] = None
    """The accessibility tree, as a file in the run folder."""


class Visit(Record):
    """Where some steps led on fresh data."""

    steps: Steps
    populated: bool = False
    """Whether the steps start from the data that `Trace.setup` leaves."""
    view: View
    effect: Effect = Effect()
    failure: str = ""
    """Why a step could not be taken. `view` is then where it was tried."""
    is_cut_short: bool = False
    """Whether we gave up here, so that what was not seen may yet be there."""
    signature: Verbatim[str] = ""
    """Of a host's state: equal to the host's where the build shows the same markup under the same styles."""
    differences: Verbatim[tuple[str, ...] | None] = None
    """Of a host's state: the traits that only the host or only the build has there."""
    pictures: tuple[Picture, ...] = ()
    inspection: Inspection = Inspection()
    table: Table = Table()
    """In an episode: the collection that it is about, perhaps with the rows of all its pages."""
    turns: Steps = ()
    """The steps to those further pages."""


class Move(Record):
    """One step of the search."""

    visit: Visit
    depth: int
    """Steps beyond the host's own states."""
    control: Control | None = None
    """What was operated."""
    changed: bool = False
    """Whether the user could tell that anything happened."""
    offered: tuple[Control, ...] = ()
    """The feature's controls that the step brought within reach."""
    is_surface: bool = False
    """Whether it showed something of the feature for the first time."""
    turns_page: bool = False
    """Whether it brought other rows into a collection."""
    changes_rows: bool = False
    """Whether the page's collections differ after it in any way."""

    @property
    def steps(self) -> Steps:
        return self.visit.steps


class Trial(Record):
    """A step that may have saved something, and what a fresh load showed afterwards."""

    opening: Steps
    filling: Steps = ()
    commit: Step
    typed: str = ""
    """The token that was typed."""
    containers: Verbatim[tuple[str, ...]] = ()
    """What the editor's container could fairly be called."""
    before: Visit
    result: Visit
    afterwards: Visit | None = None
    lasting: tuple[str, ...] | None = None
    """The tokens that a fresh load showed, on whichever page. None if there was no reason to look."""
    home: Steps = ()
    """The way to where the typed token was found."""
    leaving: bool = False
    """Whether it was taken as a likely way out of the editor."""
    replaces: bool = False
    """Whether the field held the target's name before."""
    overwrites: bool = False
    """Whether the field held anything before."""
    is_held: bool = False
    """Whether a fresh load showed what was typed in the field again, as a setting would."""
    changed: bool = False
    continued: bool = False
    """Whether it led on to another page of the same form."""
    guessed: bool = False
    """Whether the form had a field that might refuse a plausible value."""

    @property
    def failure(self) -> str:
        gave_up = self.afterwards.failure if self.afterwards and self.afterwards.is_cut_short else ""
        return self.before.failure or self.result.failure or gave_up

    @property
    def shown(self) -> tuple[str, ...]:
        """The tokens that show in the end: after a reload, or at once where nothing outlasts one."""
        return self.result.view.tokens if self.lasting is None else self.lasting


class _Large(Record):
    """Stored without indentation or defaults, which would double its size."""

    seconds: float = 0
    """How long it took to make."""

    def save(self, path: Path) -> None:
        write_whole(path, self.storable().model_dump_json(exclude_defaults=True).encode())


class Habits(Record):
    """What an app does by itself, so that no step waits for it or takes it for a write."""

    reads: Verbatim[tuple[str, ...]] = ()
    polls: Verbatim[tuple[str, ...]] = ()
    tickers: Verbatim[tuple[str, ...]] = ()


class Trace(_Large):
    moves: tuple[Move, ...] = ()
    trials: tuple[Trial, ...] = ()
    setup: Steps = ()
    """The steps that create a target and a bystander. Empty where nothing outlasts a reload."""
    reopening: Steps = ()
    """The way to the editor once something exists. Empty if there was room for no second thing."""
    home: Steps = ()
    """The steps to where the target shows after `setup`."""
    listing: tuple[Steps, ...] = ()
    """Where to look for another thing of its kind: the first page of its list, too."""
    created: tuple[str, ...] = ()
    """The tokens that were there when the search went on among created things."""
    failures: tuple[Visit, ...] = ()
    """Failed steps that belong to no move or trial."""
    habits: Habits = Habits()
    steps_taken: int = 0
    exhausted: bool = False

    @property
    def visits(self) -> Iterator[Visit]:
        yield from (move.visit for move in self.moves)
        for trial in self.trials:
            yield from filter(None, (trial.before, trial.result, trial.afterwards))
        yield from self.failures

    @property
    def inoperable(self) -> Iterator[tuple[str, Visit]]:
        """Each new thing that scripts cannot operate, in words, and where it showed."""
        for visit in (move.visit for move in self.moves if move.is_surface):
            for what in visit.view.inoperable:
                yield f"{visit.view.address} has {what}, which scripts cannot operate.", visit


class Command(Record):
    """One of the scenario's `checks`."""

    command: str
    passes: bool
    host_passes: bool | None = None
    """None if there was no need to ask."""
    log: Verbatim[str | None] = None


class Episode(Record):
    """What was seen while a flow was held to one law."""

    flow: Verbatim[str] = ""
    law: Verbatim[str] = ""
    """Empty where it only shows the flow at work, or that scripts were stopped."""
    screen: Steps = ()
    evidence: tuple[Visit | str, ...]
    """The law's arguments. The last visit is the one to show."""

    @property
    def visits(self) -> list[Visit]:
        return [each for each in self.evidence if isinstance(each, Visit)]

    @property
    def texts(self) -> list[str]:
        return [each for each in self.evidence if isinstance(each, str)]


class Observations(_Large):
    """What one experiment added to the trace."""

    trails: dict[str, tuple[Visit, ...]] = {}
    """Keyed by what was tried."""
    commands: tuple[Command, ...] = ()
    episodes: tuple[Episode, ...] = ()
    moves: tuple[Move, ...] = ()
    ran_out_of_time: bool = False

    @property
    def visits(self) -> Iterator[Visit]:
        return (visit for trail in self.trails.values() for visit in trail)
