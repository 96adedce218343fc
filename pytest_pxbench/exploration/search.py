"""The search for a build's feature: look around, create something, and look again."""

import math
import time
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import chain

from pytest_pxbench.browser.tab_factory import page_failure
from pytest_pxbench.builds.app import AppFailed
from pytest_pxbench.exploration.forms import PROMPT, Form, takes
from pytest_pxbench.exploration.frontier import Arrival, Frontier, OutOfSteps, Place, visit_host_state
from pytest_pxbench.exploration.host import PALETTE
from pytest_pxbench.exploration.host_map import HostMap
from pytest_pxbench.exploration.listing import Lister
from pytest_pxbench.exploration.trials import Trier, prefixes, took
from pytest_pxbench.exploration.walker import Walker, stored
from pytest_pxbench.exploration.words import DESTROYS, SEARCHES
from pytest_pxbench.records.effects import MAY_ONLY_READ
from pytest_pxbench.records.steps import WAIT, Steps, begins_with, goto, retyped
from pytest_pxbench.records.trace import Trace, Trial, Visit
from pytest_pxbench.records.view import BYSTANDER, RENAMED, TARGET

_MOST_LATER_OPENINGS = 3
_MOST_ALIKE = 2
Enough = Callable[[Trace], bool]
"""Whether the trace shows all that the scenario asks for."""
OnCreated = Callable[[Trace], object]
"""Called with the trace so far, once something has been created."""


def roots_of(starts: Sequence[Steps], given: Sequence[Steps], host_map: HostMap) -> list[Steps]:
    """The states in which a feature may begin, in an order that lets neighbours share their way."""
    known = [state.steps for state in host_map.states]
    order = {path: number for number, path in enumerate(known)}
    known.sort(key=lambda path: [order.get(path[: length + 1], -1) for length in range(len(path))])
    palette = [(*starts[0], PALETTE)] if host_map.has_frame else []
    return list(dict.fromkeys([*given, *known, *palette]))


def require_life(walker: Walker) -> None:
    for start in walker.tab_factory.starts:
        walker.visit(start)
        if not (sign := page_failure(walker.tab)):
            return
    raise AppFailed(f"None of its pages works: {sign}")


