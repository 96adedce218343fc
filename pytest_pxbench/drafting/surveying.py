"""Booting a scenario's host, and completing its settings from what the app shows."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace

from pytest_pxbench.browser.stage import SignInFailed, Stage
from pytest_pxbench.drafting.booting import Bench
from pytest_pxbench.drafting.python_apps import django_account
from pytest_pxbench.drafting.signing_in import SignInForm, find_sign_in
from pytest_pxbench.drafting.visiting import SeenPage, Visitor, without_query
from pytest_pxbench.drafting.wishes import Wishes, ask
from pytest_pxbench.errors import Refusal
from pytest_pxbench.scenario.loading import Scenario

Say = Callable[[str], None]


class NeedsAccount(Refusal):
    pass


@dataclass
class Survey:
    """Filled in step by step, so that a failure leaves all that was learnt before it."""

    scenario: Scenario
    manage: str
    pages: list[SeenPage] = field(default_factory=list)
    withheld: set[str] = field(default_factory=set)

    def take(self, bench: Bench, wishes: Wishes, say: Say) -> Stage:
        stage = bench.stage(self.scenario)
        if not self.scenario.settings.host.sign_in:
            self._add_sign_in(stage, wishes, say)
        if self.scenario.settings.host.build != stage.launcher.settings.build:
            stage = bench.stage(self.scenario)
        starts = list(wishes.pages or self.scenario.settings.host.pages)
        with replace(stage, scenario=self.scenario).fresh() as tab:
            if self.scenario.settings.host.sign_in and starts == ["/"] and not wishes.pages:
                starts = self._after_sign_in(Visitor(tab, self.withheld))
            self.pages = Visitor(tab, self.withheld).tour(starts, follow_links=not wishes.pages)
        self._set(pages=tuple(page.address for page in self.pages))
        return replace(stage, scenario=self.scenario)

    def _after_sign_in(self, visitor: Visitor) -> list[str]:
        landing = without_query(visitor.tab.look().address)
        return list(dict.fromkeys(["/", landing])) if visitor.opens("/") else [landing]

    def _add_sign_in(self, stage: Stage, wishes: Wishes, say: Say) -> None:
        first_page = (wishes.pages or self.scenario.settings.host.pages)[0]
        with stage.fresh() as tab:
            form = find_sign_in(Visitor(tab, self.withheld), first_page, wishes.sign_in_page)
        if form is None:
            if wishes.user or wishes.password or wishes.sign_in_page:
                raise NeedsAccount(
                    f"Neither {wishes.sign_in_page or first_page} nor a sign-in link on it shows a password field. "
                    "Name the page with --sign-in-page /PATH, or leave the sign-in flags out."
                )
            return
        if account := _account(form, wishes, say, is_created=bool(self.manage)):
            try:
                self._set(sign_in=form.steps(*account))
            except SignInFailed as failure:
                raise SignInFailed(f"{failure} Give it a label in the app.") from None
            if self.manage:
                command = django_account(self.manage, *account, admin=form.address.startswith("/admin/"))
                self._set(build=(*self.scenario.settings.host.build, command))

    def _set(self, **changes: object) -> None:
        settings = self.scenario.settings
        changed = settings.model_copy(update={"host": settings.host.model_copy(update=changes)})
        self.scenario = replace(self.scenario, settings=changed)


def _account(form: SignInForm, wishes: Wishes, say: Say, *, is_created: bool) -> tuple[str, str] | None:
    which = "any will do, since the build creates it" if is_created else "one that the app's seed data has"
    say(f"{form.address} is a sign-in page. It takes a test account: {which}.")
    user = (wishes.user or ask(f"{form.user.name.rstrip(':') or 'User'}:")) if form.user else ""
    if (user or not form.user) and (password := wishes.password or ask("Password:", secret=True)):
        return user, password
    flags = "--user NAME --password PASSWORD" if form.user else "--password PASSWORD"
    if form.required or wishes.user or wishes.password:
        raise NeedsAccount(f"Signing in at {form.address} needs an account. Run init again with {flags}.")
    say(f"Going on signed out. For the pages behind it, run init again with {flags}.")
    return None
