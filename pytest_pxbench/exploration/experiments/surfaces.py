"""One visit to every new surface, at which all is measured that needs no fault."""

from functools import partial
from itertools import takewhile

from pytest_pxbench.browser.window import PHONE_WIDTH
from pytest_pxbench.exploration.experiments.inherited import hosts_scroll, in_the_host
from pytest_pxbench.exploration.experiments.setting import Experiment, Setting, observed
from pytest_pxbench.exploration.inspection import Inspector, noting, of_the_feature
from pytest_pxbench.exploration.walker import Walker
from pytest_pxbench.records.feature import Surface
from pytest_pxbench.records.trace import Observations, Visit


def _inspect(setting: Setting, *, populated: bool) -> Observations:
    surfaces = [surface for surface in setting.found.surfaces if surface.populated == populated]
    wide, narrow, again, saved, lost = [], [], [], [], []
    with setting.walker() as walker:
        inspector = Inspector(walker)
        if populated and (create := setting.found.flows["create"]).status == "works":
            visit = walker.visit(create.steps)
            saved.append(visit if visit.failure else inspector.look(visit))
        for surface in takewhile(lambda _: not setting.is_late, surfaces):
            visit = _arrive(setting, walker, surface)
            if not visit.failure:
                outline = walker.tab.outline().encode(errors="replace")
                visit = noting(inspector.look(visit), outline=setting.store(outline, ".txt"))
                narrow.append(inspector.narrow(visit, PHONE_WIDTH))
                pressed = _press_keys(walker, inspector, visit)
                keys, defects = pressed.inspection, visit.inspection.defects + pressed.inspection.defects
                visit = noting(visit, defects=defects, tabbed=keys.tabbed, dialogs=keys.dialogs)
                again += _look_again(setting, walker, visit)
                lost += [pressed] if pressed.failure else []
            wide.append(visit)
    host = in_the_host(setting, [*wide, *saved])
    scroll = hosts_scroll(setting, narrow, PHONE_WIDTH)
    seen = {"saved": saved, "wide": wide, "again": again, "narrow": narrow, "keyboard": lost}
    return observed(seen | {"host": host, "host narrow": scroll})


def _arrive(setting: Setting, walker: Walker, surface: Surface) -> Visit:
    walker.start_from(setting.found.setup if surface.populated else (), populated=surface.populated)
    visit = walker.visit(surface.steps)
    return walker.pictured(visit) if visit.failure else visit


def _press_keys(walker: Walker, inspector: Inspector, wide: Visit) -> Visit:
    """The narrow window may have closed something or moved focus, so a defect must show on a new load too."""
    here = walker.visit(wide.steps)
    if here.view.state == wide.view.state:
        pressed = inspector.press_keys(here, of_the_feature(here.view))
        if not pressed.inspection.defects:
            return pressed
        inspector = Inspector(walker)
    walker.lose_place()
    here = walker.visit(wide.steps)
    return here if here.failure else inspector.press_keys(here, of_the_feature(here.view))


def _look_again(setting: Setting, walker: Walker, first: Visit) -> list[Visit]:
    """Further loads, where what shows may have shown by chance."""
    visits: list[Visit] = []
    for _ in range(setting.coverage.looks - 1):
        visit = walker.load(first.steps)
        if visit.failure or (visit.view.marks == first.view.marks and not visits):
            break  # The way may lead through an advert, and then what was seen stands.
        visits.append(Inspector(walker).look(visit))
    return visits


def _narrow(setting: Setting, width: int) -> Observations:
    narrow = []
    with setting.walker() as walker:
        inspector = Inspector(walker)
        for surface in setting.found.surfaces:
            visit = _arrive(setting, walker, surface)
            narrow.append(visit if visit.failure else inspector.narrow(visit, width))
            walker.lose_place()
    return observed({"narrow": narrow, "host narrow": hosts_scroll(setting, narrow, width)})


POPULATED = Experiment("populated-surfaces", partial(_inspect, populated=True), "all")
EMPTY = Experiment("empty-surfaces", partial(_inspect, populated=False))
SURFACES = (EMPTY, POPULATED)


def at_width(width: int) -> tuple[Experiment, ...]:
    return SURFACES if width == PHONE_WIDTH else (Experiment(f"width-{width}", partial(_narrow, width=width), "all"),)
