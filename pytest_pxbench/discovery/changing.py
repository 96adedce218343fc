"""Recognising rename, delete and switch by what they do to a target and a bystander."""

from collections.abc import Callable
from contextlib import suppress

from pytest_pxbench.browser.tab import Effect, StepFailed
from pytest_pxbench.browser.view import BYSTANDER, RENAMED, TARGET, mentions
from pytest_pxbench.discovery.exploring import Explorer, Move, Place
from pytest_pxbench.discovery.forms import DESTROYS, editor_kinds
from pytest_pxbench.discovery.walker import failures
from pytest_pxbench.records.feature import Flow
from pytest_pxbench.records.runs import FlowName
from pytest_pxbench.records.steps import Steps


class Changes:
    def __init__(self, explorer: Explorer, home: Steps, *, has_bystander: bool) -> None:
        self.flows: dict[FlowName, Flow] = {}
        self._explorer, self._walker = explorer, explorer.walker
        self._home, self._has_bystander = home, has_bystander

    def works(self, name: FlowName) -> bool:
        return name in self.flows and self.flows[name].status == "works"

    def on_move(self, move: Move) -> None:
        effect, step = move.effect, move.step
        if any(kind == "prompt" for kind, _ in effect.dialogs):
            self._walker.at(move.origin.path)
            answer = step.model_copy(update={"value": RENAMED})
            flow = Flow(status="broken", opening=move.origin.path, commit=(answer,), containers=("native prompt",))
            self._check_rename(flow, self._walker.attempt(answer))
            return
        if self.try_rename(move.arrival):
            return
        vanished = len(move.arrival.view.showing(TARGET)) < len(move.origin.view.showing(TARGET))
        destroys = bool(DESTROYS.search(move.control.name)) and step.action == "click"
        ends = not any(control.overlay or DESTROYS.search(control.name) for control in move.arrival.controls)
        if effect.changed_data or (destroys and (ends or vanished)):
            self._check_delete(move, named=destroys)
        picks = mentions(step.value or move.control.name, TARGET) and step.action in ("click", "select")
        if picks and ends and not destroys and move.had_effect:
            self._record("switch", Flow(status="works", opening=move.origin.path, commit=(step,)))

    def try_rename(self, place: Place) -> bool:
        """True if the place is an editor of the target."""
        for form in place.forms:
            if field := form.holding(TARGET):
                if not self.works("rename"):
                    filling = (place.view.step("fill", field, RENAMED),)
                    flow = Flow(
                        status="broken",
                        opening=place.path,
                        filling=filling,
                        commit=(form.commit(),),
                        containers=editor_kinds(form, place.path),
                    )
                    self._walker.at(place.path + filling)
                    self._check_rename(flow, self._walker.attempt(flow.commit[0]))
                return True
        return False

    def try_gestures(self, done: Callable[[], bool]) -> None:
        """Double and right clicks on the target, for designs that have no visible control for a flow."""
        for place in self._explorer.places:
            named = [control for control in place.controls if mentions(control.name, TARGET)]
            for action in ("dblclick", "rightclick") if named else ():
                with suppress(StepFailed):
                    move = self._explorer.move(place, named[0], place.view.step(action, named[0]))
                    if not self.try_rename(move.arrival) and move.arrival.controls:
                        self._explorer.follow([move.arrival], self.on_move)
            if named or done():
                return

    def _shown_afterwards(self, effect: Effect) -> tuple[set[str], Effect]:
        effect += self._walker.wait()
        tokens = (TARGET, BYSTANDER, RENAMED)
        try:
            self._walker.walk(self._home)
        except StepFailed:
            return set(), effect  # The way there went with the last thing in the list.
        finally:
            self._walker.lose_place()
        return {token for token in tokens if self._walker.tab.look().showing(token)}, effect

    def _check_rename(self, flow: Flow, effect: Effect) -> None:
        shown, effect = self._shown_afterwards(effect)
        if RENAMED not in shown:
            problem = "the new name is not there afterwards"
        elif TARGET in shown:
            problem = "the old name is still there beside the new one"
        else:
            problem = "another entry changed too" if self._lost_bystander(shown) else ""
        self._record("rename", _concluded(flow, effect, problem))

    def _check_delete(self, move: Move, *, named: bool) -> None:
        if self.works("delete"):
            return
        shown, effect = self._shown_afterwards(move.effect)
        opener = move.origin.path[-1].target
        asked_twice = bool(opener and DESTROYS.search(opener.name)) and move.control.container != "menu"
        in_editor = any(form.holding(TARGET) for form in move.origin.forms)
        in_question = move.control.container == "dialog" and not in_editor and len(move.origin.view.controls) <= 4
        flow = Flow(
            status="broken", opening=move.origin.path, commit=(move.step,), confirmed=asked_twice or in_question
        )
        about_target = any(step.target and TARGET in (step.target.name + step.target.row) for step in flow.steps)
        if TARGET not in shown and (named or not self._lost_bystander(shown)):
            problem = "another entry went too" if self._lost_bystander(shown) else ""
            self._record("delete", _concluded(flow, effect, problem))
        elif named and (about_target or move.control.owner == TARGET):
            self._record("delete", _concluded(flow, effect, "the entry is still there afterwards"))

    def _lost_bystander(self, shown: set[str]) -> bool:
        return self._has_bystander and BYSTANDER not in shown

    def _record(self, name: FlowName, flow: Flow) -> None:
        if name not in self.flows or (flow.status == "works" and not self.works(name)):
            self.flows[name] = flow


def _concluded(flow: Flow, effect: Effect, problem: str) -> Flow:
    return flow.model_copy(
        update={
            "status": "broken" if problem else "works",
            "detail": "; ".join([problem, *failures(effect)]) if problem else "",
            "failed_requests": tuple(failures(effect)),
            "exceptions": tuple(effect.exceptions),
        }
    )
