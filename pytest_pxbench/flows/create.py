"""Creating: what was typed shows as a new thing, on whichever page or screen."""

import re
from collections.abc import Iterator

from pytest_pxbench.assertions import content
from pytest_pxbench.assertions.calls import that
from pytest_pxbench.exploration import gestures, values
from pytest_pxbench.exploration.screens.changes import Change, conclude, row_actions
from pytest_pxbench.exploration.screens.creating import Creator, creator
from pytest_pxbench.exploration.screens.editing import Editor, editors
from pytest_pxbench.exploration.screens.paging import pages_from, whole_list, whole_list_now
from pytest_pxbench.exploration.screens.screen import Screen, click, only
from pytest_pxbench.exploration.screens.variations import (
    VARIATIONS,
    WORDS,
    ZONES,
    Variation,
    awkward,
    in_words,
    ordinary,
    other_date,
    short_year,
)
from pytest_pxbench.exploration.trials import is_a_search, left_the_editor, shows_at_once, took
from pytest_pxbench.flows import belonging, breaches, every_field, every_write
from pytest_pxbench.flows.breaches import Breach
from pytest_pxbench.flows.every_field import fields_of
from pytest_pxbench.flows.kind import FlowKind, Searched, held_to
from pytest_pxbench.flows.law import INTENT, PATHWAY, RESILIENCE, law, seen
from pytest_pxbench.records.feature import Flow
from pytest_pxbench.records.steps import RELOAD, Step
from pytest_pxbench.records.trace import Episode, Trace, Trial, Visit
from pytest_pxbench.records.view import TARGET

SENT_AWAY = "the form was accepted, but what it sent shows nowhere to this user"
_LATER_NAMES = ("Sorrel", "Yarrow", "Tansy")
_THE_YEAR_26 = re.compile(r"\b0026\b|\b(\d\d?\.? [^\W\d]{3,}\.?|[^\W\d]{3,} \d\d?,) 26\b")
_MONEY = re.compile(r"[$£€¥] ?\d[\d.,]*\d|\d[\d.,]*\s?[$£€]")


def it_shows(_: Trace, trial: Trial) -> str | None:
    if took(trial):
        return None
    effect = trial.result.effect
    unseen = "what was saved shows nowhere" if effect.was_accepted else "nothing was saved"
    return next(iter([*effect.failures(), *effect.exceptions]), unseen)


def _doubt(search: Searched, trial: Trial) -> str:
    """Why a create that showed nothing may not be broken."""
    if trial.failure:
        return trial.failure
    earlier = (each for each in search.trace.trials if each.opening == trial.opening and each.continued)
    if any(text.is_ours and text.in_row for each in earlier for text in each.result.view.texts):
        return "what was typed showed in a list, and scripts could not tell whether the form had ended"
    if trial.is_held:
        return "the form holds what was typed after a reload, as a setting does, and nothing else shows it"
    if trial.continued:
        return "the form has more pages than scripts go through"
    effect, view = trial.result.effect, trial.result.view
    crashed = effect.exceptions or any(r.status in (404, 405) or (r.status or 0) >= 500 for r in effect.writes)
    saved = effect.stored or any(not request.failed and request.kind == "data" for request in effect.writes)
    refused = [str(control) for control in view.controls if control.field and control.field.invalid]
    stays = view.holding(TARGET) or (refused and trial.filling)
    if stays and not crashed and not saved and (refused or trial.guessed):
        return f"{', '.join(refused) or 'the form'} refused our plausible values"
    # A message or a report is rightly out of its sender's sight.
    reads = {
        request.masked_path
        for visit in search.trace.visits
        for request in visit.effect.requests
        if not request.writes and request.kind == "data"
    }
    is_read_back = any(request.masked_path in reads and not request.operation for request in effect.writes)
    if effect.was_accepted and not is_read_back and not {"rename", "delete", "switch"} & set(search.declared):
        return SENT_AWAY
    if "create" not in search.declared and (trial.overwrites or not (crashed or saved or _let_go(trial))):
        return "a form showed nothing of what was typed, and may not be meant to create"
    return ""


