"""Following whatever is new in a build, breadth first, and recording each step."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

from pytest_pxbench.errors import NotMeasured
from pytest_pxbench.exploration import gestures
from pytest_pxbench.exploration.forms import Form, forms_in
from pytest_pxbench.exploration.host_map import HostMap, HostState
from pytest_pxbench.exploration.walker import Walker, stored
from pytest_pxbench.exploration.words import DESTROYS
from pytest_pxbench.records.steps import Action, Step, Steps
from pytest_pxbench.records.trace import Move, Visit
from pytest_pxbench.records.view import BYSTANDER, TARGET, Control, View, without_digits

MAX_DEPTH = 5
"""Steps beyond the host's state in which the feature begins."""


class OutOfSteps(Exception):
    pass


class LacksFiles(NotMeasured):
    def __init__(self, urls: list[str]) -> None:
        self.urls = urls
        super().__init__(
            f"The build loads {urls[0]}, which is out of reach, so it would not look or work as it should. "
            f'Give a local copy in scenario.toml:\n\n    [host.stand_ins]\n    "{urls[0]}" = "path/to/the/file"'
        )


@dataclass(frozen=True)
class Place:
    """A state, and those of its controls that belong to the feature."""

    path: Steps
    view: View
    controls: list[Control]
    depth: int = 0

    @property
    def forms(self) -> list[Form]:
        ours = {control.id for control in self.controls}
        return [form for form in forms_in(self.view) if any(field.id in ours for field in form.fields)]


@dataclass(frozen=True)
class Arrival:
    """A step that was just taken. The walker stands right after it."""

    origin: Place
    before: Visit
    step: Step
    visit: Visit
    place: Place
    is_replayable: bool
    """Whether the way to its origin wrote nothing."""


OnArrival = Callable[[Arrival], bool]
"""Returns whether the search may go on from there."""


def visit_host_state(walker: Walker, host_map: HostMap, path: Steps, *, signed: bool = False) -> Visit:
    """One of the host's states, as the build shows it."""
    visit = walker.load(path) if len(path) == 1 else walker.visit(path)
    if signed and not visit.failure:
        visit = _compared(walker, visit, next((state for state in host_map.states if state.steps == path), None))
    has_news = any(control.new and control.overlay is None for control in visit.view.controls) and len(path) == 1
    had_a_list = any(state.steps == path and state.longest_list > 2 for state in host_map.states)
    if had_a_list and visit.view.longest_list < 2:
        # A view leaves out like panels that the host had, and the list may be in one of them.
        longest = walker.tab.look(whole=True).longest_list
        view = walker.tab.look(again=True)
        visit = visit.model_copy(update={"view": view.model_copy(update={"longest_list": longest})})
    is_bare = not visit.view.content_size or (had_a_list and visit.view.longest_list < 2)
    return walker.pictured(visit) if has_news or is_bare or host_map.new_problems(visit.effect) else visit


def _compared(walker: Walker, visit: Visit, state: HostState | None) -> Visit:
    signature, differences = walker.tab.call("signature"), set[str]()
    if state and state.signature != signature:
        # Without the sizes, since what has grown does so by another amount in each state.
        differences = {each.partition(" ")[0] for each in set(state.traits) ^ set(walker.tab.call("traits"))}
    return visit.model_copy(update={"signature": signature, "differences": tuple(sorted(differences))})


