"""Finding an app's sign-in page, and writing steps from its labels."""

import re
from dataclasses import dataclass

from pytest_pxbench.browser.tab import Tab
from pytest_pxbench.browser.tab_factory import SignInFailed
from pytest_pxbench.init.crawler import Crawler, without_query
from pytest_pxbench.records.steps import goto
from pytest_pxbench.records.view import Control, View
from pytest_pxbench.scenario.settings import WrittenStep

_SIGN_IN = re.compile(r"\b(sign|log)[ _-]?(in|on)\b", re.IGNORECASE)


@dataclass(frozen=True)
class SignInForm:
    opening: tuple[WrittenStep, ...]
    address: str
    required: bool
    """Whether the app's first page is behind it."""
    user: Control | None
    password: Control
    button: Control | None

    def steps(self, user: str, password: str) -> tuple[WrittenStep, ...]:
        typed = [(self.user, user), (self.password, password)]
        if any(control and not control.name for control, _ in typed):
            raise SignInFailed(f"A field of {self.address} has no label or placeholder, so no step can name it.")
        fills = (WrittenStep(fill=control.name, value=value) for control, value in typed if control)
        # Enter submits a real form. Other containers may react only to their button.
        scripted = self.button and self.button.name and not self.button.submits
        send = WrittenStep(click=self.button.name) if self.button and scripted else WrittenStep(press="Enter")
        return (*self.opening, *fills, send)


def find_sign_in(crawler: Crawler, first_page: str, named_page: str | None) -> SignInForm | None:
    tab = crawler.tab
    view = crawler.require(named_page or first_page)
    if form := _form(view, (WrittenStep(goto=named_page or without_query(view.address)),), required=True):
        return form
    for control in view.controls:
        if control.name and not (control.field or control.leaves_app) and _leads_to_sign_in(control):
            with crawler.passing_over(control):
                if form := _form_opened_by(tab, view, control):
                    return form
    return None


def _leads_to_sign_in(control: Control) -> bool:
    return bool(_SIGN_IN.search(f"{control.name} {control.leads_to}"))


def _form_opened_by(tab: Tab, view: View, control: Control) -> SignInForm | None:
    tab.walk([goto(view.address), view.step("click", control)])
    opening: tuple[WrittenStep, ...] = (WrittenStep(goto=without_query(tab.look().address)),)
    if tab.look().address == view.address:
        opening = (WrittenStep(goto=view.address), WrittenStep(click=control.name))
    return _form(tab.look(), opening, required=False)


def _form(view: View, opening: tuple[WrittenStep, ...], *, required: bool) -> SignInForm | None:
    for password in view.controls:
        if not (password.field and password.field.type == "password"):
            continue
        group = [control for control in view.controls if control.group == password.group]
        if sum(bool(c.field and c.field.type == "password") for c in group) > 1:
            continue  # Several password fields mean a form for signing up or for changing a password.
        earlier = view.controls[: view.controls.index(password)]
        users = [c for c in earlier if c.field and c.field.type in ("text", "email", "tel")]
        in_form = any(control.submits for control in group)
        users = [control for control in users if control in group or not in_form]
        buttons = [control for control in (group if in_form else view.controls) if control.role == "button"]
        buttons = [c for c in buttons if c.submits or _SIGN_IN.search(c.name)] or [c for c in buttons if c in group]
        user, button = users[-1] if users else None, buttons[-1] if buttons else None
        return SignInForm(opening, without_query(view.address), required, user, password, button)
    return None