def _is_only_quoted(trial: Trial) -> bool:
    """As by a form that looks a name up, and says that nothing has it."""
    shown = [text.text for text in trial.result.view.texts if text.is_ours]
    return not trial.home and bool(shown) and all(re.search(rf"\w.*[\"“„«'‘「] ?{TARGET}", text) for text in shown)


def _let_go(trial: Trial) -> bool:
    """Whether a form's own button emptied or closed it, with no request, as if it had saved."""
    button = trial.commit.target and trial.before.view.find(trial.commit.target)
    result = trial.result
    return bool(button and button.submits) and not (
        result.view.holding(TARGET) or result.effect.requests or result.effect.opened
    )


def _recognise(search: Searched) -> Iterator[Flow]:
    trials = [trial for trial in search.trace.trials if trial.typed == TARGET and not trial.leaving]
    searches = {trial.opening for trial in trials if is_a_search(trial)}
    last_pages = {trial.opening: len(trial.filling) for trial in trials}
    sent = [trial for trial in trials if took(trial) or trial.opening not in searches]
    sent = [trial for trial in sent if not trial.continued or len(trial.filling) >= last_pages[trial.opening]]
    for trial in sorted(sent, key=lambda trial: (not trial.result.effect.writes, left_the_editor(trial))):
        flow = held_to([it_shows], search.trace, trial)
        if flow.status == "works" and "create" not in search.declared and _is_only_quoted(trial):
            yield flow.model_copy(update={"status": "unreached", "detail": "the form only quoted what was typed"})
        elif flow.status == "works":
            yield flow.model_copy(
                update={"detail": "" if shows_at_once(trial) else "it did not show where the form left off"}
            )
        else:
            doubt = _doubt(search, trial)
            yield flow.model_copy(update={"status": "unreached", "detail": doubt}) if doubt else flow
    for move in search.trace.moves:
        effect = move.visit.effect
        saves = effect.stored or (effect.writes and not any(request.failed for request in effect.writes))
        if move.control and saves and not move.visit.populated and not sent:
            yield Flow(status="unreached", detail=f"{move.control} saves something, but takes no name")


@law(INTENT, "blocker")
def one_row_is_added(before: Visit, after: Visit) -> str | None:
    """Creating adds one row, and replaces none."""
    come, gone = after.table.lacking_in(before.table), before.table.lacking_in(after.table)
    growth = len(after.table.rows) - len(before.table.rows)
    if after.is_cut_short or not come:
        return None
    ends = (before.table.rows[:1], before.table.rows[-1:])
    is_capped = len(before.table.rows) % 5 == 0 and tuple(gone) in ends  # A list of the latest ten drops its oldest.
    if growth > 1 and len({row.key[1:] for row in come}) == 1:
        return Breach(f"{come[0]} was added {growth} times.", that(content.shows_at_most, come[0].label, 1))
    return (
        breaches.missing(gone, f"{come[0]} has taken the place of {gone[0]}.")
        if not (growth or is_capped) and len(gone) == 1 and len(before.table.rows) > 1
        else None
    )


@law(PATHWAY)
def a_reload_creates_nothing_more(once: Visit, after: Visit) -> str | None:
    """Reloading the page that answers a form does not send it again."""
    return (
        "A reload after saving made the entry a second time." if len(after.table.rows) > len(once.table.rows) else None
    )


@law(RESILIENCE, "minor")
def a_mistyped_year_is_refused(before: Visit, after: Visit) -> str | None:
    """A date that has an upper limit does not take the year 26, which is what typing “26” for 2026 gives."""
    lines = (line for row in after.table.lacking_in(before.table) for line in row.lines)
    taken = next((line for line in lines if _THE_YEAR_26.search(line)), None)
    is_added = len(after.table.rows) > len(before.table.rows)
    return (
        breaches.wrong_words(taken, f"A date in the year 26 was accepted, and shows as “{taken}”.")
        if taken and is_added
        else None
    )


