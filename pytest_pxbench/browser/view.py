"""One reading of a page, as `page/4-looking.js` takes it."""

import re
from collections.abc import Sequence
from functools import cached_property

from pytest_pxbench.records.base import Record
from pytest_pxbench.records.steps import Action, Step, Target

# Words that we type. No app would show them by itself.
TARGET, BYSTANDER, RENAMED = TOKENS = ("Quokkaberry", "Marmotwood", "Numbatfield")


def mentions(text: str, token: str) -> bool:
    return token.lower() in text.lower()


class Known(Record):
    """Hashes of all that the untouched host was seen to have."""

    elements: tuple[str, ...] = ()
    controls: dict[str, tuple[str, ...]] = {}
    """Keyed by page."""
    rules: tuple[str, ...] = ()
    variables: tuple[str, ...] = ()


class Field(Record):
    type: str
    value: str
    hint: str
    required: bool
    invalid: bool
    min: str
    max: str
    min_length: int
    options: tuple[str, ...]


class Control(Record):
    id: int
    role: str
    name: str
    literal: str
    kind: str
    """Like `literal`, but equal for the same control in every row of a list."""
    component: str
    siblings: int
    in_row: bool
    owner: str
    """The token of the created thing that it belongs to."""
    leads_to: str
    leaves_app: bool
    overlay: int | None
    container: str
    place: str
    group: int
    live: bool
    native: bool
    disabled: bool
    chosen: bool
    submits: bool
    field: Field | None
    new: bool

    def __str__(self) -> str:
        return str(Target(role=self.role, name=self.name))


class Text(Record):
    id: int
    text: str
    kind: str
    component: str
    new: bool
    live: bool
    in_row: bool
    overlay: int | None


class View(Record):
    address: str
    page: str
    """The address's path, with ids masked."""
    controls: tuple[Control, ...]
    texts: tuple[Text, ...]
    marks: frozenset[str]
    """One hash for each new element."""
    components: frozenset[str]
    backdrop: str
    focus: int | None

    @cached_property
    def state(self) -> tuple[object, ...]:
        """Equal for two readings that a user could not tell apart."""
        controls = [(c.literal, c.chosen, c.disabled, c.field and c.field.value) for c in self.controls]
        return self.address, controls, [text.text for text in self.texts], self.marks, self.backdrop

    def showing(self, token: str) -> list[int]:
        """The elements that show a token, leaving out live regions and what is only typed in a field."""
        texts = [text.id for text in self.texts if not text.live and mentions(text.text, token)]
        lists = [c.id for c in self.controls if c.field and any(mentions(o, token) for o in c.field.options)]
        return texts + lists

    def find(self, target: Target) -> Control | None:
        return find(self.controls, target)

    def step(self, action: Action, control: Control, value: str = "") -> Step:
        target = Target(role=control.role, name=control.name)
        # The bystander's row will have a control of the same name, so the row is part of the address.
        is_ambiguous = control.in_row or len(_alike(self.controls, target)) > 1
        if control.owner and is_ambiguous and not mentions(control.name, control.owner):
            target = target.model_copy(update={"row": control.owner})
        ordinal = _alike(self.controls, target).index(control)
        return Step(action=action, target=target.model_copy(update={"ordinal": ordinal}), value=value)


def find(controls: Sequence[Control], target: Target) -> Control | None:
    if target.role:
        alike = _alike(controls, target)
        return alike[target.ordinal] if target.ordinal < len(alike) else None
    exact = [control for control in controls if control.name.lower() == target.name.lower()]
    named = exact or [control for control in controls if mentions(control.name, target.name)]
    return min(named, key=lambda control: control.overlay is None, default=None)


def _alike(controls: Sequence[Control], target: Target) -> list[Control]:
    candidates = [c for c in controls if c.role == target.role and target.row in ("", c.owner)]
    # Names may hold counts, which change as entries are created.
    return [c for c in candidates if c.name == target.name] or [
        c for c in candidates if _without_digits(c.name) == _without_digits(target.name)
    ]


def _without_digits(name: str) -> str:
    return re.sub("[0-9]", "", name).strip()
