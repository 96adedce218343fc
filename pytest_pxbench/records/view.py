"""One reading of a page, as `browser/page/4-looking.js` takes it."""

import re
from collections.abc import Collection
from functools import cached_property
from typing import Self

from pytest_pxbench.records.base import Record, Verbatim
from pytest_pxbench.records.steps import ROW, TEXT, Action, Step, Target
from pytest_pxbench.records.table import Row, Table

# Words that we type. No app would show them by itself.
TARGET, BYSTANDER, RENAMED = TOKENS = ("Quokkaberry", "Marmotwood", "Numbatfield")
_BULKY = {"controls", "texts", "collections", "tables", "components"}


def mentions(text: str, token: str) -> bool:
    return token.lower() in text.lower()


def without_digits(text: str) -> str:
    return re.sub(r"\d", "", text).strip()


class Field(Record):
    type: str
    value: str = ""
    shown: str = ""
    """Of a select: the chosen option."""
    hint: str = ""
    placeholder: str = ""
    description: str = ""
    pattern: str = ""
    step: str = ""
    choice: str = ""
    """Equal for the radio buttons of which one is chosen."""
    required: bool = False
    invalid: bool = False
    min: str = ""
    max: str = ""
    min_length: int = 0
    options: tuple[str, ...] = ()


class Control(Record):
    id: int
    role: str
    name: str
    literal: Verbatim[str]
    kind: Verbatim[str]
    """Like `literal`, but equal for the same control in every row of a list."""
    component: Verbatim[str]
    siblings: int
    group: int
    """Equal for the fields and buttons that are filled and sent together."""
    place: str
    in_row: bool = False
    owner: str = ""
    """The token of the created thing that it belongs to."""
    leads_to: str = ""
    leaves_app: bool = False
    overlay: int | None = None
    container: str = ""
    live: bool = False
    native: bool = True
    disabled: bool = False
    chosen: bool = False
    submits: bool = False
    field: Field | None = None
    new: bool = False
    row: int | None = None
    """In a whole reading: the row that it is in."""
    column: int | None = None
    """In a whole reading: the column that it heads."""

    def __str__(self) -> str:
        return str(Target(role=self.role, name=self.name))


class Text(Record):
    id: int
    text: str
    kind: str
    component: Verbatim[str]
    new: bool = False
    live: bool = False
    in_row: bool = False
    in_code: bool = False
    overlay: int | None = None
    row: int | None = None
    """In a whole reading: the row that it is in."""
    on_a_card: bool = False
    """In an episode: whether it is a figure in one of a few rows beside the screen's list."""

    @property
    def is_ours(self) -> bool:
        return any(mentions(self.text, token) for token in TOKENS)


class Rows(Record):
    """A collection: a run of siblings with one structure, whether a table, a list or cards."""

    component: Verbatim[str]
    size: int
    rows: tuple[tuple[str, ...], ...]
    """The cells of its first rows."""
    new: bool = False


