"""The private part of Playwright that we use. It is pinned in pyproject.toml and checked by test_internals.py."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from playwright.sync_api import Page


@contextmanager
def closed_after(page: Page, seconds: float) -> Iterator[Callable[[], bool]]:
    """Close the page if the block takes that long, and yield a function that says whether it did.

    `evaluate` has no timeout, so it waits for ever on a page whose script never returns.
    """
    loop, implementation = page._loop, page._impl_obj
    alarm = loop.call_later(seconds, lambda: loop.create_task(implementation.close(None, None)))
    try:
        yield lambda: loop.time() >= alarm.when()
    finally:
        alarm.cancel()