@law(INTENT, "blocker")
def the_last_look_holds(review: Visit, before: Visit, after: Visit) -> str | None:
    """A total that is shown before saving is the one that is saved."""
    had = {text.text for text in before.view.texts}
    shown = [
        amount
        for text in review.view.texts
        if text.text not in had and (text.overlay is not None or not review.view.is_covered)
        for amount in _MONEY.findall(text.text)
    ]
    saved = [
        amount for row in after.table.lacking_in(before.table)[:1] for amount in _MONEY.findall(" | ".join(row.lines))
    ]
    if fields_of(review) or not (shown and saved):
        return None
    total, kept = (
        max(amounts, key=lambda amount: max(values.numbers(amount), default=0)) for amounts in (shown, saved)
    )
    # A list may show a unit's price alone.
    is_a_part = len(saved) == 1 and not any(
        re.search(r"total|summe|gesamt|importe|montant", h, re.I) for h in after.table.headers
    )
    return (
        None
        if values.numbers(total) & values.numbers(kept) or is_a_part
        else f"The summary said {total}, and {kept} was saved."
    )


def _has_gone(sent: Visit, shown: Visit) -> bool:
    return {c.name for c in fields_of(sent)}.isdisjoint(c.name for c in fields_of(shown))


def _round(making: Creator, variation: Variation, *start: Step) -> Iterator[Episode]:
    screen = making.screen
    before = whole_list(screen) if making.starts_afresh else whole_list_now(screen)
    pages = making.fill(variation, *start)
    is_plain = variation in (ordinary, in_words)
    if not is_plain and not any(page.is_varied for page in pages):
        return
    sent = only(pages[-1].visit, [field for page in pages for field in page.fields])
    result = screen.then(pages[-1].commit)
    change = conclude(screen, before, result) if result.effect.may_have_written else None
    is_refused = not (change and (change.come or _has_gone(sent, change.settled)))
    if variation is ordinary and is_refused:
        yield from _round(making, in_words)
        return
    if not change:
        return
    if before.table.holding(WORDS[0]) and not change.come:
        return  # It was refused, and an earlier round's row is not this one's.
    if variation is short_year:
        yield a_mistyped_year_is_refused.on(change.before, change.after)
        return
    yield from every_field.after_saving(sent, change.before, change.after)
    if variation is awkward and not change.come:  # It shows where it was made, and not in the screen's list.
        yield every_field.awkward_text_reads_as_typed.on(sent, change.settled)
    if is_plain:
        yield one_row_is_added.on(change.before, change.after)
        yield from every_write.after_writing(change)
        yield the_last_look_holds.on(pages[-1].visit, change.before, change.after)
        yield from _on_its_own_page(screen, sent, change)
    if change.growth == len(change.come) == 1 and len(pages) == 1:
        for editor in [editor for editor in _editors(screen) if editor.is_sure][:1]:
            if reopened := editor.open_now(change.come[0]):
                yield from every_field.after_reopening(sent, editor.read(reopened))


def _on_its_own_page(screen: Screen, sent: Visit, change: Change) -> Iterator[Episode]:
    if not change.settled.table.rows:
        yield every_field.its_page_shows_what_was_sent.on(sent, change.settled)
    elif len(change.come) == 1:
        for page in pages_from(screen, screen.reopen()):
            row = next((row for row in page.table.rows if row.key == change.come[0].key), None)
            if row and (link := gestures.opener_of(page.view, row)):
                yield every_field.its_page_shows_what_was_sent.on(sent, screen.then(click(page, link)))
            if row:
                return