class Search:
    def __init__(
        self, walker: Walker, host_map: HostMap, enough: Enough, on_created: OnCreated, deadline: float = math.inf
    ) -> None:
        """Looking around may take half of the time to the deadline, so that some is left for creating."""
        self._deadline, self._limit = deadline, (time.monotonic() + deadline) / 2
        self._walker, self._host_map, self._enough = walker, host_map, enough
        self._on_created = on_created
        self._frontier = Frontier(
            walker, host_map, walker.tab_factory.scenario.settings.discovery.max_steps, self._is_late
        )
        self._trier = Trier(walker, Lister(walker, set(host_map.pagers)))
        self._trace = Trace()
        self._trials: list[Trial] = []
        self._failures: list[Visit] = []
        self._prompts: list[Arrival] = []
        self._edited: set[object] = set()

    @property
    def steps_taken(self) -> int:
        return self._frontier.steps_taken

    def run(self, roots: Sequence[Visit]) -> Trace:
        """Go on from the visits to the host's own states."""
        _frontier, exhausted = self._frontier, False
        given = self._walker.tab_factory.given_ways
        self._failures += [
            stored(visit) for visit in roots if visit.failure and any(begins_with(way, visit.steps) for way in given)
        ]
        roots = sorted(roots, key=lambda visit: len(visit.steps))
        try:
            exhausted = not self._look_around(roots)
            paths = [visit.steps for visit in roots if not visit.failure]
            if creation := self._create(paths):
                self._on_created(self._so_far())
                self._change(creation, paths)
        except OutOfSteps:
            exhausted = True
        return self._so_far().model_copy(update={"exhausted": exhausted})

    def _look_around(self, roots: Sequence[Visit]) -> bool:
        """Returns whether there was time for everything."""
        try:
            self._frontier.follow(self._frontier.enter(roots), self._before_creating)
        except OutOfSteps:
            if not self._is_late():
                raise
            return False
        finally:
            self._limit = self._deadline
        return True

    def _is_late(self) -> bool:
        return time.monotonic() > self._limit

    def _so_far(self) -> Trace:
        habits = self._walker.tab_factory.habits.frozen()
        found = {"moves": tuple(self._frontier.moves), "trials": tuple(self._trials), "failures": tuple(self._failures)}
        return self._trace.model_copy(update=found | {"steps_taken": self._frontier.steps_taken, "habits": habits})

    def _before_creating(self, arrival: Arrival) -> bool:
        if arrival.visit.effect.asked("prompt") is not None:
            self._prompts.append(arrival)
        elif arrival.place.controls and not arrival.place.forms:
            self._learn_if_it_reads(arrival)
        return True  # A write may be the only way on, as after "New".

    def _learn_if_it_reads(self, arrival: Arrival) -> bool:
        """A step wrote if a fresh load differs after it. If not, its requests only read."""
        walker, effect = self._walker, arrival.visit.effect
        if not effect.may_have_written:
            return True
        if (
            effect.stored
            or not arrival.is_replayable
            or any(request.method not in MAY_ONLY_READ for request in effect.writes)
        ):
            return False
        again = walker.then(*arrival.origin.path)
        walker.lose_place()
        if again.failure or again.view.content != arrival.before.view.content:
            return False
        # A write that shows nowhere here would pass too, but it brings no new text.
        if set(arrival.visit.view.marks) - set(arrival.before.view.marks):
            walker.tab_factory.habits.reads.update(request.key for request in effect.writes)
        return True

    def _create(self, roots: list[Steps]) -> Trial | None:
        frontier, trier = self._frontier, self._trier
        trier.places = [*frontier.doorways, *(place.path for place in frontier.places if place.depth), *roots]
        if self._host_map.listings:
            # A whole section has too many states to look at each, and its form may fill a list of another's.
            pages = {place.view.page: place.path for place in reversed(frontier.places)}
            trier.places = [*roots[:1], *pages.values(), *((goto(address),) for address in self._host_map.listings)]
        trier.lister.learn(frontier.moves)
        ways: dict[object, list[tuple[Place, Form]]] = {}
        for place in sorted(frontier.places, key=lambda place: len(place.path)):
            for form in filter(self._may_create, place.forms):
                ways.setdefault(form.key, []).append((place, form))
        alike: Counter[tuple[str, ...]] = Counter()
        for editors in sorted(ways.values(), key=lambda editors: _unlikelihood(editors[0][1])):
            if self._is_late():
                raise OutOfSteps
            place, form = editors[0]
            # A form that differs from row to row only in its later fields creates for none if not for two.
            alike[likeness := (form.fields[0].kind, *(button.name for button in form.buttons[-2:]))] += 1
            if alike[likeness] > _MOST_ALIKE:
                continue
            self._trials += trier.send(place.path, form, TARGET, with_exits=True)
            if took(self._trials[-1]):
                return self._populate(self._trials[-1], [place.path for place, _ in editors])
        for arrival in self._prompts:
            self._trials.append(trier.answer(arrival.origin.path, arrival.step, TARGET, (PROMPT,)))
            if took(self._trials[-1]):
                return self._populate(self._trials[-1], [arrival.origin.path])
        return None

    def _may_create(self, form: Form) -> bool:
        """A brief may ask for a field that both searches and creates. A survey has no time to find that out."""
        return any(takes(control) != "search" or not self._host_map.listings for control in form.text_fields)

    def _populate(self, creation: Trial, openings: list[Steps]) -> Trial:
        """Add a bystander. The first way in may be an empty state's button, which the target has just sent away."""
        walker, trier = self._walker, self._trier
        first = (*creation.opening, *creation.filling, creation.commit)
        second = retyped((*creation.filling, creation.commit), TARGET, BYSTANDER)
        if not creation.home:
            return self._populate_without_reloading(creation, first, second)
        turned = [move.steps[:-1] for move in self._frontier.moves if move.turns_page]
        # On a later page of a list, the list's first page is the place to start from.
        listed = [*prefixes(creation.opening), *trier.places]
        first_page = max((each for each in listed if begins_with(creation.home, each)), key=len, default=creation.home)
        trier.places = [creation.home, first_page, *(path for path in turned if begins_with(first_page, path))]
        self._trace = Trace(setup=first, home=creation.home, created=(TARGET,))
        known, failures = list(dict.fromkeys(openings)), list[Visit]()
        for opening in chain(known, self._later_opening(creation)):
            if (visit := walker.then(*opening, *second)).failure:
                failures += [stored(visit)] if opening == openings[-1] else []
                continue
            found = trier.lister.look_for((TARGET, BYSTANDER), trier.places)
            if found.tokens == {TARGET, BYSTANDER}:
                home = (
                    found.path
                    if TARGET in found.visit.view.tokens
                    else trier.lister.look_for([TARGET], trier.places).path
                )
                self._trace = Trace(
                    setup=first + opening + second, reopening=opening, home=home, created=(TARGET, BYSTANDER)
                )
                walker.adopt(self._trace.setup)
                failures = []
                break
            if BYSTANDER in found.tokens or opening not in known[:-1]:
                break  # A form that overwrites one value, like a setting, has room for no second thing.
        self._failures += failures
        walker.start_from(self._trace.setup)
        trier.places = list(dict.fromkeys([self._trace.home, *trier.places]))
        self._trace = self._trace.model_copy(update={"listing": tuple(trier.places)})
        trier.expected = (TARGET, BYSTANDER) if self._trace.reopening else (TARGET,)
        return creation

    def _later_opening(self, creation: Trial) -> Iterator[Steps]:
        """A way to the empty form through a control that shows only once the list has a row."""
        field = next((step.target for step in creation.filling if step.target), None)
        view = self._walker.then(*creation.home).view
        tried = {move.control.literal for move in self._frontier.moves if move.control}
        usable = (c for c in view.controls if c.new and not (c.in_row or c.field or c.disabled or c.leaves_app))
        later = sorted((c for c in usable if c.literal not in tried), key=lambda c: bool(DESTROYS.search(c.name)))
        for control in later[:_MOST_LATER_OPENINGS]:
            visit = self._walker.then(*(opening := (*creation.home, view.step("click", control))))
            if visit.effect.may_have_written:
                return
            if field and visit.view.find(field) and not visit.view.holding(TARGET):
                yield opening
                return

    def _populate_without_reloading(self, creation: Trial, first: Steps, second: Steps) -> Trial:
        """Nothing outlasts a reload, so every later path begins by creating both things again."""
        self._trace = Trace(home=first, created=(TARGET,))
        for length in range(len(creation.opening), 0, -1):
            path = first + creation.opening[length:] + second
            visit = self._walker.visit(path)
            if not visit.failure and visit.view.tokens == (TARGET, BYSTANDER):
                self._trace = Trace(home=path, created=visit.view.tokens)
                break
        self._walker.start_from(())
        self._trier.lasts, self._trier.expected = False, self._trace.created
        return creation

    def _change(self, creation: Trial, roots: list[Steps]) -> None:
        frontier, walker, home = self._frontier, self._walker, self._trace.home
        near = list(dict.fromkeys([home, *frontier.doorways])) if creation.home else [home]
        frontier.start_again()

        def explore(paths: list[Steps]) -> None:
            visits = [visit_host_state(walker, self._host_map, path) for path in paths]
            self._failures += [stored(visit) for visit in visits if visit.failure and begins_with(home, visit.steps)]
            frontier.follow(frontier.enter(visits), self._among_created)

        def edit_in_place() -> None:
            for place in [place for place in frontier.places if not place.depth]:
                self._edit(place)

        explore(near)
        further: list[Callable[[], object]] = [
            edit_in_place,
            lambda: frontier.follow(list(frontier.places), self._among_created, rare=True),
            lambda: explore([root for root in roots if root not in near and creation.home]),
            lambda: [self._edit(place, even_empty=True) for place in list(frontier.places)],
        ]
        for attempt in further:
            if self._enough(self._so_far()):
                break
            attempt()

    def _among_created(self, arrival: Arrival) -> bool:
        visit, before, origin = arrival.visit, arrival.before, arrival.origin
        if visit.effect.asked("prompt") is not None:
            self._trials.append(self._trier.answer(origin.path, arrival.step, RENAMED, (PROMPT,)))
            return False
        if self._edit(arrival.place):
            return True
        vanished = TARGET in before.view.tokens and len(visit.view.showing(TARGET)) < len(before.view.showing(TARGET))
        alone = (
            len(visit.view.showing(BYSTANDER)) >= len(before.view.showing(BYSTANDER))
            and TARGET not in visit.view.tokens
        )
        gone = vanished and (alone or not self._trier.lasts) and arrival.step.action == "click"
        if not (gone or visit.effect.may_have_written or visit.effect.writes):
            if not self._may_act_later(arrival):
                return True
            visit = visit.model_copy(update={"effect": visit.effect + self._walker.then(WAIT).effect})
            if not visit.effect.writes and not visit.effect.stored:
                return True
        draft = Trial(opening=origin.path, commit=arrival.step, before=before, result=visit)
        self._trials.append(trial := self._trier.conclude(draft))
        unchanged = set(trial.shown) == set(self._trier.expected)
        failed = any(request.failed for request in visit.effect.writes)
        return unchanged and not (failed or gone) and bool(arrival.place.controls) and self._learn_if_it_reads(arrival)

    def _may_act_later(self, arrival: Arrival) -> bool:
        """Whether a click on the target's row left a timer running, as a delete with a countdown does."""
        target, tab = arrival.step.target, self._walker.tab
        on_its_row = arrival.step.action == "click" and target is not None and TARGET in target.name + target.row
        return on_its_row and (tab.has_timers or tab.has_intervals) and not arrival.visit.view.is_covered

    def _edit(self, place: Place, *, even_empty: bool = False) -> bool:
        """Type another name into the place's editor of the target, unless one has taken it. True if there is one."""
        held = place.view.holding(TARGET)
        about_target = any(step.target and TARGET in step.target.name + step.target.row for step in place.path[-2:])
        for form in place.forms:
            if held in form.fields or (even_empty and about_target and place.depth and form.text_fields):
                renamed = any(
                    trial.typed == RENAMED and took(trial) and TARGET not in trial.shown for trial in self._trials
                )
                if not renamed and form.key not in self._edited:
                    self._edited.add(form.key)
                    self._trials += self._trier.send(place.path, form, RENAMED)
                return True
        return False


def _unlikelihood(form: Form) -> tuple[bool, bool]:
    """A form that comes filled in may edit, and is tried after those that do not."""
    main = form.text_fields[0]
    assert main.field
    return bool(SEARCHES.search(f"{main.name} {main.field.hint}")), bool(main.field.value)
