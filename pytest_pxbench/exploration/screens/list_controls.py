"""The controls around a list, known by what they do to its rows."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date
from functools import cached_property

from pytest_pxbench.exploration import gestures, values
from pytest_pxbench.exploration.forms import DATES, written_date
from pytest_pxbench.exploration.screens.paging import first_pages, joined, pages_from, ways_onward, whole_list
from pytest_pxbench.exploration.screens.screen import Screen, Stopped, click, once_a_screen
from pytest_pxbench.exploration.words import SEARCHES
from pytest_pxbench.records.steps import WAIT, Step, Steps, press
from pytest_pxbench.records.table import Row
from pytest_pxbench.records.trace import Visit
from pytest_pxbench.records.view import Control

LEAST_ROWS = 3
_MOST_OPTIONS = 6
_MOST_CONTROLS = 24
_COLUMNS_TO_SEARCH = 3


@dataclass(frozen=True)
class Use:
    """One use of a control, which changed the rows and wrote nothing."""

    control: Control
    steps: Steps
    label: str
    """What was chosen or typed."""
    pages: list[Visit]
    baseline: Visit
    column: int | None = None
    """The column that the control heads, or that the typed text came from."""

    @cached_property
    def whole(self) -> Visit:
        return joined(self.pages)

    @property
    def is_typed(self) -> bool:
        return self.steps[0].action == "fill"

    @property
    def is_a_heading(self) -> bool:
        return self.control.column is not None and not self.control.field

    @cached_property
    def narrows(self) -> bool:
        """Judged by the first page, since the later ones may be at fault."""
        shown, all_rows = self.pages[0].table.keys, self.baseline.table.keys
        if self.is_a_heading or not set(shown) & set(all_rows):
            return not shown and not self.is_a_heading
        places = [all_rows.index(key) for key in shown if key in all_rows]
        is_all = set(self.whole.table.keys) >= set(all_rows)
        return not is_all and (self.is_typed or places == sorted(places) or len(self.pages) == 1)

    @property
    def reorders(self) -> bool:
        rows, all_rows = self.whole.table.keys, self.baseline.table.keys
        # A heading may bring out a row that paging had lost. Any other control that adds rows is a filter.
        is_alike = (
            len(set(rows) & set(all_rows)) * 2 > len(all_rows) and len(rows) <= len(all_rows) + len(self.pages) - 1
        )
        is_alike = is_alike and (self.is_a_heading or set(rows) <= set(all_rows) or len(rows) == len(all_rows))
        is_alike = is_alike or (self.is_a_heading and self.baseline.is_cut_short)
        return is_alike and not self.narrows and not self.is_typed and rows != all_rows[: len(rows)]

    def typing(self, text: str) -> Steps:
        return (self.steps[0].model_copy(update={"value": text}), *self.steps[1:])


@dataclass(frozen=True)
class Offer:
    """A control that hands over a file, or asks for one."""

    control: Control
    steps: Steps
    result: Visit


def first_word(text: str) -> str:
    return next(iter(re.findall(r"^\W*([^\W\d_]{3,}|[^\W\d_a-zA-Z]{2})", text)), "")


def is_a_bound(control: Control) -> bool:
    """Whether it could be one end of a range."""
    if not control.field or SEARCHES.search(f"{control.name} {control.field.placeholder}"):
        return False
    return control.field.type == "number" or bool(written_date(control, DATES[0]))


def uses(screen: Screen) -> list[Use]:
    """Of the controls that are to be examined."""
    return [each for each in _tried(screen, ours=True) if isinstance(each, Use)]


def offers(screen: Screen, *, ours: bool = True) -> list[Offer]:
    return [each for each in _tried(screen, ours=ours) if isinstance(each, Offer)]


def all_uses(screen: Screen) -> list[Use]:
    """The host's too, to combine with."""
    return uses(screen) + [each for each in _tried(screen, ours=False) if isinstance(each, Use)]


def one_of_each(some: list[Use]) -> list[Use]:
    """For each control, the use that leaves most rows."""
    by_size = sorted(some, key=lambda use: len(use.whole.table.rows))
    best = {family(use.control): use for use in by_size}
    return [use for use in some if best[family(use.control)] is use]


def family(control: Control) -> object:
    """Equal for controls that exclude each other, such as tabs or the headings of a table."""
    if control.column is not None and not control.field:
        return "headings"
    return (
        control.literal
        if control.field and control.role not in ("radio", "checkbox")
        else (control.group, control.role)
    )


