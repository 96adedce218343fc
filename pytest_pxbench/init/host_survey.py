"""Booting a scenario's host, and completing its settings from what the app shows."""

from dataclasses import dataclass, field, replace

from pytest_pxbench.browser.tab_factory import SignInFailed, TabFactory
from pytest_pxbench.errors import Refusal
from pytest_pxbench.init.crawler import Crawler, SeenPage, without_query
from pytest_pxbench.init.frozen_host import FrozenHost
from pytest_pxbench.init.options import InitOptions, ask
from pytest_pxbench.init.sign_in import SignInForm, find_sign_in
from pytest_pxbench.init.stacks.python import django_account
from pytest_pxbench.runs.host_setup import Say
from pytest_pxbench.scenario.loader import Scenario


class NeedsAccount(Refusal):
    pass


@dataclass
class Survey:
    """What booting the host showed. It is filled in step by step, so that a failure keeps the earlier steps."""

    scenario: Scenario
    manage: str
    pages: list[SeenPage] = field(default_factory=list)
    withheld: set[str] = field(default_factory=set)

    def take(self, frozen_host: FrozenHost, options: InitOptions, say: Say) -> TabFactory:
        tab_factory = frozen_host.tab_factory(self.scenario)
        if not self.scenario.settings.host.sign_in:
            self._add_sign_in(tab_factory, options, say)
        if self.scenario.settings.host.build != tab_factory.launcher.settings.build:
            tab_factory = frozen_host.tab_factory(self.scenario)
        starts = list(options.pages or self.scenario.settings.host.pages)
        with replace(tab_factory, scenario=self.scenario).fresh() as tab:
            if self.scenario.settings.host.sign_in and starts == ["/"] and not options.pages:
                starts = self._after_sign_in(Crawler(tab, self.withheld, say))
            self.pages = Crawler(tab, self.withheld, say).tour(starts, follow_links=not options.pages)
        self._set(pages=tuple(page.address for page in self.pages))
        return replace(tab_factory, scenario=self.scenario)

    def _after_sign_in(self, crawler: Crawler) -> list[str]:
        landing = without_query(crawler.tab.look().address)
        return list(dict.fromkeys(["/", landing])) if crawler.opens("/") else [landing]

    def _add_sign_in(self, tab_factory: TabFactory, options: InitOptions, say: Say) -> None:
        first_page = (options.pages or self.scenario.settings.host.pages)[0]
        with tab_factory.fresh() as tab:
            form = find_sign_in(Crawler(tab, self.withheld, say), first_page, options.sign_in_page)
        if form is None:
            if options.user or options.password or options.sign_in_page:
                raise NeedsAccount(
                    f"Neither {options.sign_in_page or first_page} nor a sign-in link on it shows a password field. "
                    "Name the page with --sign-in-page /PATH, or leave the sign-in flags out."
                )
            return
        if account := _account(form, options, say, is_created=bool(self.manage)):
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


def _account(form: SignInForm, options: InitOptions, say: Say, *, is_created: bool) -> tuple[str, str] | None:
    which = "any will do, since the build creates it" if is_created else "one that the app's seed data has"
    say(f"{form.address} is a sign-in page. It takes a test account: {which}.")
    user = (options.user or ask(f"{form.user.name.rstrip(':') or 'User'}:")) if form.user else ""
    if (user or not form.user) and (password := options.password or ask("Password:", secret=True)):
        return user, password
    flags = "--user NAME --password PASSWORD" if form.user else "--password PASSWORD"
    if form.required or options.user or options.password:
        raise NeedsAccount(f"Signing in at {form.address} needs an account. Run init again with {flags}.")
    say(f"Going on signed out. For the pages behind it, run init again with {flags}.")
    return None
