"""Creating things with awkward names: markup, other scripts, and one very long word."""

from collections.abc import Callable, Sequence

from pytest_pxbench.exploration.experiments.setting import Experiment, Setting, observed
from pytest_pxbench.exploration.inspection import Inspector, blames, noting
from pytest_pxbench.exploration.keyboard import blame
from pytest_pxbench.exploration.listing import Lister
from pytest_pxbench.exploration.walker import Walker
from pytest_pxbench.records.steps import Steps, retyped
from pytest_pxbench.records.trace import Observations, Visit
from pytest_pxbench.records.view import BYSTANDER, RENAMED, TARGET

FOREIGN = "報告書 تقرير 🌊"
MARKUP = '<u id="pxu">x</u>'
_UNBROKEN = [TARGET + "w" * (length - len(TARGET)) for length in (200, 80, 60, 40, 30)]
Measure = Callable[[Walker, Visit], Visit]


class _Namer:
    """Creates one thing after another, in one app where the feature has room for several."""

    def __init__(self, setting: Setting, walker: Walker) -> None:
        self._setting, self._walker, self._is_empty = setting, walker, True
        self._lister = Lister(walker, set(setting.host_map.pagers))
        self._lister.learn(setting.trace.moves)

    def create(self, token: str, names: Sequence[str], measure: Measure) -> list[Visit]:
        """Right after sending the first name that the app takes, and where it then shows. Or the last refusal."""
        retry: Steps = ()
        for name in names:
            sent, retry = self._walker.then(*retyped(retry, TARGET, name)) if retry else self._send(name), ()
            if sent.failure or (sent.view.holding(token) and not sent.effect.was_accepted):
                sent = self._walker.pictured(sent)
                if not sent.failure and (field := sent.view.holding(token)):
                    retry = (sent.view.step("fill", field, TARGET), *self._setting.found.flows["create"].commit)
                continue
            sent, self._is_empty = measure(self._walker, sent), False
            shown = self._show(token)
            if shown.view.showing(token) or shown.is_cut_short:
                return [sent, measure(self._walker, shown)]
        return [sent]

    def _send(self, name: str) -> Visit:
        walker, create, reopening = self._walker, self._setting.found.flows["create"], self._setting.trace.reopening
        sending = retyped(create.filling + create.commit, TARGET, name)
        if reopening and not self._is_empty and not (visit := walker.then(*reopening, *sending)).failure:
            return visit
        walker.lose_place()
        return walker.visit(create.opening + sending)

    def _show(self, token: str) -> Visit:
        """Where it shows after a reload, or here if nothing outlasts one."""
        if not (home := self._setting.found.home):
            return self._walker.pictured(self._walker.here())
        return self._lister.look_for([token], [home, *self._setting.trace.listing]).visit


def _with_markup_noted(walker: Walker, visit: Visit) -> Visit:
    if not walker.tab.call("hasElement", "#pxu"):
        return visit
    element = next(iter(visit.view.showing(RENAMED)), visit.view.texts[0].id)
    defect = blame(walker.tab, element, "markup", "markup typed into the name became part of the page")
    return noting(visit, defects=Inspector(walker).with_pictures([defect]))


def _strained(walker: Walker, visit: Visit) -> Visit:
    tab, ours = walker.tab, visit.view.showing(TARGET)
    defects = blames(tab, "spills", ours) or [defect for defect in blames(tab, "overlaps") if defect.id in ours]
    sideways = tab.call("sidewaysScroll")
    if ours and not defects and sideways > 1:
        defects = [blame(tab, ours[0], "sideways", "makes the page scroll sideways")]
    return noting(visit, defects=Inspector(walker).with_pictures(defects), sideways=sideways)


def _name(setting: Setting) -> Observations:
    if setting.found.flows["create"].status != "works":
        return Observations()
    trails: dict[str, list[Visit]] = {}
    with setting.walker() as walker:
        namer = _Namer(setting, walker)
        trails["markup"] = namer.create(RENAMED, [f"{RENAMED} {MARKUP}"], _with_markup_noted)
        trails["foreign"] = namer.create(BYSTANDER, [f"{BYSTANDER} {FOREIGN}"], lambda _, visit: visit)
        trails["long"] = namer.create(TARGET, _UNBROKEN, _strained)
        if trails["long"][-1].inspection.defects:
            # What a short name does too is a defect of layout, with its home elsewhere.
            walker.spoil()
            trails["short"] = _Namer(setting, walker).create(TARGET, [TARGET], _strained)
            trails["host"] = _in_the_hosts_lists(setting, trails["long"][0].steps)
    return observed(trails)


def _in_the_hosts_lists(setting: Setting, steps: Steps) -> list[Visit]:
    name = next(step.value for step in reversed(steps) if TARGET in step.value)
    with setting.host_walker() as walker:
        return [
            _strained(walker, walker.visit(retyped(flow.steps, TARGET, name) + flow.home))
            for flow in setting.host_map.flows
        ]


ODD_NAMES = Experiment("odd-names", _name)
