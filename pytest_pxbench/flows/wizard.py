"""A wizard: forms in sequence that save as one."""

from collections.abc import Iterator

from pytest_pxbench.assertions import content
from pytest_pxbench.assertions.calls import that
from pytest_pxbench.exploration.screens.creating import Creator, creator
from pytest_pxbench.exploration.screens.screen import Screen, click, only
from pytest_pxbench.exploration.screens.variations import WORDS, Variation, value_of
from pytest_pxbench.flows import breaches
from pytest_pxbench.flows.breaches import Breach
from pytest_pxbench.flows.every_field import differences, fields_of
from pytest_pxbench.flows.kind import FlowKind
from pytest_pxbench.flows.law import INTENT, PATHWAY, law, seen
from pytest_pxbench.records.trace import Episode, Visit

_MOST_BUTTONS = 4


@law(PATHWAY)
def back_keeps_what_was_entered(entered: Visit, again: Visit) -> str | None:
    """Going back a step and forward again keeps what was entered on both."""
    found = differences(entered, again)
    return next(
        (breaches.altered(c, was, f"“{c.name}” was entered as “{was}”, and is now “{now}”.") for c, was, now in found),
        None,
    )


@law(INTENT)
def the_last_look_is_up_to_date(old: str, new: str, review: Visit) -> str | None:
    """A summary shows what was entered last."""
    texts = " ".join(text.text for text in review.view.texts)
    return (
        Breach(f"“{old}” was changed to “{new}”, and the summary still has the first.", that(content.shows, new))
        if old in texts and new not in texts
        else None
    )


def _is_page(visit: Visit, page: Visit) -> bool:
    names = {control.name for control in fields_of(page)}
    return bool(names) and names <= {control.name for control in fields_of(visit)}


def _go_back(screen: Screen, making: Creator, variation: Variation, number: int) -> Iterator[Episode]:
    """From the page with that number, counted from 0."""
    *earlier, here = making.fill(variation, pages=number + 1)
    previous = earlier[-1]
    onward = here.commit.target
    buttons = [
        c
        for c in screen.controls(here.visit)
        if not c.field and c.row is None and (not onward or c.name != onward.name)
    ]
    had = {control.name for control in earlier[0].visit.view.controls}
    for button in sorted(buttons, key=lambda control: control.name in had)[:_MOST_BUTTONS]:
        if not screen.stands_at(here.visit):
            here = making.fill(variation, pages=number + 1)[-1]
        back = screen.then(click(here.visit, button))
        if _is_page(back, previous.form) and (back.view.page != screen.first.view.page or button.name not in had):
            yield back_keeps_what_was_entered.on(previous.form, only(back, back.view.controls))
            # A link that loads the page before cannot take along what was not yet sent.
            is_sent = button.submits or not any(request.kind == "page" for request in back.effect.requests)
            word = next((c for c in fields_of(back) if value_of(c) in WORDS), None)
            if not fields_of(here.form) and word:
                review = screen.then(back.view.step("fill", word, WORDS[-1]), previous.commit)
                yield the_last_look_is_up_to_date.on(value_of(word), WORDS[-1], review)
            elif is_sent and not differences(previous.form, back):
                # Ticks may stand for things that are worked out anew from the page before.
                entered = only(here.visit, [field for field in here.fields if field.role != "checkbox"])
                yield back_keeps_what_was_entered.on(entered, screen.then(previous.commit))
            return


def _step_through(screen: Screen) -> Iterator[Episode]:
    if (making := creator(screen)) and len(making.pages) > 1:
        yield seen(making.fill(None)[-1].visit)
        variation = making.accepted_variation()
        for number in range(1, len(making.pages)):
            yield from _go_back(screen, making, variation, number)


WIZARD = FlowKind(
    "wizard", "Forms in sequence save as one.", (_step_through,), may_be=lambda control: bool(control.field)
)
