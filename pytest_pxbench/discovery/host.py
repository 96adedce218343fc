"""Exploring the untouched host, breadth first."""

from collections import defaultdict, deque
from collections.abc import Collection
from contextlib import suppress
from urllib.parse import parse_qs, urlsplit

from pytest_pxbench.browser.tab import Effect, StepFailed
from pytest_pxbench.browser.tab_factory import TabFactory
from pytest_pxbench.browser.view import Control, Known, View
from pytest_pxbench.builds.relay import Fault
from pytest_pxbench.discovery import moves
from pytest_pxbench.discovery.creating import create
from pytest_pxbench.discovery.forms import CANCELS, Form, editor_kinds, forms_in
from pytest_pxbench.discovery.host_map import HostFlow, HostMap, HostState
from pytest_pxbench.discovery.walker import OutOfSteps, Walker, failures, masked
from pytest_pxbench.records.steps import Step, Steps, press

MAX_DEPTH = 3
MAX_FLOWS = 3
LOADS = 6
PALETTE = press("Control+k")


def explore_host(tab_factory: TabFactory) -> HostMap:
    with Walker(tab_factory, tab_factory.scenario.settings.discovery.max_steps) as walker:
        return _HostExplorer(walker).explore()


class _HostExplorer:
    def __init__(self, walker: Walker) -> None:
        self._walker = walker
        self._queue: deque[tuple[Steps, View, list[Control]]] = deque()
        self._tried: set[object] = set()
        self._states: list[HostState] = []
        self._forms: dict[tuple[str, ...], tuple[Steps, Form]] = {}
        self._flows: list[HostFlow] = []
        self._controls: defaultdict[str, set[str]] = defaultdict(set)
        self._style: defaultdict[str, set[str]] = defaultdict(set)
        self._texts: defaultdict[str, set[str]] = defaultdict(set)
        self._seen: defaultdict[str, set[str]] = defaultdict(set)

    def explore(self) -> HostMap:
        exhausted = False
        try:
            for start in self._walker.tab_factory.starts:
                view = self._walker.reload(start)
                self._absorb(view, self._walker.arrival)
                self._add_state(start, view, list(view.controls), self._load_again(start))
            while self._queue:
                self._expand(*self._queue.popleft())
            for steps in self._walker.tab_factory.given_ways:
                self._follow(steps)
            for path, form in self._forms.values():
                if len(self._flows) < MAX_FLOWS:
                    with suppress(StepFailed):
                        self._try_form(path, form)
        except OutOfSteps:
            exhausted = True
        seen = defaultdict(tuple, _sorted(self._seen))
        style = _sorted(self._style)
        return HostMap(
            known=Known(
                elements=seen["marks"],
                controls=_sorted(self._controls),
                rules=style.pop("rules", ()),
                variables=style.pop("variables", ()),
            ),
            states=tuple(self._states),
            flows=tuple(self._flows),
            editors=seen["editors"],
            places=seen["places"],
            style=style,
            texts=_sorted(self._texts),
            requests=seen["requests"],
            problems=seen["problems"],
            writes=seen["writes"],
            withheld=seen["withheld"],
            exhausted=exhausted,
        )

    def _load_again(self, start: Steps) -> set[str]:
        """Learn what changes by itself, such as adverts and random ids. Returns the components that showed."""
        components: set[str] = set()
        for _ in range(LOADS - 1):
            self._walker.lose_place()
            self._absorb(view := self._walker.reload(start), self._walker.arrival)
            components |= view.components
        return components

    def _follow(self, steps: Steps) -> None:
        """What the host has on a scenario's own way to the feature is no part of the feature."""
        with suppress(StepFailed):
            for end in range(1, len(steps) + 1):
                self._absorb(self._walker.at(steps[:end]), self._walker.arrival)

    def _expand(self, path: Steps, view: View, controls: list[Control]) -> None:
        candidates: list[tuple[object, Step]] = [*moves.hovers(view, controls)]
        for control in moves.sample(view, controls):
            if not CANCELS.search(control.name):
                everywhere = control.place == "chrome" or control.overlay
                key = control.leads_to or (control.kind, None if everywhere else view.page)
                candidates.append((key, moves.operate(view, control)))
        if len(path) == 1:
            candidates.append((PALETTE, PALETTE))
        for identity, step in candidates:
            if identity not in self._tried:
                self._tried.add(identity)
                with suppress(StepFailed):
                    self._try(path, step)

    def _try(self, path: Steps, step: Step) -> None:
        before = self._walker.at(path)
        effect = self._walker.attempt(step)
        after = self._walker.tab.look()
        if any(c.field and c.field.type == "password" for c in after.controls) and len(after.controls) < 8:
            self._walker.spoil()  # That was a sign-out.
        novel = self._is_novel(after)
        self._absorb(after, effect)
        # Some apps note every move in the browser's storage, so that alone is no change of data.
        moved = after.page != before.page or any(control.overlay is not None for control in after.controls)
        if novel and not effect.writes and (moved or not effect.stored):
            self._add_state((*path, step), after, moves.revealed(before, after))

    def _is_novel(self, view: View) -> bool:
        kinds = {control.kind for control in view.controls if not control.chosen}
        return view.page not in self._controls or not (kinds | _query(view)) <= self._seen["kinds"]

    def _add_state(self, path: Steps, view: View, revealed: list[Control], at_times: Collection[str] = ()) -> None:
        self._states.append(HostState(steps=path, components=tuple(sorted({*view.components, *at_times}))))
        if len(path) <= MAX_DEPTH:
            self._queue.append((path, view, revealed))
        for form in forms_in(view):
            if form.text_fields and form.submit and form.fields[0] in revealed:
                self._seen["editors"].update(editor_kinds(form, path))
                main = form.text_fields[0].field
                if main and not main.value and not any(c.field and c.field.type == "password" for c in form.fields):
                    self._forms.setdefault(form.key, (path, form))

    def _try_form(self, path: Steps, form: Form) -> None:
        walker = self._walker
        flow, home = create(walker, path, form, walker.tab_factory.starts)
        self._seen["problems"].update(flow.failed_requests, flow.exceptions)
        if flow.status != "works" or not home:
            return
        self._flows.append(HostFlow(steps=flow.steps, home=home))
        # Its own ways of refusing, failing and confirming are no part of any feature.
        walker.at(path)
        effect = walker.walk(flow.commit)
        self._absorb(walker.tab.look(), effect)
        walker.lose_place()
        walker.at(path + flow.filling)
        walker.tab.app.relay.faults.append(Fault("status", lambda request: request.writes))
        effect = walker.walk(flow.commit)
        walker.tab.app.relay.clear_faults()
        self._seen["writes"].update(request.kind for request in effect.writes)
        self._absorb(walker.tab.look(), effect)

    def _absorb(self, view: View, effect: Effect) -> None:
        tab = self._walker.tab
        self._controls[view.page].update(key for c in view.controls for key in (c.literal, c.kind))
        self._seen["kinds"].update((control.kind for control in view.controls), _query(view))
        self._seen["marks"].update(view.marks)
        self._seen["places"].update(control.place for control in view.controls)
        self._seen["requests"].update(masked(request) for request in effect.requests)
        self._seen["writes"].update(request.kind for request in effect.writes)
        self._seen["problems"].update(failures(effect), failures(effect, with_ids=True), effect.exceptions)
        self._seen["withheld"].update(effect.withheld)
        for text in view.texts:
            self._texts["data" if text.in_row else text.kind].add(text.text)
        self._texts["text"].update(message for _, message in effect.dialogs)
        for kind, values in tab.call("vocabulary").items():
            self._style[kind].update(values)


def _query(view: View) -> set[str]:
    return {f"?{key}" for key in parse_qs(urlsplit(view.address).query)}


def _sorted(sets: dict[str, set[str]]) -> dict[str, tuple[str, ...]]:
    return {kind: tuple(sorted(values)) for kind, values in sets.items()}
