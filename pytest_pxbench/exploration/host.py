"""Exploring the untouched host, breadth first."""

import math
import time
from collections import defaultdict, deque
from collections.abc import Iterable, Mapping
from dataclasses import replace
from urllib.parse import parse_qs, urlsplit

from pytest_pxbench.activity import activity
from pytest_pxbench.browser.known import Known
from pytest_pxbench.browser.tab_factory import TabFactory, asks_for_password
from pytest_pxbench.browser.window import DESKTOP_WIDTH, PHONE_WIDTH
from pytest_pxbench.errors import NotMeasured
from pytest_pxbench.exploration import gestures
from pytest_pxbench.exploration.focus import Focus, TooSlowToMap
from pytest_pxbench.exploration.forms import Form, editor_kinds, forms_in, takes
from pytest_pxbench.exploration.frontier import OutOfSteps
from pytest_pxbench.exploration.host_map import HostFlow, HostMap, HostPress, HostState
from pytest_pxbench.exploration.listing import Lister
from pytest_pxbench.exploration.trials import Trier
from pytest_pxbench.exploration.volatile import volatile_places
from pytest_pxbench.exploration.walker import Store, Walker
from pytest_pxbench.exploration.words import CANCELS
from pytest_pxbench.records.effects import MAY_ONLY_READ, Effect
from pytest_pxbench.records.steps import WAIT, Step, Steps, fault, goto, press
from pytest_pxbench.records.trace import Visit
from pytest_pxbench.records.view import TARGET, Control, View
from pytest_pxbench.text import counted

MAX_DEPTH = 3
MAX_FLOWS = 3
LOADS = 6
_TRIALS_IN_A_BIG_APP = 4
"""For each form. Each restarts the app and loads every page, and a form of settings never creates anything."""
PALETTE = press("Control+k")
_KEPT_AS_SEEN = ("editors", "places", "pagers", "requests", "problems", "writes", "withheld", "failures")


def explore_host(tab_factory: TabFactory, store: Store, focus: Focus | None = None) -> HostMap:
    """With a focus, only its pages are explored. The others still show what the host has and how it looks."""
    seen = _Seen()
    if focus:
        tab_factory = replace(tab_factory, scenario=tab_factory.scenario.starting_at(focus.pages))
        for screen in focus.others:
            seen.absorb_view(screen.view, screen.style)
    watched: list[set[str]] = []
    with (
        activity("watching the host's pages", lambda: f"{len(watched)} of {len(tab_factory.starts)}"),
        Walker(tab_factory, store) as walker,
    ):
        watched.extend(_watch(walker, start, seen) for start in tab_factory.starts)
    volatile = sorted(place for places in watched for place in places)
    with Walker(replace(tab_factory, known=Known(volatile=tuple(volatile))), store) as walker:
        explorer = _HostExplorer(walker, seen, focus)
        with activity("mapping the host", explorer.progress):
            return explorer.explore()


def _watch(walker: Walker, start: Steps, seen: "_Seen") -> set[str]:
    """Load a page several times and let time pass, to learn what changes by itself."""
    readings = []
    for _ in range(LOADS):
        seen.absorb(walker, walker.load(start), with_texts=False)
        readings.append(walker.tab.call("spots"))
    for _ in range(2):
        seen.absorb(walker, walker.then(WAIT), with_texts=False)
        readings.append(walker.tab.call("spots"))
    return volatile_places(readings)


