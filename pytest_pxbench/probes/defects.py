"""What must hold once a defect of one element is fixed."""

import re
from collections.abc import Iterator
from itertools import takewhile

from pytest_pxbench.assertions import content, looks
from pytest_pxbench.assertions.calls import that
from pytest_pxbench.records.findings import Assertion, Clues
from pytest_pxbench.records.steps import Steps
from pytest_pxbench.records.trace import Authored, Blame
from pytest_pxbench.records.view import View

_OF_AN_ELEMENT = {
    "overflow": looks.fits_the_window,
    "sideways": looks.fits_the_window,
    "spill": looks.stays_in_its_box,
    "overlap": looks.overlaps_nothing,
    "focus": looks.shows_focus,
}
_REQUEST = re.compile(r"([A-Z]+) (/\S*) answered \d+")


def for_defect(defect: Blame) -> Iterator[Assertion]:
    rule, _, detail = defect.rule.partition(":")
    element = defect.markup.tag, defect.markup.words
    if rule in ("case", "leak", "code"):
        yield that(content.does_not_say, defect.markup.words)
    elif rule == "markup":
        yield that(content.has_no_element, "#pxu")
    elif not defect.markup.tag:
        return
    elif isinstance(defect, Authored) and defect.property:
        yield that(looks.style_is_not, *element, defect.property, defect.computed)
    elif rule == "unlike":
        yield that(looks.is_styled, *element)
    elif rule == "axe":
        yield that(looks.passes_axe, *element, detail, *(() if defect.markup.words else defect.markup.classes))
    elif rule == "keyboard" and "Tab" in defect.problem:
        yield that(looks.is_reached_by_tab, *element)
    elif rule in _OF_AN_ELEMENT:
        yield that(_OF_AN_ELEMENT[rule], *element)


def steps_for(defect: Blame, view: View, way: Steps) -> Steps:
    """A control that lacks a name shows that before it is used, and once it has one, a step would not find it."""
    if not re.fullmatch(r"axe:(.+-name|label)", defect.rule):
        return way
    return tuple(takewhile(lambda step: not (step.target and view.element(step.target) == defect.id), way))


def clues_in(defect: Blame) -> Clues:
    clues = Clues(topic=defect.rule, texts=(defect.markup.words,), markup=defect.markup)
    if isinstance(defect, Authored) and defect.property:
        return clues.model_copy(update={"values": (defect.value, defect.written), "selector": defect.selector})
    return clues.model_copy(update={"values": tuple(re.findall(r"#[\da-f]{6}", defect.problem))})


def for_cause(cause: str) -> Assertion:
    """`cause` is a failed request or an exception's message."""
    if request := _REQUEST.fullmatch(cause):
        return that(content.request_succeeds, request[1], request[2])
    return that(content.does_not_throw, cause.removeprefix("Uncaught exception: "))