def narrowing(screen: Screen) -> list[Use]:
    return one_of_each([use for use in all_uses(screen) if use.narrows and use.whole.table.rows])


def shuffling(screen: Screen) -> Use | None:
    """The use that moves the first rows furthest from their places, where acting by position goes wrong."""

    def kept(use: Use) -> tuple[int, int]:
        pairs = zip(use.pages[0].table.keys, use.baseline.table.keys, strict=False)
        return sum(a == b for a, b in pairs), -len(use.pages[0].table.rows)

    return min((use for use in all_uses(screen) if len(use.pages[0].table.rows) > 1), key=kept, default=None)


def elsewhere(screen: Screen) -> tuple[Steps, Visit] | None:
    """Steps after which the list's first rows are others: by an order or a filter, or else by its second page."""
    if use := shuffling(screen):
        return use.steps, use.pages[0]
    return next(((screen.steps_to(page), page) for page in first_pages(screen)[1:2] if page.table.rows), None)


def _tried(screen: Screen, *, ours: bool) -> list[Use | Offer]:
    if (_tried, ours) not in screen.known:
        controls = [c for c in _candidates(screen) if screen.is_ours(c) == ours]
        screen.known[_tried, ours] = []
        for control in controls:
            try:
                screen.known[_tried, ours] += _try(screen, (), screen.first, control)
            except Stopped as stopped:
                screen.stops.append(stopped.visit)
    found: list[Use | Offer] = screen.known[_tried, ours]
    return found


@once_a_screen
def _candidates(screen: Screen) -> list[Control]:
    first, created = screen.first, screen.setting.found.flows.get("create")
    controls = screen.controls(first)
    making = {s.target.name for s in created.filling if s.target} if created and created.status == "works" else set()
    forms = {c.group for c in controls if c.field and (c.name in making or c.field.type in ("textarea", "password"))}
    fielded = {control.group for control in controls if control.field and control.field.type != "file"}
    controls = [c for c in controls if c.group not in forms or not (c.field or c.submits)]
    # A form's own button is pressed after each of its fields, and a page's number is left to paging.
    return [
        c for c in controls if not c.name.isdigit() and not (c.submits and c.group in fielded and _sends(first, c))
    ][:_MOST_CONTROLS]


def _sends(visit: Visit, button: Control) -> bool:
    return button == next(c for c in visit.view.controls if c.submits and c.group == button.group)


def _try(screen: Screen, way: Steps, here: Visit, control: Control) -> Iterator[Use | Offer]:
    kind = control.field.type if control.field else ""
    if kind == "file":
        yield Offer(control, (*way, here.view.step("upload", control)), here)
    elif is_a_bound(control):
        yield from _bound(screen, way, here, control)
    elif kind in ("text", "search"):
        yield from _type_in(screen, way, here, control)
    elif kind == "select" and control.field:
        for option in [option for option in control.field.options if option != control.field.shown][:_MOST_OPTIONS]:
            found = list(_apply(screen, control, (*way, here.view.step("select", control, option)), option))
            yield from found
            if screen.walker.has_written:
                break
    elif kind in ("", "checkbox", "radio") and not (kind == "radio" and control.chosen):
        yield from _apply(screen, control, (*way, click(here, control)), control.name)


def _type_in(screen: Screen, way: Steps, here: Visit, control: Control) -> Iterator[Use | Offer]:
    if way or len(screen.first.table.rows) < LEAST_ROWS:
        return
    table = whole_list(screen).table
    for column, row in words_to_find(table.rows)[:_COLUMNS_TO_SEARCH]:
        word = first_word(row.cell(column))
        for use in _apply(screen, control, (here.view.step("fill", control, word),), word, column):
            if isinstance(use, Use) and use.whole.table.holding(word):
                yield use
                return
        if screen.walker.has_written:
            return


def words_to_find(rows: tuple[Row, ...]) -> list[tuple[int, Row]]:
    """For each column of words, the most varied first, an early row whose first word few others have."""
    found = []
    for column in range(max(len(row.cells) for row in rows)):
        words = [first_word(row.cell(column)) for row in rows]
        usable = [
            (words.count(word) != 2, n) for n, word in enumerate(words) if word and words.count(word) * 2 < len(rows)
        ]
        if usable and not values.readings([row.cell(column) for row in rows]):
            found.append((-len({row.cell(column) for row in rows}), column, rows[min(usable)[1]]))
    return [(column, row) for _, column, row in sorted(found, key=lambda each: each[:2])]


