"""Are the ways out, the safety nets and the unhappy states there?"""

import unicodedata

from pytest_pxbench.assertions import content
from pytest_pxbench.assertions.calls import that
from pytest_pxbench.errors import Unreached
from pytest_pxbench.exploration.experiments.loading import LOADING, said_of_the_failure, said_only_in
from pytest_pxbench.exploration.experiments.saving import SAVING, replaced_the_page
from pytest_pxbench.exploration.experiments.undoing import UNDOING
from pytest_pxbench.exploration.forms import IN_THE_PAGE, PROMPT
from pytest_pxbench.exploration.trials import took
from pytest_pxbench.exploration.words import PUTS_AWAY, UNDOES
from pytest_pxbench.flows.kind import trial_of
from pytest_pxbench.flows.verdict import working_flow
from pytest_pxbench.probes._intent import NOTHING_LASTS, creation, searched_creation, stand_in_for, visit_to
from pytest_pxbench.probes.context import (
    Measurement,
    ProbeContext,
    by_count,
    fails,
    holds,
    nothing_to_test,
    probe,
    reached,
)
from pytest_pxbench.records.steps import MEND, Step, begins_with, fault, press
from pytest_pxbench.records.view import TARGET, without_digits

_A_SENTENCE = 4
"""Words."""
_NOT_SAVED = (that(content.lacks, TARGET),)
NO_REQUEST = "Saving sends no request, so none can fail."


@probe()
def ways_out(context: ProbeContext) -> Measurement:
    """An editor that opens can be cancelled, and one that floats closes on Escape. Neither saves."""
    create, cancel = searched_creation(context), context.found.flows["cancel"]
    if PROMPT in create.containers:
        return holds("The browser's own prompt can be cancelled.")
    exits = [trial for trial in context.trace.trials if trial.leaving and trial.opening == create.opening]
    floats = not IN_THE_PAGE & set(create.containers)
    if not floats and not cancel.commit:
        return nothing_to_test("The editor is part of its page, and covers nothing.")
    if not exits:
        raise Unreached(f"Scripts tried no way out of the editor: {create.detail}")
    editor, findings = exits[0].before, []
    reached(editor)
    for escape in (trial for trial in exits if trial.commit == press("Escape")):
        field = escape.result.view.holding(TARGET)
        if took(escape):
            findings.append(context.finding(escape.result, "Escape saves what was typed", fixed_if=_NOT_SAVED))
        elif field and not escape.changed:
            findings.append(
                context.finding(
                    escape.result, "Escape does not close its editor", field.id, fixed_if=[that(content.reacts)]
                )
            )
    if cancel.status == "broken":
        findings.append(context.finding(visit_to(context, cancel), f"Cancelling fails: {cancel.detail}."))
    elif cancel.status != "works" and "popover" not in create.containers:
        reached(*(trial.result for trial in exits))
        findings.append(context.finding(editor, "The editor has no control that leaves it without saving."))
    return by_count(findings, "The editor can be left without saving.", [context.screenshot(editor)])


@probe(UNDOING)
def guarded_loss(context: ProbeContext) -> Measurement:
    """Deleting asks first, or can be undone."""
    if stand_in_for(context, "delete"):
        return nothing_to_test("Deleting was tried on the app's own rows, by the laws of its kind.")
    delete = working_flow(context.found, "delete")
    trial = trial_of(context.trace, delete)
    assert trial
    if delete.confirmed:
        return holds("Deleting is confirmed in a step of its own.", context.screenshot(trial.before))
    trails = context.trails(UNDOING)
    (before,) = trails["before"]
    reached(before)
    if declined := trails.get("declined"):
        reached(declined[0])
        if declined[-1].view.showing(TARGET):
            return holds(f"The browser asks first: “{declined[0].effect.asked('confirm')}”", context.screenshot(before))
    for deleted, pressed, listed in (trail for name, trail in trails.items() if name.startswith("offer")):
        reached(deleted)
        if listed.view.showing(TARGET) and (undo := pressed.steps[-1].target):
            return holds(f"{undo} brings the entry back.", context.screenshot(deleted, deleted.view.element(undo)))
    reached(*(trail[1] for name, trail in trails.items() if name.startswith("offer")))
    if (control := trial.commit.target) and PUTS_AWAY.search(control.name):
        return nothing_to_test(f"{control} puts the entry away, and scripts found nothing that deletes it.")
    element = before.view.element(control) if control else None
    problem = "deletes at once, with no confirmation or undo"
    guarded = that(content.asks_or_offers_undo, TARGET, UNDOES.pattern)
    return fails(context.finding(before, problem, element, context.from_scratch(trial.result), fixed_if=[guarded]))


@probe(LOADING, severity="minor")
def empty_state(context: ProbeContext) -> Measurement:
    """A list that is shown while it is empty says so."""
    trial, (empty,) = creation(context), context.trails(LOADING)["empty"]
    if trial.overwrites:
        return nothing_to_test("The form changes something that is there already.")
    if empty.failure:
        return nothing_to_test(f"The list does not show until it has something in it. {empty.failure}")
    full = (trial.afterwards if trial.home and trial.afterwards else trial.result).view
    in_content = {control.place == "content" for control in full.controls if control.owner == TARGET}
    if context.coverage.whole_app and in_content == {False}:
        return nothing_to_test("What is created shows only in the navigation.")
    ours = [text for text in empty.view.texts if text.new and not text.live]
    rows = {text.component for text in full.texts if TARGET in text.text}
    later = {without_digits(text.text) for text in full.texts}
    if any(text.component in rows and (text.in_row or text.kind != "heading") and text.text in later for text in ours):
        return nothing_to_test("The list comes with entries, so it is not met empty.")
    for text in ours:
        if (text.kind == "text" and _is_a_sentence(text.text)) or without_digits(text.text) not in later:
            return holds(f"With nothing in it, the list reads “{text.text}”.", context.screenshot(empty))
    if any(text.component in rows and (text.in_row or text.kind != "heading") for text in ours):
        return nothing_to_test("The list comes with entries, so it is not met empty.")
    if title := next((text for text in ours if text.kind != "control"), None):
        says_so = that(content.says_more_under, title.text, *(text.text for text in empty.view.texts))
        return fails(
            context.finding(empty, "heads an empty list, with nothing to say so", title.id, fixed_if=[says_so])
        )
    return nothing_to_test("No empty list is shown: only the way to create.")