class Frontier:
    def __init__(self, walker: Walker, host_map: HostMap, max_steps: int, is_late: Callable[[], bool]) -> None:
        self.walker, self.host_map = walker, host_map
        self.moves: list[Move] = []
        self.places: list[Place] = []
        self.doorways: list[Steps] = []
        """The host's states in which something new first showed."""
        self.steps_taken = 0
        self._max_steps, self._is_late = max_steps, is_late
        self._marks: set[str] = set()
        self._tried: set[object] = set()
        self._in_editors: set[object] = set()

    def start_again(self) -> None:
        """Go on with created things in the app, where any control may behave differently, but for an editor's."""
        self._tried, self.places = self._tried & self._in_editors, []

    def enter(self, visits: Iterable[Visit]) -> list[Place]:
        """Record visits to the host's states. Returns the places to follow."""
        places = []
        for visit in visits:
            view = visit.view
            ours = [] if visit.failure else [control for control in view.controls if control.new]
            unseen = {control.literal for control in ours if not control.disabled} - self._marks
            offered = tuple(control for control in ours if control.literal in unseen)
            if self._record(Move(visit=visit, depth=0, offered=offered)).is_surface or unseen:
                self.doorways.append(visit.steps)
            self._marks |= unseen
            places += [] if visit.failure else [Place(visit.steps, view, ours)]
        self.places += places
        return places

    def follow(self, places: Iterable[Place], on_arrival: OnArrival, *, rare: bool = False) -> None:
        """With `rare`, begin with double and right clicks, for designs that have no control for a flow."""
        queue = deque((place, rare) for place in places)
        while queue:
            place, only_rare = queue.popleft()
            for key, control, step in self._rare_steps(place) if only_rare else self._steps(place):
                if key not in self._tried:
                    self._tried.add(key)
                    if onward := self._take(place, control, step, on_arrival):
                        self.places.append(onward)
                        queue.append((onward, False))

    def _take(self, place: Place, control: Control | None, step: Step, on_arrival: OnArrival) -> Place | None:
        if self.steps_taken >= self._max_steps or self._is_late():
            raise OutOfSteps
        self.steps_taken += 1
        before = self.walker.visit(place.path)
        is_replayable, visit = not self.walker.has_written, self.walker.then(step)
        if visit.failure or self.host_map.new_problems(visit.effect):
            visit = self.walker.pictured(visit)
        # A form that was sent unfilled may have made a thing with no name, which no user would.
        in_editor = control and any(form.text_fields and form.group == control.group for form in place.forms)
        is_junk = bool(in_editor and visit.effect.may_have_written and not self.walker.populated)
        # A survey reports the failed request, and nothing of the server's own page about it.
        is_junk |= bool(self.host_map.listings) and visit.effect.ends_on_an_error_page
        ours = (
            [] if visit.failure or is_junk else _of_the_feature(gestures.revealed(before.view, visit.view), visit.view)
        )
        move = Move(
            visit=visit,
            depth=place.depth + 1,
            control=control,
            changed=not visit.failure and gestures.is_noticed(before.view, visit.effect, visit.view),
            offered=tuple(ours),
            changes_rows=before.view.page == visit.view.page and _rows_differ(before.view, visit.view),
            turns_page=gestures.turns_page(before.view, visit.effect, visit.view),
        )
        self._record(move, may_be_surface=not is_junk)
        onward = Place(visit.steps, visit.view, ours, move.depth)
        goes_on = not visit.failure and on_arrival(Arrival(place, before, step, visit, onward, is_replayable))
        return onward if goes_on and ours and move.changed and move.depth < MAX_DEPTH else None

    def _steps(self, place: Place) -> Iterator[tuple[object, Control | None, Step]]:
        view = place.view
        # The same dialog is gone through once, whichever way leads to it.
        dialog = frozenset(without_digits(text.text) for text in view.texts if text.overlay is not None)
        wanted = [c for c in place.controls if c.owner != BYSTANDER or (c.overlay and BYSTANDER not in c.name)]
        wanted = [c for c in wanted if not self.host_map.is_elsewhere(c)]
        # What is likely to write comes last, since the next step then needs a fresh app.
        for control in sorted(gestures.sample(view, wanted), key=lambda control: bool(DESTROYS.search(control.name))):
            step = gestures.operate(view, control)
            key = step.action, gestures.identity(view, control), dialog if control.overlay is not None else None
            self._in_editors.update([key] if control.overlay is not None and place.forms and place.depth else [])
            yield key, control, step
        if self.walker.populated and place.path[-1].action != "hover":
            for component, step in gestures.on_target(view, "hover"):
                yield ("hover", component), None, step

    def _rare_steps(self, place: Place) -> Iterator[tuple[object, Control | None, Step]]:
        actions: tuple[Action, ...] = ("dblclick", "rightclick")
        for action in actions:
            for component, step in gestures.on_target(place.view, action):
                yield (action, component), None, step

    def _record(self, move: Move, *, may_be_surface: bool = True) -> Move:
        visit, view = move.visit, move.visit.view
        if lacking := sorted(set(visit.effect.withheld) - set(self.host_map.withheld)):
            raise LacksFiles(lacking)
        showing = {*view.marks, *(control.literal + control.container for control in view.controls if control.new)}
        is_surface = may_be_surface and not visit.failure and not showing <= self._marks
        self._marks |= showing if is_surface else set()
        kept = stored(visit, [control.id for control in move.offered])
        self.moves.append(move.model_copy(update={"visit": kept, "is_surface": is_surface}))
        return self.moves[-1]


def _rows_differ(before: View, after: View) -> bool:
    """A menu or a dialog brings collections of its own, which do not count."""
    kinds = {rows.component for rows in before.collections}
    return [rows for rows in after.collections if rows.component in kinds] != list(before.collections)


def _of_the_feature(revealed: list[Control], view: View) -> list[Control]:
    """The new controls, and the host's own where they stand in a new form or dialog, or act on the target."""
    groups = {control.group for control in revealed if control.new}
    overlays = ({c.overlay for c in revealed if c.new} | {text.overlay for text in view.texts if text.new}) - {None}
    return [
        control
        for control in revealed
        if control.new
        or control.overlay in overlays
        or (control.group in groups and (control.field or control.submits))
        or (control.owner == TARGET and control.submits)
    ]
