"""What is created shows to those whose it is: under its own row, and to its own account."""

from collections.abc import Iterator

from pytest_pxbench.exploration.gestures import opener_of
from pytest_pxbench.exploration.screens.creating import creator
from pytest_pxbench.exploration.screens.paging import whole_list_now
from pytest_pxbench.exploration.screens.screen import Screen, click
from pytest_pxbench.flows.law import INTENT, law
from pytest_pxbench.records.steps import WAIT, Step, retyped
from pytest_pxbench.records.trace import Episode, Visit
from pytest_pxbench.records.view import BYSTANDER, TARGET


@law(INTENT, "blocker")
def it_shows_under_its_own_row_alone(name: str, own: Visit, other: Visit) -> str | None:
    """What is added to one row, such as a comment, does not show as another row's."""
    here, there = (
        {t.component for t in each.view.texts if t.is_ours and (t.overlay is not None or not each.table.rows)}
        for each in (own, other)
    )
    return f"It was added to another row, and shows under “{name}” too." if here and here <= there else None


def open_another_row(screen: Screen) -> Iterator[Episode]:
    first, found = screen.first, screen.setting.found
    openers = {opener.name: opener for row in first.table.rows if (opener := opener_of(first.view, row))}
    at = next((n for n, step in enumerate(found.home) if step.target and step.target.name in openers), None)
    if at is None or len(openers) < 2 or not screen.claim(open_another_row):
        return
    screen.fresh()
    sent = screen.then(*found.flows["create"].steps)
    # Only an address with an id shows that it was saved under that row, and is no tag that all rows share.
    if any(request.masked_path != request.path.partition("?")[0] for request in sent.effect.writes):
        screen.then(WAIT)
        own, parent = screen.then(*found.home), found.home[at].target
        other = next(opener for name, opener in reversed(openers.items()) if parent and name != parent.name)
        shown = screen.reopen(click(first, other), *found.home[at + 1 :])
        yield it_shows_under_its_own_row_alone.on(other.name, own, shown)


@law(INTENT, "blocker")
def it_is_as_private_as_the_hosts(*visits: Visit) -> str | None:
    """Where another account sees nothing that the host's forms create, it does not see what this one creates."""

    def shows(visit: Visit, token: str) -> bool:
        return bool(visit.view.showing(token) or visit.table.holding(token))

    *hosts, shown = visits
    is_private = not any(shows(visit, BYSTANDER) for visit in hosts)
    return f"The second account sees “{TARGET}”." if is_private and shows(shown, TARGET) else None


def look_as_another_user(screen: Screen) -> Iterator[Episode]:
    setting = screen.setting
    if setting.build.scenario.settings.host.second_sign_in and setting.host_map.flows and (making := creator(screen)):
        screen.then(making.fill(None)[-1].commit, WAIT)
        made = [
            flow
            for flow in setting.host_map.flows
            if BYSTANDER in screen.then(*retyped(flow.steps, TARGET, BYSTANDER), WAIT, *flow.home).view.tokens
        ]
        screen.then(Step(action="other_account"))
        if hosts := [screen.then(*flow.home) for flow in made]:
            yield it_is_as_private_as_the_hosts.on(*hosts, whole_list_now(screen))
