"""The places of a page whose content changes by itself, such as adverts."""

from collections import defaultdict
from collections.abc import Sequence

Reading = Sequence[Sequence[str]]
"""For each element of one load: its place, its component, and a hash of what it shows."""


def volatile_places(readings: Sequence[Reading]) -> set[str]:
    """A place alone where even its component varies, and otherwise `place|component`."""
    # What every reading has may have moved, but is no advert.
    steady = set.intersection(*({mark for _, _, mark in reading} for reading in readings))
    marks, components = defaultdict(set), defaultdict(set)
    for place, component, mark in (element for reading in readings for element in reading):
        marks[place].add(mark)
        components[place].add(component)
    return {
        place if len(components[place]) > 1 else f"{place}|{next(iter(components[place]))}"
        for place in marks
        if marks[place].isdisjoint(steady)
    }
