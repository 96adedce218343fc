"""Plain pictures of a build's new surfaces, for auditors and for people."""

from contextlib import suppress

from playwright.sync_api import FloatRect

from pytest_pxbench.browser.tab import DESKTOP_WIDTH, PHONE_WIDTH, StepFailed
from pytest_pxbench.browser.tab_factory import TabFactory
from pytest_pxbench.discovery.host_map import HostMap
from pytest_pxbench.discovery.walker import Walker
from pytest_pxbench.records.feature import FeatureMap, Surface
from pytest_pxbench.records.run_folder import RunFolder
from pytest_pxbench.records.screens import Gallery, Screen
from pytest_pxbench.records.steps import Steps

MOST_SCREENS = 12
_TALLEST = 1600


def take_screenshots(
    tab_factory: TabFactory, host_tab_factory: TabFactory, found: FeatureMap, host_map: HostMap, folder: RunFolder
) -> Gallery:
    surfaces = found.surfaces or tuple(Surface(steps=start) for start in tab_factory.starts)
    # Evenly spread, since the empty states come first and the populated ones last.
    chosen = dict.fromkeys(surfaces[n * len(surfaces) // MOST_SCREENS] for n in range(MOST_SCREENS))
    screens, before = [], dict[Steps, tuple[str, str]]()
    with Walker(tab_factory) as walker, Walker(host_tab_factory) as host:
        for surface in chosen:
            with suppress(StepFailed):
                walker.start_from(found.setup if surface.populated else ())
                walker.at(surface.steps)
                outline = walker.tab.page.locator(":root").aria_snapshot().encode(errors="replace")
                desktop, phone = _both_widths(walker, surface.steps, folder)
                shared = (state.steps for state in host_map.states if surface.steps[: len(state.steps)] == state.steps)
                if (start := max(shared, key=len, default=surface.steps[:1])) not in before:
                    before[start] = _both_widths(host, start, folder)
                screens.append(
                    Screen(
                        steps=(("Create test entries",) if surface.populated else ()) + tuple(map(str, surface.steps)),
                        desktop=desktop,
                        phone=phone,
                        outline=folder.store(outline, ".txt"),
                        host_desktop=before[start][0],
                        host_phone=before[start][1],
                    )
                )
    return Gallery(screens=tuple(screens))


def _both_widths(walker: Walker, steps: Steps, folder: RunFolder) -> tuple[str, str]:
    def picture() -> str:
        tab = walker.tab
        clip = FloatRect(x=0, y=0, width=tab.width, height=_TALLEST)
        # A popup is drawn for the window's size, but other new content may lie below the window.
        whole = not any(control.overlay is not None for control in tab.look().controls)
        shot = tab.page.screenshot(type="jpeg", quality=75, caret="initial", full_page=whole, clip=clip)
        return folder.store(shot, ".jpg")

    walker.at(steps)
    desktop = picture()
    walker.tab.resize(PHONE_WIDTH)
    phone = picture()
    walker.tab.resize(DESKTOP_WIDTH)
    walker.lose_place()
    return desktop, phone
