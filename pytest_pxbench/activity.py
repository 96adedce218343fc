"""What the program is waiting for, so that no long wait is silent."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

FIRST_SECONDS, LATER_SECONDS = 5, 15
"""When a wait is first told of, and how often after that."""


@dataclass(eq=False)
class Activity:
    what: str
    detail: Callable[[], str]
    """How far it has come. It is called from another thread."""
    began: float = field(default_factory=time.monotonic)

    def __str__(self) -> str:
        return ", ".join(filter(None, [self.what, self.detail()])) + f" ({time.monotonic() - self.began:.0f} s)"


_under_way: list[Activity] = []


@contextmanager
def activity(what: str, detail: Callable[[], str] = str) -> Iterator[None]:
    _under_way.append(entry := Activity(what, detail))
    try:
        yield
    finally:
        _under_way.remove(entry)


@contextmanager
def reporting(say: Callable[[str], None]) -> Iterator[None]:
    """Tell of every activity that takes more than a few seconds."""
    over = threading.Event()

    def report() -> None:
        due: dict[Activity, float] = {}
        while not over.wait(1):
            due = {each: due.get(each, each.began + FIRST_SECONDS) for each in list(_under_way)}
            for each in [each for each, when in due.items() if when <= time.monotonic()]:
                say(f"  {each}")
                due[each] += LATER_SECONDS

    threading.Thread(target=report, daemon=True).start()
    try:
        yield
    finally:
        over.set()
