"""Switching: choosing a thing by its name changes what the app shows."""

from collections.abc import Iterator

from pytest_pxbench.flows.kind import FlowKind, Searched
from pytest_pxbench.records.feature import Flow
from pytest_pxbench.records.steps import begins_with
from pytest_pxbench.records.view import TARGET, mentions


def _recognise(search: Searched) -> Iterator[Flow]:
    others = [search.earlier[name].steps for name in ("rename", "delete")]
    picks: list[tuple[bool, int, Flow]] = []
    for move in search.trace.moves:
        step, view = move.steps[-1], move.visit.view
        if not (move.control and move.changed and move.visit.populated and step.action in ("click", "select")):
            continue
        name = step.value or move.control.name
        opens_more = any(control.overlay is not None for control in move.offered) or view.holding(TARGET)
        # "Delete NAME" holds the name too. A name alone may lead on to such a control, and is still a choice.
        acts_on_it = name != TARGET and any(begins_with(steps, move.steps) for steps in others)
        if mentions(name, TARGET) and not (opens_more or acts_on_it or move.visit.effect.dialogs):
            picks.append(
                (
                    name != TARGET,
                    len(picks),
                    Flow(status="works", opening=move.steps[:-1], commit=(step,), populated=True),
                )
            )
    yield from (flow for *_, flow in sorted(picks))


SWITCH = FlowKind("switch", "Choosing the entry changes what the app shows.", recognise=_recognise, needs="create")
