"""Booting a drafted host until it runs, and completing its settings from what the app shows."""

import re
from collections import deque
from contextlib import suppress
from dataclasses import dataclass, field, replace

from pytest_pxbench.browser.tab_factory import TabFactory, asks_for_password, page_failure
from pytest_pxbench.builds.app import AppFailed
from pytest_pxbench.builds.packages import SetupFailed
from pytest_pxbench.errors import NotMeasured
from pytest_pxbench.exploration.site_map import SiteMap, find_screens, without_query
from pytest_pxbench.exploration.walker import Walker
from pytest_pxbench.init.account import AccountFinder
from pytest_pxbench.init.frozen_host import FrozenHost
from pytest_pxbench.init.opening_dialog import way_past
from pytest_pxbench.init.options import InitOptions
from pytest_pxbench.init.proposal import Proposal
from pytest_pxbench.init.repository.variables import made_up, missing_in
from pytest_pxbench.init.stacks.python import django_account
from pytest_pxbench.runs.host_setup import Say
from pytest_pxbench.runs.map_cache import keep_site_map
from pytest_pxbench.scenario.loader import Scenario
from pytest_pxbench.scenario.settings import HostSettings
from pytest_pxbench.text import one_line

_MOST_TRIES = 8


class NoSuchPage(NotMeasured):
    pass


