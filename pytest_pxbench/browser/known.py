"""What a tab knows of an app before it opens it."""

from dataclasses import dataclass, field

from pytest_pxbench.records.base import Record
from pytest_pxbench.records.trace import Habits


class Known(Record):
    """Hashes of all that the untouched host was seen to have."""

    elements: tuple[str, ...] = ()
    controls: dict[str, tuple[str, ...]] = {}
    """Keyed by page."""
    rows: tuple[str, ...] = ()
    volatile: tuple[str, ...] = ()
    """The places whose content changes by itself, which no reading includes."""
    rules: tuple[str, ...] = ()
    variables: tuple[str, ...] = ()
    elsewhere: tuple[str, ...] = ()
    """The pages that are left to another search. Nothing on them is new, and no link to one is followed."""


@dataclass
class LearntHabits:
    """`Habits`, as all the tabs of one app add to them."""

    reads: set[str] = field(default_factory=set)
    polls: set[str] = field(default_factory=set)
    tickers: set[str] = field(default_factory=set)

    @classmethod
    def starting_from(cls, habits: Habits) -> "LearntHabits":
        return cls(set(habits.reads), set(habits.polls), set(habits.tickers))

    def frozen(self) -> Habits:
        return Habits(**{name: tuple(sorted(keys.copy())) for name, keys in vars(self).items()})
