"""The whole search for a build's feature: look around, create something, and look again."""

from contextlib import suppress
from typing import get_args

from pytest_pxbench.browser.tab import StepFailed
from pytest_pxbench.browser.tab_factory import TabFactory, page_failure
from pytest_pxbench.browser.view import BYSTANDER, TARGET
from pytest_pxbench.builds.app import AppFailed
from pytest_pxbench.discovery.changing import Changes
from pytest_pxbench.discovery.creating import create, first_showing, judge_creation, retyped
from pytest_pxbench.discovery.exploring import Explorer, Move, Place
from pytest_pxbench.discovery.forms import CANCELS, DESTROYS, Form, editor_kinds, forms_in
from pytest_pxbench.discovery.host import PALETTE
from pytest_pxbench.discovery.host_map import HostMap
from pytest_pxbench.discovery.walker import OutOfSteps, Walker
from pytest_pxbench.records.feature import FeatureMap, Flow
from pytest_pxbench.records.runs import FlowName
from pytest_pxbench.records.steps import Steps

_BEST_FIRST = ("works", "unreached", "broken", "absent")


def discover(tab_factory: TabFactory, host_map: HostMap) -> FeatureMap:
    with Walker(tab_factory, tab_factory.scenario.settings.discovery.max_steps) as walker:
        return _Search(walker, host_map).run()


