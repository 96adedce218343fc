"""Moves between an app's states by path, and starts again on fresh data after any write.

This is the one place where a failed step is caught. It becomes part of the visit.
"""

from collections.abc import Callable, Collection
from contextlib import ExitStack, closing
from dataclasses import replace
from pathlib import Path
from typing import Self

from pytest_pxbench.browser.operating import StepFailed
from pytest_pxbench.browser.tab import Tab
from pytest_pxbench.browser.tab_factory import TabFactory, asks_for_password
from pytest_pxbench.browser.window import DESKTOP_WIDTH
from pytest_pxbench.builds.app import App
from pytest_pxbench.records.effects import Effect
from pytest_pxbench.records.steps import MEND, Step, Steps, begins_with, press
from pytest_pxbench.records.trace import Picture, Visit
from pytest_pxbench.records.view import View

Store = Callable[[bytes, str], str]
"""Keeps a file with that suffix, and returns its path in the run folder."""
_LEAVE_NO_MARK = ("click", "hover", "rightclick", "press")
_MOST_RETREATS = 2


class Walker:
    def __init__(self, tab_factory: TabFactory, store: Store) -> None:
        self.tab_factory, self.store = tab_factory, store
        self.populated = False
        self._setup: Steps = ()
        self._session, self._app = ExitStack(), ExitStack()
        self._booted: tuple[App, Path | None] | None = None
        self._tab: Tab | None = None
        self._trail: Steps = ()
        """The steps that lead here from fresh data."""
        self._failure = ""
        self._on_path = False
        """Whether the page is as `_trail` alone would leave it."""
        self._states: dict[Steps, object] = {}
        self._entries: dict[Steps, str] = {}
        self._spoiled = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *problem: object) -> None:
        with self._app:
            self._session.__exit__(*problem)  # type: ignore[arg-type]

    @property
    def tab(self) -> Tab:
        assert self._tab, "visit a path first"
        return self._tab

    @property
    def has_written(self) -> bool:
        return self._spoiled

    def start_from(self, setup: Steps, *, populated: bool = True) -> None:
        """From now on, fresh data is what `setup` leaves. Steps that were just taken are not taken again."""
        self.populated = populated
        if setup == self._setup:
            return
        done = self._trail if self._spoiled else ()
        usable = self._tab and not self._setup and not self._failure and begins_with(setup, done)
        if usable and not done:
            self._reset()
        self._spoiled = not usable or (self._spoiled and not done) or bool(self.then(*setup[len(done) :]).failure)
        self._setup, self._on_path, self._states = setup, False, {}

    def adopt(self, setup: Steps) -> None:
        """Take the data as it now is for what `setup` leaves."""
        self._setup, self.populated, self._spoiled, self._on_path, self._states = setup, True, False, False, {}

    def take_as_fresh(self) -> None:
        self._spoiled, self._on_path = False, False

    def spoil(self) -> None:
        self._spoiled, self._on_path = True, False

    def lose_place(self) -> None:
        """The next path begins by loading its page."""
        self._on_path = False
        if self._tab:
            self._tab.just_loaded = False

    def leave_path(self) -> None:
        """Like `lose_place`, after steps that were all taken here, so that a page that was just loaded will do."""
        self._on_path = False

    def note_keys(self) -> None:
        """Keys were pressed in the tab itself."""
        self._trail += (press("Tab"),)
        self.tab.just_loaded = False
        self._spoiled |= self.tab.settle().may_have_written

    def visit(self, path: Steps) -> Visit:
        """Be where `path` leads on fresh data. The effect is that of the steps that still had to be taken."""
        visit, was_fresh = self._go(path)
        if visit.failure and not was_fresh and not self._is_on_the_way(visit):
            self.spoil()  # Something that we could not see, such as a sign-out, may have changed the app.
            visit, _ = self._go(path)
        return visit

    def load(self, path: Steps) -> Visit:
        """Like `visit`, but the effect holds every step, and the page's own load."""
        if self._spoiled or self._tab is None:
            self._start_again()
        self.lose_place()
        return self.visit(path)

    def then(self, *steps: Step) -> Visit:
        """Go on from here, on the data as it now is. After a failed step, only another page can be opened."""
        effect = Effect()
        for step in steps:
            if step.action in ("goto", "mend"):
                self._failure = ""
            if self._failure:
                break
            self._trail += (step,)
            try:
                effect += self._take(step)
            except StepFailed as failure:
                self._failure, self._on_path = str(failure), False
        return self.here(effect)

    def here(self, effect: Effect | None = None) -> Visit:
        view = self.tab.look()
        if self._on_path and not self._spoiled:
            self._states.setdefault(self._trail, view.state)
            self._entries[self._trail] = self.tab.history_entry
        visit = Visit(steps=(), populated=self.populated, view=view, effect=effect or Effect(), failure=self._failure)
        return visit.model_copy(update={"steps": self._trail})

    def picture(self, elements: Collection[int] = ()) -> Picture:
        boxes = self.tab.call("boxes", list(elements)) if elements else {}
        return Picture(path=self.store(self.tab.screenshot(), ".jpg"), boxes=boxes)

    def pictured(self, visit: Visit) -> Visit:
        """The visit that we stand at, with a picture of our own text or else of the feature."""
        view = visit.view
        ours = [text.id for text in view.texts if text.is_ours and not text.live]
        ours += [c.id for c in view.controls if c.new or c.overlay is not None]
        ours += [text.id for text in view.texts if text.new]
        if ours and not view.is_covered:
            self.tab.call("reveal", ours[0])
        return visit.model_copy(update={"pictures": (self.picture(ours),)})

    def _take(self, step: Step) -> Effect:
        if step.action in ("other_browser", "other_account"):
            other = replace(
                self.tab_factory, zone=step.value or "UTC", as_second_account=step.action == "other_account"
            )
            self._tab = self._session.enter_context(closing(other.tab(self.tab.app)))
            self._spoiled = True
            return Effect()
        # What a page does as it loads, it does on fresh data too.
        effect = self.tab.pass_time() if step.action == "goto" else self.tab.do(step)
        self._spoiled |= effect.may_have_written
        return effect + self.tab.do(step) if step.action == "goto" else effect

    def _is_on_the_way(self, visit: Visit) -> bool:
        """Whether a step failed in the very state that was seen there before, so that fresh data would not help."""
        return not self._signed_out(visit.view) and self._states.get(visit.steps[:-1]) == visit.view.state

    def _signed_out(self, view: View) -> bool:
        return bool(self.tab_factory.scenario.settings.host.sign_in) and asks_for_password(view)

    def _go(self, path: Steps) -> tuple[Visit, bool]:
        if self._on_path and begins_with(path, self._trail) and (not self._spoiled or self._trail):
            return self.then(*path[len(self._trail) :]), False
        if self._tab and not self._spoiled and not self._step_back(path):
            self._reset()
        if was_fresh := self._spoiled or self._tab is None:
            self._start_again()
            if self._failure:
                return self.here(), True
        return self.then(*path[len(self._trail) :]), was_fresh

    def _step_back(self, path: Steps) -> bool:
        """Close overlays and go back until the page is in a state on the way to `path`, which spares a load."""
        if not self._on_path:
            return False
        shared = next((n for n in range(len(self._trail), 0, -1) if begins_with(path, self._trail[:n])), 0)
        if not shared or any(step.action not in _LEAVE_NO_MARK for step in self._trail[shared:]):
            return False
        for retreats in range(_MOST_RETREATS + 1):
            self.tab.rest_pointer()
            view = self.tab.look()
            for length in range(shared, 0, -1):
                # A hover's state goes with the pointer, and a key needs focus where it was.
                stands = path[length - 1].action != "hover" and path[length : length + 1] != (press("Enter"),)
                if stands and self._states.get(path[:length]) == view.state:
                    self._trail = path[:length]
                    return True
            if retreats == _MOST_RETREATS or not self._retreat(view, self._entries.get(path[:shared])):
                break
        return False

    def _retreat(self, view: View, entry: str | None) -> bool:
        """False if there is no step back to take, or it wrote."""
        if view.is_covered:
            retreat = press("Escape")
        elif entry and entry != self.tab.history_entry:
            retreat = Step(action="back", value=entry)
        else:
            return False
        trail, failure = self._trail, self._failure
        self._on_path = False  # So that the state is not remembered as one of the path's.
        has_failed = bool(self.then(retreat).failure)
        self._trail, self._failure, self._on_path = trail, failure, True
        return not (has_failed or self._spoiled)

    def _reset(self) -> None:
        # A request that was held or is tried again may save now.
        self._spoiled |= (self.tab.do(MEND) + self.tab.pass_time()).may_have_written
        self.tab.resize(DESKTOP_WIDTH)
        self._trail, self._failure, self._on_path = (), "", True

    def _start_again(self) -> None:
        self._session.close()
        self._tab = None
        if not (self._booted and self._booted[0].start_over()):
            self._app.close()
            self._booted = self.tab_factory.boot_for_reuse()
            self._app.enter_context(self._booted[0])
        self._tab = self._session.enter_context(self.tab_factory.opened(*self._booted))
        self._trail, self._failure, self._on_path = (), "", False
        self.then(*self._setup)
        self._spoiled = bool(self._failure)
        if not self._failure:
            self._trail, self._on_path = (), True


def stored(visit: Visit, keep: Collection[int] = ()) -> Visit:
    """The visit as the trace keeps it."""
    return visit.model_copy(update={"view": visit.view.trimmed(keep), "effect": visit.effect.trimmed()})
