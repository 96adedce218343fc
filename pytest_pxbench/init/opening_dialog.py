"""Getting past a dialog that covers an app until it is answered, such as a welcome or a choice of profile."""

from pytest_pxbench.exploration.keyboard import open_dialog
from pytest_pxbench.exploration.walker import Walker
from pytest_pxbench.exploration.words import DESTROYS
from pytest_pxbench.init.sign_in import Written
from pytest_pxbench.scenario.settings import WrittenStep, recorded

_MOST_CLICKS, _MOST_TRIES = 3, 15


def way_past(walker: Walker, page: str) -> Written:
    """The fewest clicks after which the page opens without it. Empty if there is no dialog, or no such way."""
    opening = (WrittenStep(goto=page),)
    queue: list[Written] = [opening]
    for tries, steps in enumerate(queue):
        if tries > _MOST_TRIES:
            break
        visit = walker.visit(recorded(steps))
        if visit.failure:
            continue
        if (dialog := open_dialog(visit.view)) is None:
            if steps == opening:
                break
            reloaded = walker.then(*recorded(opening))
            walker.spoil()  # A cookie that scripts cannot see may have been set.
            if open_dialog(reloaded.view) is None:
                return steps
        elif len(steps) <= _MOST_CLICKS:
            buttons = (
                c for c in visit.view.controls if c.overlay == dialog and not (c.field or c.leads_to or c.disabled)
            )
            names = dict.fromkeys(c.name for c in buttons if c.name and not DESTROYS.search(c.name))
            queue += [(*steps, WrittenStep(click=name)) for name in names]
    return ()
