"""Putting the feature's saves and loads through a failing server."""

import re
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from typing import Literal

from pytest_pxbench.browser.tab import Effect, StepFailed, Tab
from pytest_pxbench.builds.relay import Exchange, Fault
from pytest_pxbench.discovery.walker import Walker, masked
from pytest_pxbench.probes.context import ProbeContext
from pytest_pxbench.records.steps import Steps

FaultKind = Literal["status", "drop", "hold"]
_SLOW_POST_SECONDS = 4
_RETRIES = 4
"""Rounds of timers to let pass, for clients that retry before they give up."""
_PROGRESS = re.compile(r"^\w+ing\b.{0,40}(…|\.\.\.)$|^(loading|saving|please wait)\b", re.IGNORECASE)
FAILING_SAVES = "Make the server answer writes with HTTP 500"


def failing_loads(context: ProbeContext) -> str:
    return f"Make the server answer {', '.join(context.found.data_requests)} with HTTP 500"


@contextmanager
def _injected(tab: Tab, fault: Fault) -> Iterator[Fault]:
    tab.app.relay.faults.append(fault)
    try:
        yield fault
    finally:
        tab.app.relay.clear_faults()


@contextmanager
def on_writes(tab: Tab, effect: FaultKind) -> Iterator[Fault]:
    # A held page load would stop the browser from answering us, so only data requests are held.
    def matches(request: Exchange) -> bool:
        return request.writes and (effect != "hold" or request.kind == "data")

    with _injected(tab, Fault(effect, matches)) as fault:
        yield fault


def on_slow_posts(tab: Tab) -> AbstractContextManager[Fault]:
    """Plain form posts, which let go by themselves."""
    return _injected(tab, Fault("hold", lambda request: request.writes, seconds=_SLOW_POST_SECONDS))


@contextmanager
def on_loads(context: ProbeContext, tab: Tab, effect: FaultKind) -> Iterator[Fault]:
    def matches(request: Exchange) -> bool:
        return not request.writes and request.kind == "data" and masked(request) in context.found.data_requests

    with _injected(tab, Fault(effect, matches)) as fault:
        yield fault


def replaced_the_page(effect: Effect) -> bool:
    return any(request.injected and request.kind == "page" for request in effect.requests)


def messages(tab: Tab, effect: Effect) -> set[str]:
    """All that the user can now read, less what only says that work is under way."""
    texts = {text.text for text in tab.look().texts} | {message for kind, message in effect.dialogs if kind == "alert"}
    return {text for text in texts if not _PROGRESS.search(text)}


def read_along(walker: Walker, steps: Steps, *, until_new: set[str] | None = None) -> tuple[set[str], Effect]:
    """Take the steps and gather every message. With `until_new`, wait out retries for one beyond those."""
    read: set[str] = set()
    effect = Effect()
    with suppress(StepFailed):  # A failure may take the way onward with it.
        for step in steps:
            effect += walker.do(step)
            read |= messages(walker.tab, effect)
    for _ in range(_RETRIES):
        if until_new is not None and read <= until_new:
            effect += walker.wait()
            read |= messages(walker.tab, effect)
    return read, effect


def unhappy_states(context: ProbeContext, walker: Walker) -> Iterator[tuple[tuple[object, ...], Effect]]:
    """Stop at a refused form, a failed save, a failed load and a good save, and yield the way there."""
    create = context.found.flows["create"]
    if not create.commit:
        return
    if context.found.home and context.found.data_requests:
        walker.at(context.found.home[:1])
        with on_loads(context, walker.tab, "status"):
            _, effect = read_along(walker, context.found.home)
            yield (failing_loads(context), *context.found.home), effect
    walker.start_from(())
    walker.lose_place()
    walker.at(create.opening + create.filling)
    with on_writes(walker.tab, "status") as fault:
        effect = walker.walk(create.commit)
        if fault.hits and not replaced_the_page(effect):
            yield (*create.opening, *create.filling, FAILING_SAVES, *create.commit), effect
    if create.filling:
        walker.at(create.opening)
        with suppress(StepFailed):
            effect = walker.walk(create.commit)
            if not any((request.status or 0) >= 500 for request in effect.requests):
                yield create.opening + create.commit, effect
    if create.status == "works":
        walker.lose_place()
        walker.at(create.steps)
        yield create.steps, walker.arrival
