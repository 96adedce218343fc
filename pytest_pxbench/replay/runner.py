"""Taking a finding's steps on a running app, and holding it to the finding's assertions."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from playwright.sync_api import Error

from pytest_pxbench.assertions.calls import function_of
from pytest_pxbench.assertions.watch import Watch
from pytest_pxbench.browser.tab_factory import TabFactory
from pytest_pxbench.exploration.walker import Walker
from pytest_pxbench.records.findings import Replay
from pytest_pxbench.records.steps import MEND, WAIT, Step
from pytest_pxbench.records.view import View

_PRESSED = {"button", "link", "clickable"}
_PAUSE_MS = 700


@dataclass(frozen=True)
class Outcome:
    result: Literal["fixed", "still there", "cannot tell"]
    detail: str = ""


def run(replay: Replay, tab_factory: TabFactory, say: Callable[[str], None], at_the_end: Callable[[], None]) -> Outcome:
    with Walker(tab_factory, lambda content, suffix: "") as walker:
        outcome = _take(replay, walker, say)
        at_the_end()
        walker.then(MEND)
        return outcome


def _take(replay: Replay, walker: Walker, say: Callable[[str], None]) -> Outcome:
    visit = walker.visit(())
    watch = Watch(walker.tab.page, answers=False)
    for number, step in enumerate(replay.steps, 1):
        say(f"{number:3}. {step}")
        if number == len(replay.steps):
            watch.before_the_last_step()
        if (visit := walker.then(_as_it_is_now(step, visit.view))).failure:
            return Outcome("cannot tell" if replay.assertions else "still there", visit.failure)
        if watch.page is not walker.tab.page:
            watch = Watch(walker.tab.page, answers=False)
        if walker.tab_factory.watched:
            watch.page.wait_for_timeout(_PAUSE_MS)
    watch.read()
    for step in replay.turns:
        if walker.then(step).failure:
            break
        watch.read()
    if (outcome := _judge(replay, watch)).result == "still there" and _is_under_a_fault(replay, walker):
        walker.then(WAIT, WAIT, WAIT)  # An app may try again before it says anything.
        watch.read()
        return _judge(replay, watch)
    return outcome


def _is_under_a_fault(replay: Replay, walker: Walker) -> bool:
    return walker.tab.has_timers and any(step.action == "fault" for step in replay.steps)


def _judge(replay: Replay, watch: Watch) -> Outcome:
    try:
        for assertion in replay.assertions:
            function_of(assertion)(watch, *assertion.arguments)
    except AssertionError as broken:
        return Outcome("still there", str(broken).partition("\nassert")[0])
    except (LookupError, Error) as lost:
        return Outcome("cannot tell", str(lost).partition("\n")[0])
    return Outcome("fixed")


def _as_it_is_now(step: Step, view: View) -> Step:
    """A fix may change the letter case of a control's name, or make a button a link."""
    if (target := step.target) is None or view.element(target) is not None:
        return step
    roles = _PRESSED if target.role in _PRESSED else {target.role}
    for control in view.controls:
        if control.role in roles and control.name.casefold() == target.name.casefold():
            now = target.model_copy(update={"role": control.role, "name": control.name})
            return step.model_copy(update={"target": now})
    return step