class _Seen:
    """All that the host has shown so far, by kind."""

    def __init__(self) -> None:
        self.controls: defaultdict[str, set[str]] = defaultdict(set)
        self.style: defaultdict[str, set[str]] = defaultdict(set)
        self.texts: defaultdict[str, set[str]] = defaultdict(set)
        self.other: defaultdict[str, set[str]] = defaultdict(set)

    def absorb(self, walker: Walker, visit: Visit, *, with_texts: bool = True) -> None:
        self.other["rows"].update(walker.tab.call("rowMarks"))
        self.absorb_effect(visit.effect)
        self.absorb_view(visit.view, walker.tab.call("vocabulary"), with_texts=with_texts)

    def absorb_view(self, view: View, style: Mapping[str, Iterable[str]], *, with_texts: bool = True) -> None:
        self.controls[view.page].update(key for c in view.controls for key in (c.literal, c.kind))
        self.other["kinds"].update(_kinds(view))
        self.other["marks"].update(view.marks)
        self.other["places"].update(control.place for control in view.controls)
        for text in view.texts if with_texts else ():  # An advert's words are not the host's.
            self.texts["data" if text.in_row else text.kind].add(text.text)
        for kind, values in style.items():
            self.style[kind].update(values)

    def absorb_effect(self, effect: Effect) -> None:
        self.other["requests"].update(key for request in effect.requests for key in (request.key, request.masked_path))
        self.other["writes"].update(request.kind for request in effect.writes)
        self.other["problems"].update(effect.failures(), effect.failures(with_ids=True), effect.exceptions)
        self.other["withheld"].update(effect.withheld)
        self.texts["text"].update(message for _, message in effect.dialogs)

    def lacks(self, view: View) -> bool:
        kinds = {control.kind for control in view.controls if not control.chosen} | _query(view)
        return view.page not in self.controls or not kinds <= self.other["kinds"]