def _bound(screen: Screen, way: Steps, here: Visit, control: Control) -> Iterator[Use | Offer]:
    """A date or a number from the middle of a column, as one end of a range."""
    if way or len(screen.first.table.rows) < LEAST_ROWS or not control.field:
        return
    table = whole_list(screen).table
    for column in range(table.width):
        middle = _middle(table.column(column), len(screen.first.table.rows), of_dates=control.field.type != "number")
        typed = middle and (written_date(control, middle) or middle)
        for use in _apply(screen, control, (here.view.step("fill", control, typed),), middle, column) if typed else ():
            if isinstance(use, Use) and _ends_at(middle, use.whole.table.column(column)):
                yield use
                return
        if screen.walker.has_written:
            return


def _middle(cells: list[str], shown: int, *, of_dates: bool) -> str:
    """Of the first page's values, so that either end of a range changes that page."""
    ways = {tuple(way) for way in values.readings(cells) if (len(way[0]) > 1) == of_dates}
    if not ways or (of_dates and len(ways) > 1):
        return ""
    first_page = sorted(max(ways)[:shown])  # “45,000” is seldom 45.
    value = first_page[len(first_page) // 2][0]
    return str(date.fromordinal(int(value))) if of_dates else f"{value:g}"


def _ends_at(bound: str, cells: list[str]) -> bool:
    """Whether these cells lie on one side of the bound, which shows that it is their column's."""
    if days := values.days(bound):
        sides = [{(day > min(days)) - (day < min(days)) for day in values.days(cell)} for cell in cells]
    else:
        sides = [{(n > float(bound)) - (n < float(bound)) for n in values.numbers(cell)} for cell in cells]
    return len(cells) > 2 and any(all(side & {way, 0} for side in sides) for way in (-1, 1))


def _apply(
    screen: Screen, control: Control, steps: Steps, label: str, column: int | None = None
) -> Iterator[Use | Offer]:
    first, before = screen.first, screen.fresh(*steps[:-1])
    visit = screen.then(steps[-1])
    for more in _ways_to_send(visit, control) if control.field else ():
        if visit.table.keys == first.table.keys and not visit.effect.writes:
            steps, visit = (*steps, more), screen.then(more)
    if visit.effect.downloads or visit.effect.asked_for_a_file:
        asks = steps[-1].model_copy(update={"action": "upload"})
        yield Offer(control, steps if visit.effect.downloads else (*steps[:-1], asks), visit)
    elif visit.effect.writes:
        return
    elif visit.view.page == first.view.page or visit.table.rows:
        if visit.table.keys == first.table.keys or visit.view.is_covered:
            yield from _within(screen, steps, before, visit)
        elif len(first.table.rows) >= LEAST_ROWS and not _is_a_pager(screen, control):
            # Finding the pager has moved us.
            pages = list(pages_from(screen, visit if screen.stands_at(visit) else screen.fresh(*steps)))
            yield Use(
                control,
                steps,
                label,
                pages,
                whole_list(screen),
                control.column if column is None and not control.field else column,
            )
    else:
        yield from _within(screen, steps, before, visit, only_files=True)


def _is_a_pager(screen: Screen, control: Control) -> bool:
    return any(pager.control and pager.control.name == control.name for pager, _ in ways_onward(screen))


def _ways_to_send(visit: Visit, field: Control) -> list[Step]:
    own = next((c for c in visit.view.controls if c.literal == field.literal), field)
    submit = next((c for c in visit.view.controls if c.submits and c.group == own.group and not c.disabled), None)
    if submit:
        return [click(visit, submit)]
    return [WAIT, press("Enter")] if field.field and field.field.type in ("text", "search") else []


def _within(
    screen: Screen, way: Steps, before: Visit, opened: Visit, *, only_files: bool = False
) -> Iterator[Use | Offer]:
    """The choices of a menu, a panel or a page that a control opened."""
    if len(way) > 1:
        return
    shown = [c for c in gestures.revealed(before.view, opened.view) if c in screen.controls(opened)]
    has_file = any(c.field and c.field.type == "file" for c in shown)
    if not has_file and (only_files or any(c.field and c.field.type in ("text", "textarea") for c in shown)):
        return
    for control in shown[:_MOST_OPTIONS]:
        if not has_file or control.role == "link" or (control.field and control.field.type == "file"):
            yield from _try(screen, way, opened, control)