class _Search:
    def __init__(self, walker: Walker, host_map: HostMap) -> None:
        self._walker, self._explorer = walker, Explorer(walker, host_map)
        settings, starts = walker.tab_factory.scenario.settings, walker.tab_factory.starts
        self._roots = [
            *walker.tab_factory.given_ways,
            *(state.steps for state in host_map.states),
            (*starts[0], PALETTE),
        ]
        self._wanted = [flow for flow in settings.flows if flow not in ("create", "cancel")]
        self._flows: dict[FlowName, Flow] = {"create": Flow(status="absent", detail="no new form was found")}
        self._prompts: list[Move] = []
        self._setup: Steps = ()
        self._home: Steps = ()

    def run(self) -> FeatureMap:
        self._require_life()
        exhausted = False
        try:
            self._explorer.explore(self._roots, self._before_creating)
            self._create()
            if self._flows["create"].status == "works":
                self._change()
        except OutOfSteps:
            exhausted = True
        behind = {"works": "absent", "absent": "absent", "broken": "blocked", "unreached": "unreached"}
        missing = Flow.model_validate({"status": behind[self._flows["create"].status]})
        explorer = self._explorer
        return FeatureMap(
            surfaces=tuple(explorer.surfaces),
            entries=tuple(explorer.entries),
            flows={name: self._flows.get(name, missing) for name in get_args(FlowName)},
            setup=self._setup,
            home=self._home,
            new_content=explorer.new_content,
            data_requests=tuple(sorted(explorer.data_requests)),
            failed_requests=explorer.failed_requests,
            exceptions=explorer.exceptions,
            regressions=explorer.regressions,
            steps_taken=self._walker.taken,
            exhausted=exhausted,
        )

    def _require_life(self) -> None:
        for start in self._walker.tab_factory.starts:
            self._walker.at(start)
            if not (sign := page_failure(self._walker.tab)):
                return
        raise AppFailed(f"None of its pages works: {sign}")

    def _before_creating(self, move: Move) -> None:
        if any(kind == "prompt" for kind, _ in move.effect.dialogs):
            self._prompts.append(move)
        elif move.effect.changed_data and not any(request.failed for request in move.effect.writes):
            self._offer(Flow(status="unreached", detail=f"{move.control} saves something, but takes no name"))

    def _offer(self, flow: Flow) -> None:
        now = self._flows["create"]
        if _BEST_FIRST.index(flow.status) < _BEST_FIRST.index(now.status) or (flow.commit and not now.commit):
            self._flows["create"] = flow

    def _create(self) -> None:
        explorer, walker = self._explorer, self._walker
        places = [*explorer.doorways, *(place.path for place in explorer.places if place.depth), *self._roots]
        editors = [(place, form) for place in explorer.places for form in place.forms if form.text_fields]
        editors.sort(key=lambda editor: len(editor[0].path))
        for key in dict.fromkeys(form.key for _, form in editors):
            ways = [(place, form) for place, form in editors if form.key == key]
            place, form = ways[0]
            with suppress(StepFailed):
                flow, self._home = create(walker, place.path, form, places)
                self._offer(flow.model_copy(update={"containers": editor_kinds(form, place.path)}))
                if flow.status == "works":
                    self._add_bystander([way.path for way, _ in ways])
                if self._flows["create"].opening == place.path:
                    self._find_cancel(place, form)
                if flow.status == "works":
                    return
        for move in self._prompts:
            walker.at(move.origin.path)
            answer = move.step.model_copy(update={"value": TARGET})
            flow = Flow(status="broken", opening=move.origin.path, commit=(answer,), containers=("native prompt",))
            flow, self._home = judge_creation(walker, flow, walker.attempt(answer), places)
            self._offer(flow)
            if flow.status == "works":
                self._flows["cancel"] = Flow(status="works", opening=flow.opening, commit=(move.step,))
                self._add_bystander([flow.opening])
                return

    def _add_bystander(self, openings: list[Steps]) -> None:
        """The first way in may be an empty state's button, which the target has just sent away."""
        flow = self._flows["create"]
        self._setup = flow.steps
        for opening in dict.fromkeys(openings) if self._home else ():
            steps = opening + retyped(flow.filling + flow.commit, BYSTANDER)
            with suppress(StepFailed):
                self._walker.walk(steps)
                if first_showing(self._walker, BYSTANDER, [self._home]):
                    # A form that overwrites one value, like a setting, has room for no second thing.
                    self._setup += steps if self._walker.tab.look().showing(TARGET) else ()
                    return

    def _find_cancel(self, place: Place, form: Form) -> None:
        flow = self._flows["create"]
        self._flows["cancel"] = Flow(status="absent")
        exits = [b for b in form.buttons if b != form.submit and not DESTROYS.search(b.name) and not b.disabled]
        exits += [c for c in place.controls if c not in exits and c.overlay and CANCELS.search(c.name)]
        for control in sorted(exits, key=lambda c: (not CANCELS.search(c.name), "close" in c.name.lower()))[:4]:
            step = place.view.step("click", control)
            with suppress(StepFailed):
                self._walker.at(place.path + flow.filling)
                effect = self._walker.attempt(step)
                left = not any(later.holding(TARGET) for later in forms_in(self._walker.tab.look()))
                asks = any(DESTROYS.search(c.name) and c.overlay for c in self._walker.tab.look().controls)
                kept = effect.changed_data and bool(self._walker.tab.look().showing(TARGET))
                if left or asks or CANCELS.search(control.name):
                    problem = "it saves what was typed" if kept else "" if left or asks else "the editor stays open"
                    self._flows["cancel"] = Flow(
                        status="broken" if problem else "works",
                        detail=problem,
                        opening=flow.opening,
                        filling=flow.filling,
                        commit=(step,),
                    )
                    return

    def _change(self) -> None:
        explorer = self._explorer
        changes = Changes(explorer, self._home, has_bystander=self._setup != self._flows["create"].steps)
        doorways = list(explorer.doorways)

        def done() -> bool:
            return all(name in changes.flows for name in self._wanted)

        try:
            if self._home:
                explorer.start_again(self._setup)
                explorer.explore([self._home, *doorways], changes.on_move)
            else:
                # Nothing outlasts a reload, so every path begins by creating the target again.
                self._setup, steps = (), self._setup
                explorer.start_again(())
                explorer.explore([steps], changes.on_move)
            if not done() and self._home:
                explorer.explore([root for root in self._roots if root not in doorways], changes.on_move)
            for place in explorer.places if "rename" not in changes.flows else ():
                with suppress(StepFailed):
                    changes.try_rename(place)
            if not done():
                changes.try_gestures(done)
        finally:
            self._flows |= changes.flows
