"""Which of a big app's screens a change can affect, likeliest first, and which of them there is time for."""

import math
import re
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate

from pytest_pxbench.exploration.likeness import likeness_to
from pytest_pxbench.exploration.only_looks import NOT_IN_THE_APP, STYLES, changes_only_looks
from pytest_pxbench.exploration.sections import on_most
from pytest_pxbench.exploration.site_map import AppScreen, SiteMap

LEAST_PAGES = 6
"""An app with fewer pages is checked whole, unless a time budget is given."""
DEFAULT_SECONDS = 600
SECONDS_A_LIST, _SECONDS_A_FORM, _SECONDS_A_PLAIN_PAGE = 100, 40, 20
_LEAST_SECONDS_TO_MAP = 200
_FOR_THE_BROWSER = re.compile(r"\.(css|scss|sass|less|vue|svelte|[jt]sx|html|svg|png|jpe?g|webp|ico|md)$")


class TooSlowToMap(Exception):
    def __init__(self, page: str) -> None:
        self.page = page


@dataclass(frozen=True)
class Focus:
    site: SiteMap
    """All of the host's screens."""
    pages: tuple[str, ...]
    unaffected: tuple[str, ...] = ()
    out_of_time: tuple[str, ...] = ()
    only_looks: bool = False
    """Whether the change is to nothing but words and styles."""
    shows_at_once: bool = False
    """Whether all of such a change shows on one page as that opens, and so in none of its dialogs."""
    seconds_to_map: float = math.inf
    """What one of several pages may take to map."""
    too_slow: tuple[str, ...] = ()

    def without(self, slow: str) -> "Focus":
        pages = tuple(page for page in self.pages if page != slow)
        return replace(self, pages=pages, too_slow=(*self.too_slow, slow))

    @property
    def others(self) -> list[AppScreen]:
        return [screen for screen in self.site.screens if screen.address not in self.pages]

    @property
    def frame(self) -> Collection[str]:
        """The controls that are left to the first screen, unless that is among the pages."""
        screens = self.site.screens if self.site.screens[0].address not in self.pages else ()
        return on_most(screens, lambda screen: (control.literal for control in screen.view.controls))

    @property
    def left_out(self) -> tuple[str, ...]:
        reasons = {"for lack of time": self.out_of_time, "which show and load the same as before": self.unaffected}
        reasons["whose states took too long to map"] = self.too_slow
        spared = "dialogs and flows" if self.shows_at_once else "flows"
        reasons[f"whose {spared} are not replayed for a change of words and styles"] = (
            self.pages if self.only_looks else ()
        )
        closed = (f"{address}, which the base does not open" for address in self.site.closed)
        return (*(f"{' '.join(pages)}, {reason}" for reason, pages in reasons.items() if pages), *closed)


def focus_on(
    before: SiteMap, after: SiteMap, changed: Collection[str], patch: str, seconds: float, *, is_static: bool
) -> Focus:
    """A change to a server may break any screen that looks the same, so then none counts as unaffected."""
    changed = [name for name in changed if not NOT_IN_THE_APP.search(name)]
    only_looks = changes_only_looks(patch, before, after)
    traits = {screen.address: _differences(screen, after.at(screen.address)) for screen in before.screens}
    spread = Counter(trait for own in traits.values() for trait in own)
    likeness = likeness_to(patch, before)
    # A template that shows on no screen as it opens may show after any step.
    is_explained = all(map(_FOR_THE_BROWSER.search, changed)) and (bool(spread) or not changed)
    reaches_all = not (is_static or only_looks or is_explained)

    def rank(screen: AppScreen) -> tuple[float, ...]:
        rarest = min((spread[trait] for trait in traits[screen.address]), default=len(traits) + 1)
        # Where all differ alike, as when they share one bundle of scripts, only the diff tells them apart.
        return rarest, -likeness[screen.address], screen is not before.screens[0], -screen.promise

    ranked = sorted(before.screens, key=rank)
    affected = [screen for screen in ranked if traits[screen.address] or reaches_all]
    # A style that applies to nothing as pages open may still apply to a dialog or a row.
    smallest = min(before.screens, key=lambda screen: (screen is before.screens[0], len(screen.view.controls)))
    chosen = _affordable(affected, seconds) or [(ranked[0] if any(likeness.values()) else smallest).address]
    late = tuple(screen.address for screen in affected[len(chosen) :])
    return Focus(
        before,
        pages=tuple(address for address in traits if address in chosen),
        unaffected=tuple(address for address in traits if address not in (*chosen, *late)),
        out_of_time=late,
        only_looks=only_looks,
        shows_at_once=only_looks and len(affected) == 1 and not any(map(STYLES.search, changed)),
        seconds_to_map=max(seconds, _LEAST_SECONDS_TO_MAP),
    )


def _affordable(screens: Sequence[AppScreen], seconds: float) -> list[str]:
    """The first, and those after it that the time is likely to last for."""
    costs = (
        SECONDS_A_LIST if s.has_a_list else _SECONDS_A_FORM if s.promise else _SECONDS_A_PLAIN_PAGE for s in screens
    )
    count = max(sum(total <= seconds for total in accumulate(costs)), 1)
    # Mapping comes on top of the budget, and has a limit of steps.
    return [screen.address for screen in screens[: min(count, int(max(seconds, DEFAULT_SECONDS) // SECONDS_A_LIST))]]


def _differences(before: AppScreen, after: AppScreen | None) -> set[str]:
    return {f"gone {before.address}"} if after is None else _traits(before) ^ _traits(after)


def _traits(screen: AppScreen) -> set[str]:
    return {
        *screen.view.marks,
        *(c.literal for c in screen.view.controls),
        *screen.scripts.values(),
        *screen.rules,
        *screen.classes,
        *screen.problems,
    }