def _is_a_sentence(text: str) -> bool:
    """Chinese and Japanese put no spaces between words, which have about three letters."""
    wide = sum(unicodedata.east_asian_width(letter) == "W" for letter in text)
    return max(len(text.split()), wide // 3) >= _A_SENTENCE


@probe(SAVING)
def failed_save(context: ProbeContext) -> Measurement:
    """When the server fails a save, the user is told and what they typed is kept."""
    trial, trails = creation(context), context.trails(SAVING)
    filled, *failed = trails["status"]
    reached(filled, failed[0])
    if not failed[0].effect.met_a_fault:
        return nothing_to_test(NO_REQUEST)
    is_plain = replaced_the_page(failed[0].effect)
    if is_plain and "data" not in context.host_map.writes:
        return nothing_to_test("The form is a plain post, so the server's own error page answers, as in the host.")
    on_the_way = [move.visit for move in context.trace.moves if begins_with(trial.opening, move.steps)]
    usual = [*on_the_way, trial.before, trial.result, filled, *trails.get("hold", ())]
    told = None if is_plain else next((visit for visit in failed if said_only_in([visit], usual)), None)
    end = told or failed[-1]
    typed_last = any(TARGET in step.value for step in trial.filling) and filled.view.holding(TARGET)
    stays = {c.literal for c in filled.view.controls if c.new} <= {c.literal for c in end.view.controls}
    kept = not trial.filling or bool(end.view.holding(TARGET)) or (not typed_last and stays)
    if told and kept:
        return holds(
            f"The input stays, and the user reads “{said_only_in([told], usual)[0]}”.", context.screenshot(told)
        )
    lacks = [text for text, met in (("nothing tells the user", told), ("what was typed is lost", kept)) if not met]
    fixed_if = [] if told else [that(content.says_something_new, *(text.text for text in end.view.texts))]
    fixed_if += [] if kept else [that(content.some_field_holds, TARGET)]
    problem = f"After a failed save, {' and '.join(lacks)}."
    finding = context.finding(end, problem, steps=failed[0].steps, fixed_if=fixed_if)
    return fails(finding, 0.5 if told else 0.25 if kept else 0.0)


@probe(LOADING)
def failed_load(context: ProbeContext) -> Measurement:
    """When the server fails to send the feature's data, the user is told."""
    trial, requests = creation(context), context.found.data_requests
    if not trial.home:
        return nothing_to_test(NOTHING_LASTS)
    if not requests:
        return nothing_to_test("The feature's data has no request of its own to fail.")
    trails = context.trails(LOADING)
    reached(*trails["created"], *trails["usual 0"])
    for number in (number for number in range(len(trails)) if f"status {number}" in trails):
        if told := said_of_the_failure(context.trace, trails, number):
            visit = next(
                visit for visit in reversed(trails[f"status {number}"]) if told[0] in said_only_in([visit], ())
            )
            return holds(f"The user reads “{told[0]}”.", context.screenshot(visit))
    failed = trails["status 0"]
    if not any(visit.effect.met_a_fault for visit in failed) or failed[-1].view.showing(TARGET):
        return nothing_to_test("The entries show even while the feature's own requests fail.")
    steps = (*trial.result.steps, fault("status", requests), *trial.home)
    problem = "After a failed load the entries are gone, and nothing says why."
    silent = failed[-1].view.texts
    says_why = [that(content.says_more_under, silent[0].text, *(text.text for text in silent))] if silent else None
    return fails(context.finding(failed[-1], problem, steps=steps, fixed_if=says_why))


@probe(SAVING)
def double_submit(context: ProbeContext) -> Measurement:
    """A second click while the save is under way creates nothing more."""
    trial = creation(context)
    if not trial.filling:
        return nothing_to_test("The browser's own prompt can be answered only once.")
    trails = context.trails(SAVING)
    reached(*trails["status"][:2])
    if "twice" not in trails:
        return nothing_to_test("Saving sends no request, so a second click cannot come before its answer.")
    # The second press may fail: a spinner that covers the button is a guard too.
    filled, first, *_, listed = twice = trails["twice"]
    reached(filled, first, listed)
    once = (trial.afterwards if trial.home and trial.afterwards else trial.result).view.showing(TARGET)
    shown, sent = listed.view.showing(TARGET), sum(len(visit.effect.writes) for visit in twice[1:])
    if sent > 1 and len(shown) > len(once):
        both = Step(action="twice", target=trial.commit.target)
        steps = (*trial.opening, *trial.filling, fault("hold"), both, MEND, *trial.home)
        one = that(content.shows_at_most, TARGET, len(once))
        return fails(context.finding(listed, "was created twice by a double click", shown[-1], steps, fixed_if=[one]))
    if not shown:
        return nothing_to_test("After a slow save, the entry is not where the first one showed.")
    return holds("Two clicks created one entry.", context.screenshot(listed))
