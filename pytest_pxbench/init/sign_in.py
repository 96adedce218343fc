"""Finding an app's forms for signing in and up, and writing steps from their labels."""

import re
from dataclasses import dataclass

from pytest_pxbench.exploration.forms import Form, forms_in, takes
from pytest_pxbench.exploration.site_map import without_query
from pytest_pxbench.exploration.walker import Walker
from pytest_pxbench.exploration.words import COMMITS, SIGNS_IN, SIGNS_UP
from pytest_pxbench.records.steps import Steps, goto
from pytest_pxbench.records.view import Control, View
from pytest_pxbench.scenario.settings import WrittenStep

_OPTIONAL = re.compile(r"optional|invit|referr|coupon", re.IGNORECASE)
_CREATES = re.compile(r"\b(create|set ?up)\b", re.IGNORECASE)
_MOST_LINKS = 4
Written = tuple[WrittenStep, ...]


@dataclass(frozen=True)
class Account:
    user: str
    password: str
    is_made_up: bool = False

    @property
    def email(self) -> str:
        return self.user if "@" in self.user else f"{self.user}@example.com"

    def name_for(self, control: Control, *, signing_up: bool = False) -> str:
        wants_email = takes(control) == "email" and not re.search("user", control.name, re.IGNORECASE)
        return self.email if wants_email and (self.is_made_up or signing_up) else self.user


@dataclass(frozen=True)
class Door:
    """A form that asks for a password."""

    opening: Written
    form: Form
    required: bool
    """Whether the app's first page is behind it."""

    @property
    def address(self) -> str:
        return without_query(self.form.view.address)

    @property
    def passwords(self) -> list[Control]:
        return [control for control in self.form.fields if control.field and control.field.type == "password"]

    @property
    def user(self) -> Control | None:
        earlier = self.form.fields[: self.form.fields.index(self.passwords[0])]
        return next((c for c in reversed(earlier) if c.field and c.field.type in ("text", "email", "tel")), None)

    @property
    def signs_up(self) -> bool:
        buttons = " ".join(button.name for button in self.form.buttons if button.submits)
        says_so = (SIGNS_UP.search(f"{buttons} {self.address}") or _CREATES.search(buttons)) and not SIGNS_IN.search(
            buttons
        )
        return len(self.passwords) > 1 or bool(says_so)

    def signing_in(self, account: Account) -> Written:
        user = [_fill(self.user, account.name_for(self.user))] if self.user else []
        return (*self.opening, *user, _fill(self.passwords[0], account.password), self._send(SIGNS_IN))

    def signing_up(self, account: Account) -> Written:
        given = {control.name: account.password for control in self.passwords}
        for control in (c for c in self.form.fields if c.field and c.field.type in ("text", "email")):
            if takes(control) in ("text", "email") and not (
                _OPTIONAL.search(control.name) and takes(control) == "text"
            ):
                given[control.name] = account.name_for(control, signing_up=True)
        steps = [_fill(c, given[c.name]) for c in self.form.fields if c.name in given and c.role != "checkbox"]
        steps += [
            WrittenStep(click=c.name) for c in self.form.fields if c.role == "checkbox" and c.name and not c.chosen
        ]
        return (*self.opening, *steps, self._send(SIGNS_UP))

    @property
    def offers_both(self) -> bool:
        return not self.signs_up and any(SIGNS_UP.search(b.name) and b.role == "button" for b in self.form.buttons)

    def _send(self, words: re.Pattern[str]) -> WrittenStep:
        buttons = [each for each in self.form.buttons if each.role == "button" and each.name]
        named = [each for each in buttons if words.search(each.name)] or [b for b in buttons if COMMITS.search(b.name)]
        submits = [each for each in self.form.buttons if each.submits]
        # Enter sends a real form by its first button. Other containers may react only to a click.
        if (submits and (not named or submits[0] in named or not named[0].submits)) or not buttons:
            return WrittenStep(press="Enter")
        return WrittenStep(click=(named or buttons[-1:])[0].name)


def _fill(control: Control, value: str) -> WrittenStep:
    assert control.field
    return WrittenStep(fill=control.name or control.field.type, value=value)


def find_doors(walker: Walker, first_page: str, *, is_named: bool = False) -> list[Door]:
    """The first page's own form, and those that its links and their links open."""
    view = walker.then(goto(first_page)).view
    doors = _doors(view, (WrittenStep(goto=first_page if is_named else without_query(view.address)),), required=True)
    queue: list[tuple[Steps, View]] = [((goto(first_page),), view)]
    tried: set[str] = set()
    for path, view in queue:
        for control in view.controls:
            words = f"{control.name} {control.leads_to}"
            leads_on = control.name and not (control.field or control.leaves_app or control.submits)
            key, is_likely = control.leads_to or control.name, SIGNS_IN.search(words) or SIGNS_UP.search(words)
            if leads_on and is_likely and key not in tried and len(tried) < _MOST_LINKS:
                tried.add(key)
                visit = walker.then(*(way := (*path, view.step("click", control))))
                opening: Written = (WrittenStep(goto=without_query(visit.view.address)),)
                if visit.view.address == view.address:
                    opening += (WrittenStep(click=control.name),)
                doors += [] if visit.failure else _doors(visit.view, opening, required=False)
                queue += [] if visit.failure else [(way, visit.view)]
    return doors


def _doors(view: View, opening: Written, *, required: bool) -> list[Door]:
    forms = [form for form in forms_in(view) if any(c.field and c.field.type == "password" for c in form.fields)]
    if forms and not any(button.submits for button in forms[0].buttons):
        # With no <form>, fields and buttons may lie in containers of their own.
        near = [control for control in view.controls if control.overlay == forms[0].fields[0].overlay]
        forms = [Form(view, tuple(c for c in near if c.field), tuple(c for c in near if not c.field))]
    return [Door(opening, form, required) for form in forms]
