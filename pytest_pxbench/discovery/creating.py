"""Trying to create something with a form, and telling by the effect whether it worked."""

from collections.abc import Iterable
from itertools import product

from pytest_pxbench.browser.tab import Effect, StepFailed
from pytest_pxbench.browser.view import TARGET, Control, mentions
from pytest_pxbench.discovery.forms import DATES, Form, forms_in, refusing, takes
from pytest_pxbench.discovery.walker import Walker, failures
from pytest_pxbench.records.feature import Flow
from pytest_pxbench.records.steps import Steps

MAX_PAGES_OF_A_FORM = 4
SENT_AWAY = "the form was accepted, but what it sent shows nowhere to this user"


def retyped(steps: Steps, text: str) -> Steps:
    """The same steps, typing `text` where they typed the target's name."""
    return tuple(
        step.model_copy(update={"value": step.value.replace(TARGET, text)}) if step.action != "goto" else step
        for step in steps
    )


def prefixes(path: Steps) -> list[Steps]:
    return [path[:length] for length in range(1, len(path) + 1)]


def first_showing(walker: Walker, token: str, places: Iterable[Steps]) -> Steps | None:
    """The first place that shows the token, on the data as it now is."""
    here: Steps = ()
    for place in dict.fromkeys(places):
        try:
            walker.walk(place[len(here) :] if here and place[: len(here)] == here else place)
        except StepFailed:
            here = ()
            continue
        here = place
        if walker.tab.look().showing(token):
            return place
    return None


def create(walker: Walker, opening: Steps, form: Form, places: list[Steps]) -> tuple[Flow, Steps]:
    """The flow, and the path to where the created thing shows after a reload, if it does."""
    dates = DATES if any(takes(field).startswith(("date", "month")) for field in form.fields) else DATES[:1]
    outcomes = []
    for main, date in product(form.text_fields[:2], dates):
        walker.at(opening)
        flow, effect = _send(walker, opening, form, main, date)
        flow, home = judge_creation(walker, flow, effect, places)
        if flow.status == "works":
            return flow, home
        outcomes.append(flow)
        walker.lose_place()
    return outcomes[0], ()


def _send(walker: Walker, opening: Steps, form: Form, main: Control, date: str) -> tuple[Flow, Effect]:
    given = walker.tab_factory.scenario.settings.discovery.values
    filling, effect = form.filling(main, TARGET, given, date), Effect()
    pending = filling
    for _ in range(MAX_PAGES_OF_A_FORM):
        effect += walker.walk(pending)
        commit = form.commit()
        effect += walker.attempt(commit)
        seen = {field.literal for field in form.view.controls}
        later = [f for f in forms_in(walker.tab.look()) if f.submit and f.submit.literal not in seen and f.submit.new]
        if effect.changed_data or not later:
            break
        form = later[0]
        pending = form.filling(None, "", given, date)
        filling += (commit, *pending)
    flow = Flow(status="broken", opening=opening, filling=filling, commit=(commit,))
    refused = refusing([f for f in forms_in(walker.tab.look()) if f.holding(TARGET)])
    guessed = any(takes(field) not in ("text", "checkbox", "radio", "select") for field in form.fields)
    crashed = effect.exceptions or any(r.status in (404, 405) or (r.status or 0) >= 500 for r in effect.writes)
    still_open = any(f.holding(TARGET) for f in forms_in(walker.tab.look()))
    accepted = effect.stored or any(not r.failed and r.kind == "data" for r in effect.writes)
    if still_open and not crashed and not accepted and (refused or guessed):
        which = ", ".join(map(str, refused)) or "the form"
        flow = flow.model_copy(update={"status": "unreached", "detail": f"{which} refused our plausible values"})
    return flow, effect


def judge_creation(walker: Walker, flow: Flow, effect: Effect, places: list[Steps]) -> tuple[Flow, Steps]:
    effect += walker.wait()
    view = walker.tab.look()
    if mentions(view.address.partition("?")[2], TARGET) and not effect.changed_data:
        return Flow(status="absent", detail="the only new form is a search"), ()
    still_open = any(form.holding(TARGET) for form in forms_in(view))
    shown_at_once = bool(view.showing(TARGET)) and not still_open
    may_be_stored = effect.stored or any(not request.failed for request in effect.writes)
    home = first_showing(walker, TARGET, [*prefixes(flow.opening), *places]) if may_be_stored else None
    noted = {"failed_requests": tuple(failures(effect)), "exceptions": tuple(effect.exceptions)}
    if home or shown_at_once:
        detail = "" if shown_at_once else "it did not show where the form left off"
        return flow.model_copy(update={"status": "works", "detail": detail, **noted}), home or ()
    if flow.status == "unreached":
        return flow, ()
    if may_be_stored and not {"rename", "delete", "switch"} & set(walker.tab_factory.scenario.settings.flows):
        # A message or a report is rightly out of its sender's sight.
        return flow.model_copy(update={"status": "unreached", "detail": SENT_AWAY, **noted}), ()
    cause = [
        *failures(effect),
        *effect.exceptions,
        "what was saved shows nowhere" if may_be_stored else "nothing was saved",
    ]
    return flow.model_copy(update={"detail": cause[0], **noted}), ()
