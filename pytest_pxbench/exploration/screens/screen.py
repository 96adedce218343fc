"""One screen of an app, and the steps that are taken on it."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property, wraps
from typing import Any, TypeVar

from pytest_pxbench.exploration.experiments.setting import Setting
from pytest_pxbench.exploration.screens import dialogs
from pytest_pxbench.exploration.walker import Walker
from pytest_pxbench.records.steps import Step, Steps
from pytest_pxbench.records.table import Table
from pytest_pxbench.records.trace import Visit
from pytest_pxbench.records.view import Control, View

T = TypeVar("T")
NO_TIME = "There was no time for every law."
_MOST_CARDS = 6
_A_FIGURE = re.compile(r"\D{0,4}\d[\d\s.,]*\D{0,4}")


class Stopped(Exception):
    """A step could not be taken. It ends one exercise, and is recorded."""

    def __init__(self, visit: Visit) -> None:
        self.visit = visit


@dataclass(frozen=True)
class Scope:
    """What is examined on a series of screens."""

    is_ours: Callable[[Control, View], bool]
    creations: Sequence[tuple[Steps, Steps, str]] = ()
    """For each form that creates: the way to it, the steps that fill and send it, and the page of its result."""
    claimed: set[object] = field(default_factory=set)


class Screen:
    """Each visit that it returns has the whole page, and as `table` the screen's own list."""

    def __init__(
        self, setting: Setting, walker: Walker, path: Steps, scope: Scope, list_key: str | None = None
    ) -> None:
        self.setting, self.walker, self.path = setting, walker, path
        self.creations, self._scope, self.list_key = scope.creations, scope, list_key
        self.troubles: list[Visit] = []
        """Where a step threw, or the server failed by itself."""
        self.stops: list[Visit] = []
        """Where a step could not be taken."""
        self.known: dict[object, Any] = {}
        self._written: Steps = ()
        self._steps: Steps = ()
        self._is_faulty = False
        self._is_steady = True
        self._least_cells = 1
        self.dialog: str | None = None
        """The title of the dialog that the screen is. Empty if it is a page."""

    @cached_property
    def first(self) -> Visit:
        """The screen as it opens."""
        return self.fresh()

    def fresh(self, *steps: Step) -> Visit:
        """Open the screen on fresh data, and take these steps."""
        if "first" in vars(self) and self.setting.is_overdue:
            raise Stopped(self.first.model_copy(update={"failure": NO_TIME}))
        if self._steps != self.path or self._written:
            self.walker.lose_place()
        self._written, self._steps, self._is_faulty = (), self.path, False
        visit = self._read(self.walker.visit(self.path))
        if "first" in vars(self) and self._is_steady and visit.table.keys != self.first.table.keys:
            # A plain link may have stored a preference. If a new app differs too, the rows change by themselves.
            self.walker.spoil()
            visit = self._read(self.walker.visit(self.path))
            self._is_steady = visit.table.keys == self.first.table.keys
        return self.then(*steps) if steps else visit

    def reopen(self, *steps: Step) -> Visit:
        """Open the screen again on the data as it now is, and take these steps."""
        if self.dialog and (opened := self.then(*self.path)).view.page.endswith(dialogs.CLOSED):
            raise Stopped(opened.model_copy(update={"failure": f"The same steps no longer open “{self.dialog}”."}))
        return self.then(*steps) if self.dialog else self.then(*self.path, *steps)

    def then(self, *steps: Step) -> Visit:
        """Go on from here."""
        for step in steps:
            self._steps = (step,) if step.action == "goto" else (*self._steps, step)
            self._is_faulty = self._is_faulty or step.action == "fault"
        visit = self.walker.then(*steps)
        read = self._read(visit)
        if visit.effect.may_have_written or any(step.action.startswith("other_") for step in steps):
            self.keep_steps()
        failed = any((request.status or 0) >= 500 for request in visit.effect.requests)
        if (visit.effect.exceptions or failed) and not self._is_faulty:
            self.troubles.append(self.walker.pictured(read))
        return read

    def is_ours(self, control: Control, visit: Visit | None = None) -> bool:
        """Whether a control is one to examine. The others may still be used on the way."""
        return self._scope.is_ours(control, (visit or self.first).view)

    def claim(self, what: object) -> bool:
        """True the first time, for what several screens lead to."""
        is_first = what not in self._scope.claimed
        self._scope.claimed.add(what)
        return is_first

    def keep_steps(self) -> None:
        """The steps so far stay part of the way to later visits, though another page is opened."""
        self._written, self._steps = self._written + self._steps, ()

    def keep_data(self) -> None:
        """What was written changed nothing, so the next start needs no new app."""
        self.walker.take_as_fresh()

    def steps_to(self, visit: Visit) -> Steps:
        """From the screen as it opens, for a visit that wrote nothing."""
        return visit.steps[len(self.path) :]

    def stands_at(self, visit: Visit) -> bool:
        return visit.steps == self._written + self._steps

    def controls(self, visit: Visit) -> list[Control]:
        """Those that belong to the screen itself: not to its navigation, and not to a row of its list."""
        rows = {row.id for row in visit.table.rows}
        usable = (c for c in visit.view.controls if not (c.disabled or c.leaves_app))
        # With no <main>, a pager's own <nav> looks like the app's.
        below = visit.view.controls[visit.table.controls_before_end :] if rows else ()
        paging = {c.id for c in below if c.leads_to.partition("?")[0] in ("", visit.view.page)}
        return [c for c in usable if c.row not in rows and (c.place != "chrome" or c.field or c.id in paging)]

    def _read(self, visit: Visit) -> Visit:
        view = self.walker.tab.look(whole=True)
        if self.dialog is None:
            self.dialog = dialogs.title_of(view)
        view = dialogs.within(self.dialog, view) if self.dialog else view
        visit = visit.model_copy(update={"steps": self._written + self._steps, "view": view})
        if visit.failure:
            raise Stopped(visit)
        if self.list_key is None:
            self.list_key = next((table.key for table in lists_in(view)), "")
        table = next((table for table in view.tables if table.key == self.list_key), Table())
        # A row that says "Nothing found" has one cell, where the others have several.
        sizes = [sum(map(bool, row.cells)) for row in table.rows]
        self._least_cells = max(self._least_cells, min(2, *sizes) if len(sizes) > 1 else 1)
        rows = tuple(row for row, size in zip(table.rows, sizes, strict=True) if size >= self._least_cells)
        return visit.model_copy(update={"table": table.model_copy(update={"rows": rows}), "view": _beside(table, view)})


