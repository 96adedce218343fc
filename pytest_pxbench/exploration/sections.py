"""An app as sections, each of which a survey takes for a feature, with the rest of the app as its host."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass

from pytest_pxbench.browser.known import Known
from pytest_pxbench.browser.tab_factory import TabFactory
from pytest_pxbench.errors import NotMeasured
from pytest_pxbench.exploration.host_map import HostMap, HostState
from pytest_pxbench.exploration.site_map import AppScreen, SiteMap
from pytest_pxbench.exploration.volatile import volatile_places
from pytest_pxbench.exploration.walker import Walker
from pytest_pxbench.records.steps import goto

_AN_EDITOR = re.compile(r"(^|[/_-])(new|add|create|edit)([/_.-]|$)")
_LEAST_FOR_A_FRAME, _LOADS = 2, 3


@dataclass(frozen=True)
class Section:
    """A screen, with the forms and the pages of single rows that it leads to."""

    screen: AppScreen
    parts: tuple[AppScreen, ...]

    @property
    def promise(self) -> int:
        return max(each.promise for each in (self.screen, *self.parts)) + bool(self.parts)


def sections_of(site: SiteMap) -> list[Section]:
    """The first screen's comes first, since it has the frame too."""
    heads = [screen for screen in site.screens if screen is site.screens[0] or not _is_a_part(screen)]
    everywhere = on_most(site.screens, lambda screen: screen.links)

    def head_of(part: AppScreen) -> AppScreen:
        above = [head for head in heads if head.page != "/" and part.page.startswith(f"{head.page.rstrip('/')}/")]
        linking = [head for head in heads if part.page in head.links and part.page not in everywhere]
        return max(above, key=lambda head: len(head.page)) if above else (linking or heads)[0]

    parts = [screen for screen in site.screens[1:] if _is_a_part(screen)]
    first, *others = (Section(head, tuple(part for part in parts if head_of(part) is head)) for head in heads)
    return [first, *sorted(others, key=lambda section: -section.promise)]


def _is_a_part(screen: AppScreen) -> bool:
    return ":id" in screen.page or bool(_AN_EDITOR.search(screen.page))


def host_of_section(tab_factory: TabFactory, site: SiteMap, address: str) -> HostMap:
    """The frame is what most screens have, and the conventions are those of the other sections."""
    sections = sections_of(site)
    if not (own := next((each for each in sections if each.screen.address == address), None)):
        own = Section(screen, ()) if (screen := site.at(address)) else None
    if not own:
        raise NotMeasured(
            site.closed.get(address) or f"{address} is not among the app's screens. Add it to host.pages."
        )
    others = [screen for screen in site.screens if screen is not own.screen and screen not in own.parts]
    framed = () if own.screen is site.screens[0] else site.screens
    style: defaultdict[str, set[str]] = defaultdict(set)
    texts: defaultdict[str, set[str]] = defaultdict(set)
    for screen in others if len(others) >= _LEAST_FOR_A_FRAME else site.screens:
        for kind, values in screen.style.items():
            style[kind].update(values)
    for text in (text for screen in site.screens for text in screen.view.texts):
        texts["data" if text.in_row else text.kind].add(text.text)
    known = Known(
        elements=on_most(framed, lambda screen: screen.view.marks),
        controls={"": on_most(framed, lambda screen: (control.literal for control in screen.view.controls))},
        volatile=_what_changes(tab_factory, address),
        rules=tuple(sorted(style.pop("rules", ()))),
        variables=tuple(sorted(style.pop("variables", ()))),
        elsewhere=tuple(sorted({*(screen.page for screen in others), *site.unvisited})),
    )
    return HostMap(
        known=known,
        habits=tab_factory.habits.frozen(),
        has_frame=not framed,
        starts=(address,),
        listings=_listings(site, own),
        withheld=site.withheld,
        states=tuple(
            HostState(steps=(goto(each.address),), components=(), signature="", page=each.page)
            for each in (own.screen, *own.parts)
        ),
        style={kind: tuple(sorted(values)) for kind, values in style.items()},
        texts={kind: tuple(sorted(values)) for kind, values in texts.items()},
    )


def _what_changes(tab_factory: TabFactory, address: str) -> tuple[str, ...]:
    with Walker(tab_factory, lambda _content, _suffix: "") as walker:
        readings = []
        for _ in range(_LOADS):
            walker.load((goto(address),))
            readings.append(walker.tab.call("spots"))
        return tuple(sorted(volatile_places(readings)))


def _listings(site: SiteMap, own: Section) -> tuple[str, ...]:
    """Its own screens, those whose address it shares a beginning with, the first, and then others with a list."""
    top = own.screen.page.strip("/").partition("/")[0]
    near = [screen for screen in site.screens if top and screen.page.strip("/").partition("/")[0] == top]
    listing = [screen for screen in site.screens if screen.view.longest_list]
    screens = (own.screen, *own.parts, *near[:2], site.screens[0], *listing[:2])
    return tuple(dict.fromkeys(screen.address for screen in screens))


def on_most(screens: Iterable[AppScreen], parts: Callable[[AppScreen], Iterable[str]]) -> tuple[str, ...]:
    """What the first screen has, and so its section covers, and more than half of all."""
    each = [set(parts(screen)) for screen in screens]
    counts = Counter(part for own in each for part in own)
    least = max(_LEAST_FOR_A_FRAME, len(each) // 2 + 1)
    return tuple(sorted(part for part, count in counts.items() if count >= least and part in each[0]))
