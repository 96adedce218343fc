"""The laws of every list, with no row, one and many, in three widths of window."""

import re
from collections.abc import Iterator, Mapping

from pytest_pxbench.browser.window import DESKTOP_WIDTH, PHONE_WIDTH
from pytest_pxbench.exploration import values
from pytest_pxbench.exploration.experiments.setting import Setting
from pytest_pxbench.exploration.inspection import blames, noting
from pytest_pxbench.exploration.screens.choosing import creation_in_a_short_list, way_to_the_form, with_another_name
from pytest_pxbench.exploration.screens.screen import Stopped
from pytest_pxbench.exploration.walker import Walker
from pytest_pxbench.flows.law import RESILIENCE, law
from pytest_pxbench.records.steps import WAIT, resize
from pytest_pxbench.records.trace import Episode, Visit
from pytest_pxbench.records.view import TARGET
from pytest_pxbench.text import counted

WIDTHS = (PHONE_WIDTH, 768, DESKTOP_WIDTH)
_USUAL, _MANY = 2, 8
_PLURAL_IN_S = ("en", "es", "pt")
"""Languages in which few singulars end in s."""
_ONE_AND_A_PLURAL = re.compile(r"\D*\b1 (?!series|species|news)[^\W\d]+(?<![siu])s\b\D*")


@law(RESILIENCE)
def it_fits_with_any_number_of_rows(rows: str, usual: Visit, shown: Visit) -> str | None:
    """A list that fits the window at 375, 768 or 1280 px also does with no row, one and many."""
    if usual.inspection.defects or usual.inspection.sideways > 1:
        return None
    return next((f"With {rows}, {each.element} {each.problem}." for each in shown.inspection.defects), None)


@law(RESILIENCE, "minor")
def one_is_no_plural(rows: str, many: Visit, one: Visit) -> str | None:
    """A count of one has no plural after it."""
    if not one.view.language.lower().startswith(_PLURAL_IN_S):
        return None
    counts = {values.shape(text.text) for text in many.view.texts if values.integers(text.text) == [int(rows)]}
    wrong = (t.text for t in one.view.texts if t.new and values.shape(t.text) in counts)
    return next((f"With one row, it says “{text}”." for text in wrong if _ONE_AND_A_PLURAL.fullmatch(text)), None)


def at_each_width(walker: Walker, visit: Visit) -> list[Visit]:
    """The state that the walker stands at."""
    if visit.failure:
        raise Stopped(visit)
    tab, looks = walker.tab, []
    for width in WIDTHS:
        tab.resize(width)
        steps = visit.steps if width == DESKTOP_WIDTH else (*visit.steps, resize(width))
        here = visit.model_copy(update={"steps": steps, "view": tab.look()})
        looks.append(noting(here, defects=tuple(blames(tab, "offScreen")), sideways=tab.call("sidewaysScroll")))
    return looks


def compared(looks: Mapping[int, list[Visit]], usual: int) -> Iterator[Episode]:
    """`looks` holds each width by the number of rows. What is wrong with the `usual` number has its home elsewhere."""
    for count in sorted(looks.keys() - {usual}):
        for fair, shown in zip(looks[usual], looks[count], strict=True):
            yield it_fits_with_any_number_of_rows.on(counted(count, "row"), fair, shown)
    yield one_is_no_plural.on(str(max(looks)), looks[max(looks)][-1], looks[1][-1])


def grow(setting: Setting, walker: Walker) -> Iterator[Episode]:
    """Fill a list that starts short through the feature's own form."""
    if not (creation := creation_in_a_short_list(setting)):
        return
    home, reopening, looks = creation.home, setting.trace.reopening, dict[int, list[Visit]]()
    if not (empty := walker.visit(home)).failure and not empty.view.showing(TARGET):
        looks[0] = at_each_width(walker, empty)
    walker.lose_place()
    visit = walker.visit((*creation.opening, *creation.filling, creation.commit))
    for count in range(1, _MANY + 1):
        if count > 1:
            way = reopening if count - 1 in looks else way_to_the_form(creation, reopening)
            visit = walker.then(*way, *with_another_name(creation, count - 2))
        if visit.failure:
            break  # An app may allow only a few.
        if count in (1, _USUAL, _MANY):
            looks[count] = at_each_width(walker, walker.then(WAIT, *home))
    if _USUAL in looks:
        yield from compared(looks, _USUAL)
    if visit.failure:
        raise Stopped(visit)
