"""Finding what we created, on whichever screen or page of a list it landed."""

import re
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, field

from pytest_pxbench.exploration.gestures import turns_page
from pytest_pxbench.exploration.walker import Walker
from pytest_pxbench.records.steps import SCROLL, Steps, begins_with
from pytest_pxbench.records.trace import Move, Visit
from pytest_pxbench.records.view import Control, View

MOST_PAGES = 50
_MOST_PAGERS = 5
_PLACES_TO_PAGE = 3
_FULL_PAGE = 3
_LONG_LIST = 10


@dataclass(frozen=True)
class Sighting:
    visit: Visit
    """Where a wanted token first showed, or else the first place. It is cut short if the look was not whole."""
    path: Steps
    """The way to that token. Empty if none showed."""
    tokens: frozenset[str]
    """Those that were wanted and seen."""
    first: Visit
    """The first place."""
    is_held: bool = False
    """Whether a field came filled with a wanted token."""


@dataclass
class Lister:
    walker: Walker
    pagers: set[str] = field(default_factory=set)
    """The controls that were seen to bring other rows into a collection."""
    tried: set[str] = field(default_factory=set)
    """All the controls that were pressed. A new one that never was, having been disabled, may be a pager."""

    def learn(self, moves: Iterable[Move]) -> None:
        for move in moves:
            if move.control and not move.visit.populated:
                self.tried.add(move.control.literal)
                self.pagers.update([move.control.literal] if move.turns_page else [])

    def look_for(self, wanted: Collection[str], places: Iterable[Steps]) -> Sighting:
        """Load each place anew, and then turn their pages, until all the wanted tokens were seen."""
        first, shown, way, failure, is_held = None, None, Steps(), "", False
        tokens: frozenset[str] = frozenset()
        for path, visit in self._screens(list(dict.fromkeys(places))):
            seen = frozenset(visit.view.tokens).intersection(wanted)
            if first is None or (seen and not shown):
                pictured = self.walker.pictured(visit)
                first, shown, way = first or pictured, pictured if seen else None, path if seen else ()
            failure = failure or visit.failure
            is_held |= any(map(visit.view.holding, wanted))
            if len(tokens := tokens | seen) == len(wanted):
                failure = ""
                break
        self.walker.leave_path()
        assert first, "there is always a place to look"
        gave_up = {"failure": failure, "is_cut_short": True} if failure else {}
        return Sighting((shown or first).model_copy(update=gave_up), way, tokens, first, is_held)

    def _screens(self, places: list[Steps]) -> Iterator[tuple[Steps, Visit]]:
        here: Steps = ()
        lists: dict[object, tuple[Steps, View]] = {}
        for place in places:
            visit = self.walker.then(*(place[len(here) :] if here and begins_with(place, here) else place))
            here = () if visit.failure else place
            yield place, visit
            if not visit.failure and any(rows.size >= _FULL_PAGE for rows in visit.view.collections):
                key = visit.view.page, visit.view.is_covered
                # The shortest way to a list is the way to its first page.
                lists[key] = min(lists.get(key, (place, visit.view)), (place, visit.view), key=lambda way: len(way[0]))
        for place, view in list(lists.values())[:_PLACES_TO_PAGE]:
            for pager in self._pagers_in(view):
                yield from self._pages(place, pager)

    def _pagers_in(self, view: View) -> list[Control | None]:
        """None stands for scrolling. The last controls come first, since a pager follows its list."""
        candidates = {
            c.literal: c
            for c in reversed(view.controls)
            if not (c.disabled or c.field or c.owner or c.leaves_app)
            and (c.literal in self.pagers or (c.new and not (c.in_row or c.submits) and c.literal not in self.tried))
        }
        known_first = sorted(candidates.values(), key=lambda control: control.literal not in self.pagers)
        is_long = any(rows.size >= _LONG_LIST for rows in view.collections)
        return [*known_first[:_MOST_PAGERS], *([None] if is_long else [])]

    def _pages(self, place: Steps, pager: Control | None) -> Iterator[tuple[Steps, Visit]]:
        path, visit = place, self.walker.then(*place)
        seen, pressed = [], set[str]()
        while not visit.failure and (rows := visit.view.collections) not in seen:
            seen.append(rows)
            # Numbered pages are one kind of control, of which each is pressed once.
            alike = [c for c in visit.view.controls if pager and c.literal == pager.literal and not c.disabled]
            later = (c for c in alike if c.name not in pressed and not c.chosen and re.findall(r"\d+", c.name) != ["1"])
            control = next(later, alike[-1] if alike else None)
            if pager and not control:
                return
            pressed.add(control.name if control else "")
            path += (visit.view.step("click", control) if control else SCROLL,)
            before, visit = visit, self.walker.then(path[-1])
            if visit.effect.writes:
                yield (
                    path,
                    visit.model_copy(update={"failure": f"“{path[-1]}” changed data while scripts were looking."}),
                )
            elif len(seen) > MOST_PAGES:
                yield path, visit.model_copy(update={"failure": f"The list has more than {MOST_PAGES} pages."})
            elif visit.failure or turns_page(before.view, visit.effect, visit.view):
                self.pagers.update([pager.literal] if pager else [])
                yield path, visit
                continue
            return