class _HostExplorer:
    def __init__(self, walker: Walker, seen: _Seen, focus: Focus | None) -> None:
        self._walker, self._seen, self._focus = walker, seen, focus
        self._elsewhere = {screen.page for screen in focus.others} if focus else set()
        self._frame = set(focus.frame if focus else ())
        self._steps_left = walker.tab_factory.scenario.settings.discovery.max_steps
        self._queue: deque[tuple[Steps, View, list[Control]]] = deque()
        self._seconds: defaultdict[str, float] = defaultdict(float)
        self._tried: set[object] = set()
        self._states: list[HostState] = []
        self._consoles: list[Steps] = []
        self._forms: dict[tuple[str, ...], tuple[Steps, Form]] = {}
        self._flows: list[HostFlow] = []
        self._presses: list[HostPress] = []
        self._trials, self._most_trials = 0, _TRIALS_IN_A_BIG_APP if focus else math.inf

    def progress(self) -> str:
        rest = f"{counted(self._trials, 'form')} sent" if self._trials else f"{len(self._queue)} to go"
        return f"{counted(len(self._tried), 'step')}, {counted(len(self._states), 'state')}, {rest}"

    def explore(self) -> HostMap:
        walker, exhausted = self._walker, False
        try:
            for start in walker.tab_factory.starts:
                self._seen.absorb(walker, visit := walker.load(start))
                self._consoles += [start] if self._focus and walker.tab.call("ways")["console"] else []
                self._add_state(visit, list(visit.view.controls))
            while self._queue:
                self._expand(*self._queue.popleft())
        except OutOfSteps:
            exhausted = True
        # What the host has on a scenario's own way to the feature is no part of the feature.
        for steps in walker.tab_factory.given_ways:
            for end in range(1, len(steps) + 1):
                self._seen.absorb(walker, walker.visit(steps[:end]))
        for path, form in self._forms.values():
            if len(self._flows) < MAX_FLOWS and not exhausted and self._trials < self._most_trials * MAX_FLOWS:
                self._try_form(path, form)
        return self._map(exhausted)

    def _map(self, exhausted: bool) -> HostMap:
        seen, style = defaultdict(tuple, _sorted(self._seen.other)), _sorted(self._seen.style)
        tab_factory = self._walker.tab_factory
        known = Known(
            elements=seen["marks"],
            controls=_sorted(self._seen.controls),
            rows=seen["rows"],
            volatile=tab_factory.known.volatile if tab_factory.known else (),
            rules=style.pop("rules", ()),
            variables=style.pop("variables", ()),
            elsewhere=tuple(sorted(self._elsewhere)),
        )
        host_map = HostMap(
            known=known,
            habits=tab_factory.habits.frozen(),
            states=tuple(self._states),
            flows=tuple(self._flows),
            presses=tuple(self._presses),
            form_count=len(self._forms),
            style=style,
            texts=_sorted(self._seen.texts),
            exhausted=exhausted,
            **{name: seen[name] for name in _KEPT_AS_SEEN},
        )
        if not self._focus:
            return host_map
        others = tuple(
            HostState(steps=(goto(each.address),), components=each.view.components, signature="", page=each.page)
            for each in self._focus.others
        )
        # The editors of a few screens do not show which kinds the host uses.
        partly = {"starts": self._focus.pages, "other_states": others, "editors": (), "has_frame": not self._frame}
        return host_map.model_copy(update=partly)

    def _expand(self, path: Steps, view: View, controls: list[Control]) -> None:
        is_whole = len(controls) == len(view.controls)
        controls = [c for c in controls if c.overlay is not None or c.literal not in self._frame]
        controls = [c for c in controls if c.leads_to.partition("?")[0] not in self._elsewhere]
        candidates: list[tuple[object, Step]] = [*gestures.hovers(view, controls)]
        for control in sorted(gestures.sample(view, controls), key=lambda control: bool(CANCELS.search(control.name))):
            everywhere = control.place == "chrome" or control.overlay
            key = control.leads_to or (control.kind, None if everywhere else view.page)
            candidates.append((key, gestures.operate(view, control)))
        if view.longest_list > 2 and is_whole and not view.is_covered:
            self._walker.visit(path)
            steps = gestures.open_unlike_rows(self._walker.tab.look(whole=True))
            candidates += [((view.page, number), step) for number, step in enumerate(steps)]
        if len(path) == 1 and not self._frame:
            candidates.append((PALETTE, PALETTE))
        for identity, step in candidates:
            if identity not in self._tried:
                self._tried.add(identity)
                began = time.monotonic()
                self._try(path, step)
                self._charge(path[0].value, time.monotonic() - began)

    def _charge(self, page: str, seconds: float) -> None:
        self._seconds[page] += seconds
        if self._focus and len(self._focus.pages) > 1 and self._seconds[page] > self._focus.seconds_to_map:
            raise TooSlowToMap(page)

    def _try(self, path: Steps, step: Step) -> None:
        if not self._steps_left:
            raise OutOfSteps
        self._steps_left -= 1
        walker, seen = self._walker, self._seen
        before, visit = walker.visit(path), walker.then(step)
        if before.failure and before.steps[-1].action == "goto":
            raise NotMeasured(f"{before.steps[-1]} failed: {before.failure}")
        if visit.failure:
            seen.other["failures"].add(visit.failure)
            return
        effect, is_novel = visit.effect, seen.lacks(visit.view) and visit.view.page not in self._elsewhere
        if self._focus and is_novel and visit.view.page != before.view.page and self._leads_to_a_console(before):
            is_novel = False
        if step.action != "hover" and step.target and (control := before.view.find(step.target)):
            changed, wrote = gestures.is_noticed(before.view, effect, visit.view), effect.was_accepted
            self._presses.append(
                HostPress(steps=visit.steps, kind=control.kind, leads_to=control.leads_to, changed=changed, wrote=wrote)
            )
        if gestures.turns_page(before.view, effect, visit.view) and step.target:
            seen.other["pagers"].update(c.literal for c in [before.view.find(step.target)] if c)
        seen.absorb(walker, visit.model_copy(update={"effect": Effect()}))
        signs_out = asks_for_password(visit.view) and not asks_for_password(before.view)
        is_state = is_novel and not ((effect.may_have_written or signs_out) and self._wrote(before, visit))
        seen.absorb_effect(effect)
        if is_state:
            again = walker.visit(visit.steps)  # This may load the page anew, and then its controls have other ids.
            self._add_state(again, gestures.revealed(before.view, again.view))
        elif signs_out:
            walker.spoil()

    def _leads_to_a_console(self, before: Visit) -> bool:
        """A framework's own has many forms that are no part of the app, unless `pages` names it."""
        return bool(self._walker.tab.call("ways")["console"]) and before.steps[:1] not in self._consoles

    def _wrote(self, before: Visit, visit: Visit) -> bool:
        """A step wrote if a fresh load differs after it. If not, its requests are noted as reads."""
        walker, writes = self._walker, visit.effect.writes
        if any(request.method not in MAY_ONLY_READ for request in writes):
            return True
        again = walker.then(*before.steps)
        walker.lose_place()
        if again.failure or again.view.content != before.view.content:
            walker.spoil()
            return True
        for request in writes:
            request.reads = True
            walker.tab_factory.habits.reads.add(request.key)
        return False

    def _add_state(self, visit: Visit, revealed: list[Control]) -> None:
        walker, path, view = self._walker, visit.steps, visit.view
        signature, traits, pictures = walker.tab.call("signature"), walker.tab.call("traits"), []
        if len(path) == 1 or (not view.is_covered and len(revealed) == len(view.controls)):
            for width in (DESKTOP_WIDTH, PHONE_WIDTH):
                walker.tab.resize(width)
                pictures.append(walker.picture().path)
            walker.lose_place()
        self._states.append(
            HostState(
                steps=path,
                components=view.components,
                signature=signature,
                traits=traits,
                pictures=tuple(pictures),
                page=view.page,
                links={
                    page: c.name
                    for c in view.controls
                    if (page := c.leads_to.partition("?")[0]) in view.links and not c.leaves_app
                },
                content_size=view.content_size,
                longest_list=view.longest_list,
            )
        )
        if len(path) <= MAX_DEPTH:
            self._queue.append((path, view, revealed))
        shown = {control.literal for control in revealed}
        for form in forms_in(view):
            # A dialog that saves a choice is an editor too, though it creates nothing.
            if form.container and not form.text_fields and any(button.submits for button in form.buttons):
                self._seen.other["editors"].update(editor_kinds(form, path))
            names = [control for control in form.text_fields if takes(control) in ("text", "url")]
            if names and form.buttons and form.fields[0].literal in shown and not asks_for_password(view):
                self._forms.setdefault(form.key, (path, form))

    def _try_form(self, path: Steps, form: Form) -> None:
        walker, seen = self._walker, self._seen
        main = form.text_fields[0].field
        if main and main.value:
            seen.other["editors"].update(editor_kinds(form, path))
            return
        trier = Trier(walker, Lister(walker, seen.other["pagers"]), list(walker.tab_factory.starts))
        trials = replace(trier, most_trials=self._most_trials).send(path, form, TARGET)
        self._trials += len(trials)
        seen.other["failures"].update(trial.failure for trial in trials if trial.failure)
        for trial in trials:
            seen.other["problems"].update(trial.result.effect.failures(), trial.result.effect.exceptions)
        if any(button.submits for button in form.buttons) or any(t.result.effect.may_have_written for t in trials):
            seen.other["editors"].update(editor_kinds(form, path))
        if not (creation := trials[-1]).home:
            return
        self._flows.append(
            HostFlow(
                steps=(*path, *creation.filling, creation.commit),
                home=creation.home,
                opening=len(path),
                page=creation.afterwards.view.page if creation.afterwards else "",
            )
        )
        # Its own ways of refusing, failing and confirming are no part of any feature.
        seen.absorb(walker, walker.visit((*path, creation.commit)))
        walker.visit(path + creation.filling)
        seen.absorb(walker, walker.then(fault("status"), creation.commit))
        walker.lose_place()


def _query(view: View) -> set[str]:
    return {f"?{key}" for key in parse_qs(urlsplit(view.address).query)}


def _kinds(view: View) -> set[str]:
    return {control.kind for control in view.controls} | _query(view)


def _sorted(sets: dict[str, set[str]]) -> dict[str, tuple[str, ...]]:
    return {kind: tuple(sorted(values)) for kind, values in sets.items()}
