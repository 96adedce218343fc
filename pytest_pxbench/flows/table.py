"""The kinds of flow, and reading the whole feature out of a trace."""

import re
from collections.abc import Iterable
from itertools import filterfalse

from pytest_pxbench.errors import Refusal
from pytest_pxbench.exploration.host_map import HostMap
from pytest_pxbench.flows.bulk import BULK
from pytest_pxbench.flows.cancel import CANCEL
from pytest_pxbench.flows.create import CREATE
from pytest_pxbench.flows.delete import DELETE
from pytest_pxbench.flows.edit import EDIT
from pytest_pxbench.flows.export import EXPORT
from pytest_pxbench.flows.filter import FILTER
from pytest_pxbench.flows.importing import IMPORT
from pytest_pxbench.flows.kind import FlowKind, Searched, trial_of
from pytest_pxbench.flows.paginate import PAGINATE
from pytest_pxbench.flows.rename import RENAME
from pytest_pxbench.flows.reorder import REORDER
from pytest_pxbench.flows.search import SEARCH
from pytest_pxbench.flows.sort import SORT
from pytest_pxbench.flows.switch import SWITCH
from pytest_pxbench.flows.toggle import TOGGLE
from pytest_pxbench.flows.view import VIEW
from pytest_pxbench.flows.wizard import WIZARD
from pytest_pxbench.records.feature import Entry, FeatureMap, Flow, Surface
from pytest_pxbench.records.runs import FlowName
from pytest_pxbench.records.steps import Steps
from pytest_pxbench.records.trace import Trace, Trial, Visit

_READING = (PAGINATE, SEARCH, FILTER, SORT, EXPORT)
_WRITING = (CREATE, RENAME, DELETE, SWITCH, CANCEL, VIEW, EDIT, TOGGLE, REORDER, BULK, WIZARD, IMPORT)
KINDS = {kind.name: kind for kind in (*_READING, *_WRITING)}
_BEST_FIRST = ("works", "unreached", "broken")


def register(kinds: Iterable[FlowKind]) -> None:
    """Add the kinds that plugins give."""
    for kind in kinds:
        if not isinstance(kind, FlowKind) or not re.fullmatch(r"[a-z0-9_-]+\.[a-z0-9_.-]+", kind.name):
            name = getattr(kind, "name", kind)
            raise Refusal(f"pytest_pxbench_flows gave {name!r}. Give a FlowKind with a name like 'acme.approve'.")
        KINDS[kind.name] = kind


def require_known(names: Iterable[FlowName], where: object) -> None:
    for name in names:
        if name not in KINDS:
            raise Refusal(f"{where}: no plugin adds the flow {name!r}. Return it from pytest_pxbench_flows.")


def flows_in(trace: Trace, declared: tuple[FlowName, ...]) -> dict[FlowName, Flow]:
    flows: dict[FlowName, Flow] = {}
    for name, kind in KINDS.items():
        if kind.recognise is None:
            continue
        seen = kind.recognise(Searched(trace, declared, flows))
        flows[name] = min(seen, key=lambda flow: _BEST_FIRST.index(flow.status), default=None) or _missing(
            kind, trace, flows
        )
    return flows


def shows_all(declared: tuple[FlowName, ...], trace: Trace) -> bool:
    """Whether each declared flow that acts on created things was seen to work."""
    flows = flows_in(trace, declared)
    return all(flows[name].status == "works" for name in declared if KINDS[name].needs)


def unexplored(trace: Trace) -> list[str]:
    """What the search could not operate. While there is any, no flow is called absent."""
    steps: list[Visit | Trial] = [*(move.visit for move in trace.moves if move.depth), *trace.trials, *trace.failures]
    reasons = [step.failure for step in steps if step.failure]
    reasons += [why for why, _ in trace.inoperable]
    return list(dict.fromkeys(reasons))


def _missing(kind: FlowKind, trace: Trace, earlier: dict[FlowName, Flow]) -> Flow:
    behind = earlier[kind.needs].status if kind.needs else earlier["create"].status if earlier else "works"
    if behind == "broken" and kind.needs:
        return Flow(status="blocked")
    if behind == "unreached":
        return Flow(status="unreached")
    if reasons := unexplored(trace):
        return Flow(status="unreached", detail=reasons[0])
    return Flow(status="absent")


def feature_in(trace: Trace, host_map: HostMap, declared: tuple[FlowName, ...]) -> FeatureMap:
    flows = flows_in(trace, declared)
    failed_requests: dict[str, Surface] = {}
    exceptions: dict[str, Surface] = {}
    regressions: dict[str, Steps] = {}
    for move in trace.moves:
        effect, here = move.visit.effect, Surface(steps=move.steps, populated=move.visit.populated)
        for message in sorted(filterfalse(host_map.had, set(effect.exceptions))):
            exceptions.setdefault(message, here)
        for failure in sorted(filterfalse(host_map.had, set(effect.failures()))):
            if not (move.depth or move.offered or failure.split()[1] not in host_map.requests):
                regressions.setdefault(failure, move.steps)
            elif failure.startswith("GET") or " answered 5" in failure:  # Our own guesses may rightly be refused.
                failed_requests.setdefault(failure, here)
    before_changes = (visit for visit in trace.visits if not visit.populated)
    reads = (request for visit in before_changes for request in visit.effect.requests if request.kind == "data")
    creation = trial_of(trace, flows["create"])
    return FeatureMap(
        surfaces=tuple(
            Surface(steps=move.steps, populated=move.visit.populated) for move in trace.moves if move.is_surface
        ),
        entries=tuple(
            Entry(control=str(c), component=c.component, place=c.place, steps=move.steps, effective=move.changed)
            for move in trace.moves
            if move.depth == 1 and not move.visit.populated and not move.visit.failure and (c := move.control)
        ),
        flows=flows,
        setup=trace.setup,
        home=creation.home if creation else (),
        new_content=any(
            text.new and text.kind != "control"
            for move in trace.moves
            if not move.depth
            for text in move.visit.view.texts
        ),
        has_fields=any(c.field for move in trace.moves for c in move.offered),
        data_requests=tuple(sorted({r.key for r in reads if not r.writes} - {*host_map.requests, *trace.habits.polls})),
        failed_requests=failed_requests,
        exceptions=exceptions,
        regressions=regressions,
        steps_taken=trace.steps_taken,
        exhausted=trace.exhausted,
    )
