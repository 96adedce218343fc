"""Loading what was created from a server that fails, and in a second browser."""

from collections.abc import Mapping, Sequence

from pytest_pxbench.exploration.experiments.inherited import in_the_host
from pytest_pxbench.exploration.experiments.saving import wait_out_retries
from pytest_pxbench.exploration.experiments.setting import Experiment, Setting, observed
from pytest_pxbench.exploration.inspection import Inspector
from pytest_pxbench.exploration.walker import Walker
from pytest_pxbench.records.steps import MEND, WAIT, FaultKind, Step, Steps, begins_with, fault
from pytest_pxbench.records.trace import Observations, Trace, Visit
from pytest_pxbench.records.view import without_digits

_PLACES = 4


def said_only_in(visits: Sequence[Visit], usual: Sequence[Visit]) -> list[str]:
    """What the user could read in those visits and in none of the usual ones, whatever its numbers."""
    known = set(map(without_digits, _messages(usual)))
    return sorted(text for text in _messages(visits) if without_digits(text) not in known)


def _messages(visits: Sequence[Visit]) -> set[str]:
    texts = {text.text for visit in visits for text in visit.view.texts if text.new or not text.in_row}
    return texts | {alert for visit in visits if (alert := visit.effect.asked("alert"))}


def said_of_the_failure(trace: Trace, trails: Mapping[str, Sequence[Visit]], number: int) -> list[str]:
    """What shows at one place only when its load has failed: not when it is full, empty or still loading."""
    way = [visit.steps[-1] for visit in trails[f"usual {number}"]]
    empty = [move.visit for move in trace.moves if not move.visit.populated and begins_with(tuple(way), move.steps)]
    usual = [*empty, *trails["empty"], *trails[f"usual {number}"], *trails.get(f"waiting {number}", ())]
    return said_only_in(trails[f"status {number}"], usual)


def _read_along(walker: Walker, place: Steps) -> list[Visit]:
    """A fault may take the way onward with it, and then the last visit says so."""
    visits = []
    for step in place:
        visits.append(walker.then(step))
        if visits[-1].failure:
            break
    return visits


def _load(setting: Setting) -> Observations:
    found = setting.found
    if (create := found.flows["create"]).status != "works":
        return Observations()
    trails: dict[str, list[Visit]] = {}
    with setting.walker() as walker:

        def under(kind: FaultKind, place: Steps) -> list[Visit]:
            walker.then(MEND, fault(kind, found.data_requests))
            return _read_along(walker, place)

        trails["empty"] = [walker.pictured(walker.visit(found.home or create.opening[:1]))]
        if not found.home:
            return observed(trails)
        trails["created"] = [walker.visit(create.steps), walker.then(WAIT)]
        # A list that is in a menu and the palette need report its failure in only one of them.
        places = list(dict.fromkeys([found.home, *(entry.steps for entry in found.entries)]))[:_PLACES]
        for number, place in enumerate(places if found.data_requests else ()):
            walker.then(MEND)
            trails[f"usual {number}"] = _read_along(walker, place)
            failed = under("status", place)
            failed[-1] = walker.pictured(failed[-1]) if number else Inspector(walker).look(failed[-1])
            trails[f"status {number}"] = failed + wait_out_retries(walker)
            if said_of_the_failure(setting.trace, trails, number):
                trails[f"waiting {number}"] = under("hold", place)
                if said_of_the_failure(setting.trace, trails, number):
                    break
        if found.data_requests:
            trails["drop"] = [walker.pictured(*under("drop", found.home[:1]))]
        if setting.host_map.writes:
            trails["second browser"] = [walker.pictured(walker.then(MEND, Step(action="other_browser"), *found.home))]
    return observed(trails | {"host": in_the_host(setting, trails.get("status 0", ()))})


LOADING = Experiment("failing-loads", _load)
