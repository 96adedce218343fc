"""Exploring a build: replay the host's states, and follow whatever is new in them."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import filterfalse

from pytest_pxbench.browser.tab import Effect, StepFailed
from pytest_pxbench.browser.view import BYSTANDER, TARGET, Control, View
from pytest_pxbench.discovery import moves
from pytest_pxbench.discovery.forms import CANCELS, Form, forms_in
from pytest_pxbench.discovery.host_map import HostMap
from pytest_pxbench.discovery.walker import Walker, failures, masked
from pytest_pxbench.errors import NotMeasured
from pytest_pxbench.records.feature import Entry, Surface
from pytest_pxbench.records.steps import Step, Steps

MAX_DEPTH = 5
"""Steps beyond the host's state in which the feature begins."""


@dataclass(frozen=True)
class Place:
    """A state, and those of its controls that belong to the feature."""

    path: Steps
    view: View
    controls: list[Control]
    depth: int = 0

    @property
    def forms(self) -> list[Form]:
        return [form for form in forms_in(self.view) if any(field in self.controls for field in form.fields)]


@dataclass(frozen=True)
class Move:
    """A step that was just taken. The walker stands right after it."""

    origin: Place
    control: Control
    step: Step
    effect: Effect
    arrival: Place

    @property
    def had_effect(self) -> bool:
        effect = self.effect
        asked = any(request.kind == "data" for request in effect.requests)
        noticed = effect.said or effect.changed_data or effect.opened or asked
        before, after = self.origin.view, self.arrival.view
        return bool(noticed) or before.state[1:] != after.state[1:] or before.address != after.address.rstrip("#")


class Explorer:
    """Gathers surfaces and entries. Flows are recognised by whoever listens to its moves."""

    def __init__(self, walker: Walker, host_map: HostMap) -> None:
        self.walker, self.host_map = walker, host_map
        self.surfaces: list[Surface] = []
        self.entries: list[Entry] = []
        self.places: list[Place] = []
        self.doorways: list[Steps] = []
        """The host's states in which something new first showed."""
        self.new_content = False
        self.data_requests: set[str] = set()
        self.failed_requests: dict[str, Surface] = {}
        self.exceptions: dict[str, Surface] = {}
        self.regressions: dict[str, Steps] = {}
        self._populated = False
        self._marks: set[str] = set()
        self._tried: set[object] = set()

    def start_again(self, setup: Steps) -> None:
        """Go on with created things in the app, where every control may behave differently."""
        self.walker.start_from(setup)
        self._populated, self._tried, self.places = True, set(), []

    def explore(self, roots: Iterable[Steps], on_move: Callable[[Move], None]) -> None:
        self.follow([place for root in dict.fromkeys(roots) if (place := self._visit(root))], on_move)

    def follow(self, places: list[Place], on_move: Callable[[Move], None]) -> None:
        queue = deque(places)
        while queue:
            place = queue.popleft()
            for control, step in self._moves(place):
                with suppress(StepFailed):
                    move = self.move(place, control, step)
                    if place.depth == 0 and not self._populated and step.action != "hover":
                        self._note_entry(move)
                    if move.arrival.controls and move.arrival.depth < MAX_DEPTH and move.had_effect:
                        self.places.append(move.arrival)
                        queue.append(move.arrival)
                    on_move(move)

    def move(self, place: Place, control: Control, step: Step) -> Move:
        before = self.walker.at(place.path)
        effect = self.walker.attempt(step)
        view, path = self.walker.tab.look(), (*place.path, step)
        self._note(path, view, effect, ours=True)
        shown = moves.revealed(before, view) if view.page == before.page else list(view.controls)
        touched = {c.group for c in shown if c.new} | {t.overlay for t in view.texts if t.new and t.overlay}
        ours = [c for c in shown if c.new or c.overlay in touched or (c.group in touched and (c.field or c.submits))]
        # Before anything is created, a write may be the only way on, as after "New". Later it is an end.
        if effect.writes and self._populated:
            ours = []
        return Move(place, control, step, effect, Place(path, view, ours, place.depth + 1))

    def _visit(self, path: Steps) -> Place | None:
        try:
            view = self.walker.reload(path) if len(path) == 1 else self.walker.at(path)
        except StepFailed:
            return None
        unseen = {c.literal for c in view.controls if c.new and not c.disabled} - self._marks
        if self._note(path, view, self.walker.arrival, ours=bool(unseen)) or unseen:
            self.doorways.append(path)
        self._marks |= unseen
        self.new_content |= any(text.new and text.kind != "control" for text in view.texts)
        place = Place(path, view, [control for control in view.controls if control.new])
        self.places.append(place)
        return place

    def _moves(self, place: Place) -> Iterator[tuple[Control, Step]]:
        view = place.view
        wanted = [c for c in place.controls if c.owner != BYSTANDER or (c.overlay and BYSTANDER not in c.name)]
        steps = [(c, moves.operate(view, c)) for c in moves.sample(view, wanted)]
        if place.depth:
            steps = [(control, step) for control, step in steps if not CANCELS.search(control.name)]
        for _, step in moves.hovers(view, [c for c in wanted if c.owner == TARGET]):
            if step.target and (control := view.find(step.target)):
                steps.append((control, step))
        for control, step in steps:
            opener = place.path[-1] if control.overlay and place.depth else None
            key = step.action, control.kind, control.component, control.owner, opener
            if key not in self._tried:
                self._tried.add(key)
                yield control, step

    def _note_entry(self, move: Move) -> None:
        control = move.control
        self.entries.append(
            Entry(
                control=str(control),
                component=control.component,
                place=control.place,
                steps=move.arrival.path,
                effective=move.had_effect,
            )
        )

    def _note(self, path: Steps, view: View, effect: Effect, *, ours: bool) -> bool:
        """Record what a state shows and what reaching it set off. True if it is a new surface."""
        self.data_requests.update(
            masked(request)
            for request in effect.requests
            if request.kind == "data" and not request.writes and masked(request) not in self.host_map.requests
        )
        if lacking := sorted(set(effect.withheld) - set(self.host_map.withheld)):
            raise NotMeasured(
                f"The build loads {lacking[0]}, which is out of reach, so it would not look or work as it should. "
                f'Give a local copy in scenario.toml:\n\n    [host.stand_ins]\n    "{lacking[0]}" = "path/to/the/file"'
            )
        here = Surface(steps=path, populated=self._populated)
        for message in sorted(filterfalse(self.host_map.had, set(effect.exceptions))):
            self.exceptions.setdefault(message, here)
        for failure in sorted(filterfalse(self.host_map.had, set(failures(effect)))):
            if ours or failure.split()[1] not in self.host_map.requests:
                if failure.startswith("GET"):  # Our own guesses may rightly be refused.
                    self.failed_requests.setdefault(failure, here)
            else:
                self.regressions.setdefault(failure, path)
        showing = view.marks | {control.literal + control.container for control in view.controls if control.new}
        if showing <= self._marks:
            return False
        self._marks |= showing
        self.surfaces.append(here)
        return True