@dataclass
class FirstBoot:
    """It is filled in step by step, so that a failure keeps the earlier steps."""

    scenario: Scenario
    options: InitOptions
    say: Say
    manage: str
    """The command that runs Django's manage.py."""
    proposal: Proposal | None = None
    """None where the user's own file decides."""
    site: SiteMap = field(default_factory=SiteMap)
    _lacking: list[str] = field(default_factory=list)

    def run(self, frozen: FrozenHost) -> TabFactory:
        tab_factory = self._first_that_runs(frozen, self.proposal) if self.proposal else self._start(frozen, ())
        tab_factory = self._with_its_styles(tab_factory)
        if not (self._host.sign_in or self._host.sign_up):
            self._add_account(frozen, tab_factory)
        if not self._host.sign_in:
            self._pass_a_dialog(tab_factory)
        if self._host.sign_in and not self.options.pages and len(self._host.pages) == 1:
            with self._with_settings(tab_factory).fresh() as tab:
                landing = without_query(tab.look().address)
            self._set(pages=tuple(dict.fromkeys([*self._host.pages, landing])))
        tab_factory = self._with_settings(tab_factory)
        self.site = find_screens(tab_factory, follow_links=not self.options.pages)
        if self._host.sign_in and not (self.site.screens or self.options.pages):
            self.site = self._from_the_public_pages(tab_factory)
        named = [self.site.closed[page] for page in self.options.pages or () if page in self.site.closed]
        if named or not self.site.screens:
            raise NoSuchPage(next(iter([*named, *self.site.closed.values()])))
        self._set(pages=tuple(screen.address for screen in self.site.screens))
        tab_factory = replace(self._with_settings(tab_factory), records=False)
        if not self.options.pages:
            keep_site_map(tab_factory, frozen.tree, self.site)
        return tab_factory

    def _with_its_styles(self, tab_factory: TabFactory) -> TabFactory:
        """An app that answers, but not with its own stylesheets, is not the one that its users see."""
        others = self.proposal.recipe.other_starts if self.proposal and not self.options.start else ()
        lacking = self._lacking
        for start in others if lacking else ():
            self.say(f"{lacking[0]}. Trying it with `{start}`")
            host = self._host.model_copy(update={"start": start})
            other = replace(tab_factory, launcher=replace(tab_factory.launcher, settings=host))
            with suppress(AppFailed):
                if not self._open_first_page(other):
                    self._set(start=start)
                    return other
        if lacking:
            self.say(
                f"{lacking[0]}, so its pages may lack their styles. If a command makes that file, add it to build."
            )
        return tab_factory

    def _from_the_public_pages(self, tab_factory: TabFactory) -> SiteMap:
        """For an app whose first page sends a user to another host, such as one of their own."""
        signed_out = self._host.model_copy(update={"sign_in": (), "sign_up": ()})
        public = find_screens(self._with_settings(tab_factory, signed_out), follow_links=False).screens
        links = [link for screen in public for link in screen.links if ":id" not in link]
        self._set(pages=tuple(links) or self._host.pages)
        site = find_screens(self._with_settings(tab_factory))
        home = max(site.screens, key=lambda one: sum(one.page in each.links for each in site.screens), default=None)
        return site.model_copy(update={"screens": tuple(sorted(site.screens, key=lambda each: each is not home))})

    def _first_that_runs(self, frozen: FrozenHost, proposal: Proposal) -> TabFactory:
        """If none does, the settings and the failure are those of the first guess, with the variables it asked for."""
        queue, first = deque([("", proposal.with_versions(frozen.has))]), None
        for _ in range(_MOST_TRIES):
            difference, proposal = queue.popleft()
            if difference:
                self.say(f"Trying it with {difference}")
            self._adopt(proposal)
            try:
                return self._start(frozen, proposal.recipe.optional)
            except (AppFailed, SetupFailed) as failure:
                self.say(f"  {gist(failure)}")
                added = {name: value for name in missing_in(str(failure), proposal.env) if (value := made_up(name))}
                if added:
                    queue.appendleft((f"a made-up {', '.join(added)}", proposal.with_variables(added)))
                    continue
                if not first and isinstance(failure, AppFailed):
                    queue.extend(proposal.alternatives(self._host, self._failed_command(failure)))
                first = first or (proposal, failure)
                if not queue:
                    break
        proposal, cause = first or (proposal, AppFailed("It keeps asking for more variables."))
        self._adopt(proposal)
        raise cause

    def _start(self, frozen: FrozenHost, optional: tuple[str, ...]) -> TabFactory:
        tab_factory = frozen.compile(self.scenario)
        for command in optional:
            self._seed(frozen, tab_factory, command, command.rpartition("&& ")[2])
        self._lacking = self._open_first_page(tab_factory)
        return tab_factory

    def _open_first_page(self, tab_factory: TabFactory) -> list[str]:
        """Raises AppFailed unless it works. Returns the failed requests for the app's own stylesheets."""
        host = self._host.model_copy(update={"sign_in": (), "sign_up": ()})
        with self._with_settings(tab_factory, host).fresh() as tab:
            effect = tab.walk(tab_factory.starts[0])
            loads = [request for request in effect.requests if request.kind == "page"]
            sign = page_failure(tab)
            if not tab.is_at_the_app or (loads and loads[-1].status == 400 and not asks_for_password(tab.look())):
                sign = f"{host.pages[0]} is refused, or leads to another address than {tab.app.origin}."
            if sign:
                raise AppFailed("\n".join([sign, *effect.exceptions[:1], tab.app.log_tail()]))
        return [failure for failure in effect.failures(with_ids=True) if ".css answered" in failure]

    def _seed(self, frozen: FrozenHost, tab_factory: TabFactory, command: str, name: str) -> bool:
        try:
            frozen.seed(self.scenario, tab_factory.launcher, command, f"seed: {name}")
        except NotMeasured as failure:
            self.say(f"Going on without {name}: {last_words(failure)}")
            return False
        self._set(seed=(*self._host.seed, command))
        return True

    def _add_account(self, frozen: FrozenHost, tab_factory: TabFactory) -> None:
        def create(user: str, password: str) -> bool:
            command = django_account(self.manage, user, password)
            return self._seed(frozen, tab_factory, command, "a new account")

        known = self.proposal.accounts if self.proposal else []
        finder = AccountFinder(self._with_settings(tab_factory), self.options, self.say, self._set)
        finder.run(known, create if self.manage else None)

    def _pass_a_dialog(self, tab_factory: TabFactory) -> None:
        with Walker(self._with_settings(tab_factory), lambda _content, _suffix: "") as walker:
            steps = way_past(walker, self._host.pages[0])
        if steps:
            self._set(sign_in=steps)
            self.say(f"A dialog covers it, until these are pressed: {', '.join(str(step.click) for step in steps[1:])}")

    def _failed_command(self, failure: NotMeasured) -> str:
        commands = (*self._host.build, *self._host.seed)
        return next((each for each in commands if str(failure).startswith(f"`{each}`")), self._host.start)

    def _adopt(self, proposal: Proposal) -> None:
        self.proposal, host = proposal, HostSettings.model_validate({"path": self._host.path, **proposal.host()})
        self.scenario = self.scenario.with_host(host)

    def _with_settings(self, tab_factory: TabFactory, host: HostSettings | None = None) -> TabFactory:
        return replace(tab_factory, scenario=self.scenario.with_host(host or self._host))

    @property
    def _host(self) -> HostSettings:
        return self.scenario.settings.host

    def _set(self, **changes: object) -> None:
        self.scenario = self.scenario.with_host(self._host.model_copy(update=changes))


def last_words(failure: NotMeasured) -> str:
    """The line of a command's output that likeliest says what went wrong."""
    first, *lines = str(failure).splitlines()
    errors = [line for line in lines if re.search(r"(Error|Exception)\b.*\w|^\W*(error|ERROR)\b.*[^:]$", line)]
    return one_line((errors or lines or [first])[-1], 160)


def gist(failure: NotMeasured) -> str:
    first = one_line(str(failure).splitlines()[0].rpartition("&& ")[2].strip("`:"), 110).replace("`", "")
    return f"{first}: {last_words(failure)}" if "\n" in str(failure) else first
