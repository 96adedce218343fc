"""What the program is waiting for, so that no long wait is silent."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from weakref import WeakKeyDictionary

FIRST_SECONDS, LATER_SECONDS, UNCHANGED_SECONDS = 5, 15, 45
"""When a wait is first told of, how often after that, and how often if there is no news."""


@dataclass(eq=False)
class Activity:
    what: str
    detail: Callable[[], str]
    """How far it has come. It is called from another thread."""
    began: float = field(default_factory=time.monotonic)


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
        told: WeakKeyDictionary[Activity, tuple[float, str | None]] = WeakKeyDictionary()
        while not over.wait(1):
            for each in list(_under_way):
                when, said = told.get(each, (each.began + FIRST_SECONDS - LATER_SECONDS, None))
                if (since := time.monotonic() - when) < LATER_SECONDS:
                    continue
                if (detail := each.detail()) != said or since > UNCHANGED_SECONDS:
                    told[each] = time.monotonic(), detail
                    say(f"  {', '.join(filter(None, [each.what, detail]))} ({time.monotonic() - each.began:.0f} s)")

    threading.Thread(target=report, daemon=True).start()
    try:
        yield
    finally:
        over.set()