def _without_a_name(screen: Screen) -> Iterator[Episode]:
    """What the search's own items do for a form that takes a name."""
    if (making := creator(screen)) and not making.is_named:
        commit = making.fill(None)[-1].commit
        yield seen(once := screen.then(commit))
        yield from every_write.pressed_twice(screen, screen.steps_to(once), conclude(screen, whole_list(screen), once))
        if once.effect.writes_as("data"):
            ready = making.fill(None)[-1].visit
            yield every_write.a_failure_is_told.on(ready, once, *every_write.fail(screen, commit))


def _editors(screen: Screen) -> list[Editor]:
    return editors(screen) if screen.first.table.rows else []


def _vary(screen: Screen) -> Iterator[Episode]:
    if making := creator(screen):
        _editors(screen)
        steps = [step for page in making.pages for step in page]
        # With a name alone, ordinary values tell nothing that the search has not seen.
        has_more = len(steps) > 2 or not making.is_named or bool(row_actions(screen))
        has_room = making.opening == screen.setting.trace.reopening or not making.is_named
        variations = (making.accepted_variation(), *VARIATIONS[1:]) if has_more else (awkward,)
        for number, variation in enumerate(variations):
            yield from _round(making.another(_LATER_NAMES[number - 1]) if number and has_room else making, variation)


def _mistype_a_year(screen: Screen) -> Iterator[Episode]:
    fields = (c.field for trial in screen.setting.trace.trials for c in trial.before.view.controls if c.field)
    if any(field.type == "date" and field.max for field in fields) and (making := creator(screen)):
        yield from _round(making, short_year)


def _create_abroad(screen: Screen) -> Iterator[Episode]:
    making = creator(screen)
    if (
        making
        and "data" in screen.setting.host_map.writes
        and any(values.days(s.value) for page in making.pages for s in page)
    ):
        for zone in ZONES:
            yield from _round(making, other_date, Step(action="other_browser", value=zone))


def _send_again(screen: Screen) -> Iterator[Episode]:
    if (making := creator(screen)) and screen.first.table.rows and "page" in screen.setting.host_map.writes:
        result = screen.then(making.fill(None)[-1].commit)
        if any(request.kind == "page" and request.status == 200 for request in result.effect.writes):
            once = whole_list_now(screen)
            screen.then(making.fill(None)[-1].commit, RELOAD)
            yield a_reload_creates_nothing_more.on(once, whole_list_now(screen))


def _leave_the_name_out(screen: Screen) -> Iterator[Episode]:
    if not (making := creator(screen)) or (not row_actions(screen) and len(making.pages[0]) < 3):
        return
    (page,) = making.fill(ordinary, pages=1)
    typed = next((step for step in making.pages[0] if TARGET in step.value), None)
    name = typed and typed.target and page.visit.view.find(typed.target)
    if typed and name and name.field:
        filled = screen.then(typed.model_copy(update={"value": "  "}))
        result = screen.then(page.commit)
        fields = [c for c in result.view.controls if c.field and c.name in {field.name for field in page.fields}]
        is_refused = not result.effect.may_have_written or any(
            r.status == 200 and r.kind == "page" for r in result.effect.writes
        )
        if is_refused and any(control.name == name.name for control in fields):
            sent = [c for c in filled.view.controls if c.id in {field.id for field in page.fields}]
            yield every_field.a_refusal_keeps_the_input.on(only(filled, sent), only(result, fields))
        elif name.field.required and len(making.pages) == 1:
            yield every_field.spaces_are_no_name.on(whole_list(screen), whole_list_now(screen))


CREATE = FlowKind(
    "create",
    f"“{TARGET}” was created, and shows.",
    (
        _vary,
        _mistype_a_year,
        _without_a_name,
        _create_abroad,
        _send_again,
        _leave_the_name_out,
        belonging.open_another_row,
        belonging.look_as_another_user,
    ),
    recognise=_recognise,
)