class View(Record):
    address: str
    page: str
    """The address's path, with ids masked."""
    language: str = ""
    controls: tuple[Control, ...] = ()
    texts: tuple[Text, ...] = ()
    collections: tuple[Rows, ...] = ()
    tables: tuple[Table, ...] = ()
    """Only a whole reading has them."""
    links: tuple[str, ...] = ()
    """The pages that it links to from outside of its rows."""
    content_size: int = 0
    """How many texts and controls it has outside of its navigation."""
    longest_list: int = 0
    inoperable: tuple[str, ...] = ()
    """The kinds of new thing on the page that scripts cannot operate."""
    marks: Verbatim[tuple[str, ...]] = ()
    """One hash for each new element."""
    components: Verbatim[tuple[str, ...]] = ()
    backdrop: str = ""
    focus: int | None = None

    @cached_property
    def state(self) -> tuple[object, ...]:
        """Equal for two readings that a user could not tell apart."""
        controls = [(c.literal, c.chosen, c.disabled, c.field and c.field.value) for c in self.controls]
        texts = [text.text for text in self.texts]
        return self.address.rstrip("#"), controls, texts, self.collections, self.marks, self.backdrop

    @cached_property
    def content(self) -> tuple[object, ...]:
        """Equal for two loads of one page on the same data, whatever the time."""
        texts = [without_digits(text.text) for text in self.texts if not text.live]
        return self.page, [(c.literal, c.chosen) for c in self.controls], texts

    @property
    def parts(self) -> tuple[Text | Control, ...]:
        return (*self.texts, *self.controls)

    @property
    def is_covered(self) -> bool:
        return any(control.overlay is not None for control in self.controls)

    def showing(self, token: str) -> list[int]:
        """The elements that show a token, leaving out live regions and what is only typed in a field."""
        texts = [text.id for text in self.texts if not text.live and mentions(text.text, token)]
        lists = [c.id for c in self.controls if c.field and any(mentions(o, token) for o in c.field.options)]
        return texts + lists

    @property
    def tokens(self) -> tuple[str, ...]:
        return tuple(token for token in TOKENS if self.showing(token))

    def holding(self, token: str) -> Control | None:
        """The field in which a token is typed."""
        typed_in = (c for c in self.controls if c.field and c.field.type != "select" and not c.disabled)
        return next((c for c in typed_in if c.field and mentions(c.field.value, token)), None)

    def find(self, target: Target) -> Control | None:
        if target.role:
            alike = self._alike(target)
            return alike[target.ordinal] if target.ordinal < len(alike) else None
        exact = [control for control in self.controls if control.name.lower() == target.name.lower()]
        by_type = [c for c in self.controls if c.field and not c.name and c.field.type == target.name]
        named = exact or by_type or [control for control in self.controls if mentions(control.name, target.name)]
        return min(named, key=lambda control: control.overlay is None, default=None)

    def element(self, target: Target) -> int | None:
        """Like `find`, but the target may be a text of ours too."""
        if target.role == TEXT:
            return next(iter(self.showing(target.name)[target.ordinal :]), None)
        if target.role == ROW:
            return next((row.id for row in self._rows_with(target.name)), None)
        control = self.find(target)
        return control.id if control else None

    def step(self, action: Action, control: Control, value: str = "") -> Step:
        target = Target(role=control.role, name=control.name)
        # The bystander's row will have a control of the same name, so the row is part of the address.
        is_ambiguous = control.in_row or len(self._alike(target)) > 1
        if row := next((row for table in self.tables for row in table.rows if row.id == control.row), None):
            target = target.model_copy(update={"row": row.label})
        elif control.owner and is_ambiguous and not mentions(control.name, control.owner):
            target = target.model_copy(update={"row": control.owner})
        ordinal = [each.id for each in self._alike(target)].index(control.id)
        return Step(action=action, target=target.model_copy(update={"ordinal": ordinal}), value=value)

    def trimmed(self, keep: Collection[int] = ()) -> Self:
        """Without the host's own controls and rows, which no probe reads."""
        return type(self)(
            **{name: value for name, value in self if name in type(self).model_fields.keys() - _BULKY},
            controls=tuple(c for c in self.controls if c.new or c.field or c.overlay is not None or c.id in keep),
            texts=tuple(text for text in self.texts if text.new or text.is_ours or not text.in_row),
            collections=tuple(rows for rows in self.collections if rows.new),
        )

    def _rows_with(self, line: str) -> list[Row]:
        return [row for table in self.tables for row in table.rows if line in row.lines]

    def _alike(self, target: Target) -> list[Control]:
        rows = {row.id for row in self._rows_with(target.row)} if target.row else ()
        candidates = [
            c for c in self.controls if c.role == target.role and (target.row in ("", c.owner) or c.row in rows)
        ]
        # Names may hold counts, which change as entries are created.
        return [c for c in candidates if c.name == target.name] or [
            c for c in candidates if without_digits(c.name) == without_digits(target.name)
        ]
