"""Getting into an app: with the user's account, one that the repository names, or a new one."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from pytest_pxbench.activity import activity
from pytest_pxbench.browser.tab_factory import SignInFailed, TabFactory, asks_for_password
from pytest_pxbench.builds.app import AppFailed
from pytest_pxbench.errors import Refusal
from pytest_pxbench.exploration.walker import Walker
from pytest_pxbench.init.options import InitOptions, ask
from pytest_pxbench.init.repository.variables import PASSWORD
from pytest_pxbench.init.sign_in import Account, Door, Written, find_doors
from pytest_pxbench.records.steps import Step, goto
from pytest_pxbench.runs.host_setup import Say
from pytest_pxbench.scenario.settings import recorded

_MADE_UP = Account("tester", PASSWORD, is_made_up=True)


class NeedsAccount(Refusal):
    pass


Create = Callable[[str, str], bool]
"""Puts an account with that name and password into the app's data, and returns whether that worked."""


@dataclass(frozen=True)
class AccountFinder:
    tab_factory: TabFactory
    options: InitOptions
    say: Say
    keep: Callable[..., None]
    """Takes the settings that were found."""

    def run(self, known: Sequence[tuple[str, str]], create: Create | None) -> None:
        options, first_page = self.options, self.options.sign_in_page or self._first_page
        with activity("looking for a way to sign in"), self._walker() as walker:
            walker.visit(())
            doors = find_doors(walker, first_page, is_named=bool(options.sign_in_page))
        if not doors:
            if options.user or options.password or options.sign_in_page:
                raise NeedsAccount(
                    f"Neither {first_page} nor a sign-in link on it shows a password field. "
                    "Name the page with --sign-in-page /PATH, or leave the sign-in flags out."
                )
            return
        way_in = next((door for door in doors if not door.signs_up), None)
        given = self._given(way_in or doors[0], insist=False) if options.user or options.password else None
        with activity("signing in"):
            if way_in and self._sign_in(way_in, [given] if given else [Account(*each) for each in known], create):
                return
            ways_up = [door for door in doors if door.signs_up or door.offers_both]
            if any(self._sign_up(door, way_in, given or _MADE_UP) for door in ways_up):
                return
        door = way_in or doors[0]
        if account := given or self._given(door, insist=any(each.required for each in doors)):
            self.keep(sign_in=door.signing_in(account))  # If it is wrong, the next step says so, and it can be edited.
        else:
            self.say(f"Going on signed out. For the pages behind {door.address}, run init again with {_flags(door)}.")

    def _given(self, door: Door, *, insist: bool) -> Account | None:
        options = self.options
        if not (options.password and (options.user or not door.user)):
            self.say(f"{door.address} is a sign-in page. It takes a test account: one that the app's seed data has.")
        user = (options.user or ask(f"{door.user.name.rstrip(':') or 'User'}:")) if door.user else ""
        if (user or not door.user) and (password := options.password or ask("Password:", secret=True)):
            return Account(user, password)
        if insist or options.user or options.password:
            raise NeedsAccount(f"Signing in at {door.address} needs an account. Run init again with {_flags(door)}.")
        return None

    def _sign_in(self, door: Door, accounts: Sequence[Account], create: Create | None) -> bool:
        working = next((account for account in accounts if self._works(sign_in=door.signing_in(account))), None)
        if not working and create and door.user:
            new = accounts[0] if self.options.password else _MADE_UP
            is_made = create(new.name_for(door.user), new.password)
            working = new if is_made and self._works(sign_in=door.signing_in(new)) else None
        if working:
            self.keep(sign_in=door.signing_in(working))
            self.say(f"Signed in at {door.address}" + (f" as {working.name_for(door.user)}" if door.user else ""))
        return bool(working)

    def _sign_up(self, door: Door, way_in: Door | None, account: Account) -> bool:
        """An app that has no account yet may show its sign-in form only once it has one."""
        steps = door.signing_up(account)
        with self._walker() as walker:
            if walker.visit(recorded(steps)).failure:
                return False
            view = walker.then(goto(self._first_page)).view
            walker.then(Step(action="other_browser"))
            doors = find_doors(walker, self.options.sign_in_page or self._first_page)
        if not (way_in := next((each for each in doors if not each.signs_up), way_in)):
            return False
        sign_in = way_in.signing_in(account)
        for sign_up in ([] if asks_for_password(view) else [steps]) + [steps + sign_in]:
            if self._works(sign_up=sign_up, sign_in=sign_in):
                self.keep(sign_up=sign_up, sign_in=sign_in)
                self.say(f"Signed up at {door.address} as {account.name_for(way_in.user) if way_in.user else 'a user'}")
                return True
        return False

    def _works(self, **steps: Written) -> bool:
        """With steps that sign up, a second browser must be able to sign in too, and be shown the same."""
        scenario = self.tab_factory.scenario
        trying = replace(self.tab_factory, scenario=scenario.with_host(scenario.settings.host.model_copy(update=steps)))
        try:
            with trying.fresh() as tab:
                tabs = [tab, trying.tab(tab.app)] if "sign_up" in steps else [tab]
                for each in tabs:
                    each.do(goto(self._first_page))
                shown = [(each.look().page, {c.literal for c in each.look().controls if c.leads_to}) for each in tabs]
                for other in tabs[1:]:
                    other.close()
                return shown[0] == shown[-1]
        except (SignInFailed, AppFailed):
            return False

    def _walker(self) -> Walker:
        return Walker(self.tab_factory, lambda _content, _suffix: "")

    @property
    def _first_page(self) -> str:
        return self.tab_factory.scenario.settings.host.pages[0]


def _flags(door: Door) -> str:
    return "--user NAME --password PASSWORD" if door.user else "--password PASSWORD"
