"""Moves between an app's states by path, and starts again on fresh data after any write."""

import re
from contextlib import ExitStack
from typing import Self

from pytest_pxbench.browser.tab import Effect, StepFailed, Tab
from pytest_pxbench.browser.tab_factory import TabFactory
from pytest_pxbench.browser.view import View
from pytest_pxbench.builds.relay import Exchange
from pytest_pxbench.records.steps import Step, Steps


class OutOfSteps(Exception):
    pass


def masked(request: Exchange) -> str:
    """The request's path, without ids or a query."""
    return re.sub(r"[^/.]*\d[^/.]*|(?=[^/.]*[A-Z])[\w-]{16,}", ":id", request.path.partition("?")[0])


def failures(effect: Effect, *, with_ids: bool = False) -> list[str]:
    return [
        f"{request.method} {request.path.partition('?')[0] if with_ids else masked(request)} answered {request.status}"
        for request in effect.requests
        if request.failed and not request.injected and request.path != "/favicon.ico"
    ]


class Walker:
    def __init__(self, tab_factory: TabFactory, max_steps: int | None = None) -> None:
        self.tab_factory = tab_factory
        self.taken = 0
        self.arrival = Effect()
        """What the last `at` set off on its way."""
        self._max_steps = max_steps
        self._setup: Steps = ()
        self._session = ExitStack()
        self._tab: Tab | None = None
        self._position: Steps | None = None
        self._spoiled = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._session.close()

    @property
    def tab(self) -> Tab:
        assert self._tab, "call at() first"
        return self._tab

    def start_from(self, setup: Steps) -> None:
        """From now on, fresh data is what `setup` leaves."""
        if setup != self._setup:
            if self._tab and not self._spoiled and not self._setup:
                self._tab.walk(setup)
            else:
                self._spoiled = True
            self._setup, self._position = setup, None

    def spoil(self) -> None:
        self._spoiled = True

    def lose_place(self) -> None:
        self._position = None

    def at(self, path: Steps) -> View:
        """Be where `path` leads on fresh data."""
        try:
            return self._go(path)
        except StepFailed:
            self.spoil()  # Something that we could not see, such as a sign-out, may have changed the app.
            return self._go(path)

    def reload(self, start: Steps) -> View:
        """Like `at`, but `arrival` is sure to hold the page's own load."""
        self.at(start)
        if not self.arrival.requests:
            self.lose_place()
        return self.at(start) if self._position is None else self.tab.look()

    def attempt(self, step: Step) -> Effect:
        """Take one step of the budget from here."""
        if self.taken == self._max_steps:
            raise OutOfSteps
        self.taken += 1
        before, position = self.tab.look().state, self._position
        effect = self.do(step)
        if not effect.changed_data and self.tab.look().state == before:
            self._position = position
        return effect

    def do(self, step: Step) -> Effect:
        """Take a step from here, on the data as it now is."""
        position, self._position = self._position, None
        effect = self.tab.do(step)
        self._spoiled |= effect.changed_data and step.action != "goto"
        self._position = None if position is None else (*position, step)
        return effect

    def walk(self, steps: Steps) -> Effect:
        return sum((self.do(step) for step in steps), Effect())

    def wait(self) -> Effect:
        effect = self.tab.pass_time()
        self._spoiled |= effect.changed_data
        return effect

    def _go(self, path: Steps) -> View:
        here = self._position
        if self._spoiled and here == path:
            return self.tab.look()
        if self._spoiled or self._tab is None:
            self._session.close()
            self._tab, self._position = None, None
            self._tab = self._session.enter_context(self.tab_factory.fresh())
            self._tab.walk(self._setup)
            self._spoiled, here = False, None
        if not here or path[: len(here)] != here:
            self._position = here = ()
        self.arrival = self.walk(path[len(here) :])
        return self.tab.look()