def _beside(table: Table, view: View) -> View:
    """Figures on a few cards or in a total's line read as rows, but may sum up the list."""
    rows = {row.id for each in view.tables if each is table or len(each.rows) > _MOST_CARDS for row in each.rows}
    texts = tuple(
        text.model_copy(update={"on_a_card": True})
        if table.rows and text.in_row and not text.live and text.row not in rows and _A_FIGURE.fullmatch(text.text)
        else text
        for text in view.texts
    )
    return view.model_copy(update={"texts": texts})


def lists_in(view: View) -> list[Table]:
    """The page's main list, and then the main one of those that are new."""
    tables = sorted(view.tables, key=lambda table: -len(table.rows) * min(table.width, 4))
    new = [table for table in tables if table.new and table.width > 1]
    return list({table.key: table for table in (*tables[:1], *new[:1])}.values())


def once_a_screen(find: Callable[[Screen], T]) -> Callable[[Screen], T]:
    """For what several kinds of flow need to know."""

    @wraps(find)
    def remembered(screen: Screen) -> T:
        if find not in screen.known:
            try:
                screen.known[find] = find(screen)
            except Stopped as stopped:
                screen.known[find] = stopped
        found: T | Stopped = screen.known[find]
        if isinstance(found, Stopped):
            raise found
        return found

    return remembered


def click(visit: Visit, control: Control) -> Step:
    return visit.view.step("click", control)


def only(visit: Visit, fields: Sequence[Control]) -> Visit:
    """The visit with no other controls, so that a law can tell the form's fields."""
    return visit.model_copy(update={"view": visit.view.model_copy(update={"controls": tuple(fields)})})


def said(before: Visit, after: Visit) -> list[str]:
    """What the user could read after a step and not before it, outside of rows and controls."""
    had = {text.text for text in before.view.texts}
    texts = [
        text.text
        for text in after.view.texts
        if text.kind != "control" and (text.live or not (text.in_row and after.table.rows))
    ]
    return [
        text
        for text in dict.fromkeys([*texts, *(message for kind, message in after.effect.dialogs if kind == "alert")])
        if text not in had
    ]
