"""Plain pictures of a build's new surfaces, for auditors and for people."""

from collections.abc import Sequence

from pytest_pxbench.exploration.host_map import HostMap
from pytest_pxbench.records.screens import Gallery, Screen
from pytest_pxbench.records.steps import begins_with
from pytest_pxbench.records.trace import Observations

MOST_SCREENS = 12


def gallery_of(surfaces: Sequence[Observations], host_map: HostMap) -> Gallery:
    screens = []
    for observations in surfaces:
        wide = [visit for visit in observations.trails.get("wide", ()) if not visit.failure]
        for visit, narrow in zip(wide, observations.trails.get("narrow", ()), strict=True):
            pages = [state for state in host_map.states if state.pictures and begins_with(visit.steps, state.steps)]
            host = max(pages, key=lambda state: len(state.steps)).pictures if pages else (None, None)
            screens.append(
                Screen(
                    steps=(("Create test entries",) if visit.populated else ()) + tuple(map(str, visit.steps)),
                    desktop=visit.pictures[0].path,
                    phone=narrow.pictures[0].path,
                    outline=visit.inspection.outline or "",
                    host_desktop=host[0],
                    host_phone=host[1],
                )
            )
    # Evenly spread, since the empty states come first and the populated ones last.
    chosen = sorted({number * len(screens) // MOST_SCREENS for number in range(MOST_SCREENS)}) if screens else []
    return Gallery(screens=tuple(screens[number] for number in chosen))
