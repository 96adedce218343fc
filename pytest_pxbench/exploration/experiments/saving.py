"""Sending the form to a server that fails, drops the connection or is slow, and sending it empty."""

from pytest_pxbench.exploration.experiments.inherited import in_the_host
from pytest_pxbench.exploration.experiments.setting import Experiment, Setting, observed
from pytest_pxbench.exploration.inspection import Inspector
from pytest_pxbench.exploration.walker import Walker
from pytest_pxbench.records.effects import Effect
from pytest_pxbench.records.feature import Flow
from pytest_pxbench.records.steps import MEND, WAIT, Step, fault
from pytest_pxbench.records.trace import Observations, Visit

_RETRIES = 4
"""Rounds of timers to let pass, for clients that retry before they give up."""


def replaced_the_page(effect: Effect) -> bool:
    return any(request.injected and request.kind == "page" for request in effect.requests)


def wait_out_retries(walker: Walker) -> list[Visit]:
    visits: list[Visit] = []
    while walker.tab.has_timers and len(visits) < _RETRIES:
        visits.append(walker.pictured(walker.then(WAIT)))
    return visits


def _save(setting: Setting) -> Observations:
    create = setting.found.flows["create"]
    if not create.commit:
        return Observations()
    trails: dict[str, list[Visit]] = {}
    with setting.walker() as walker:
        inspector = Inspector(walker)
        if create.filling and create.commit[0] not in create.filling:
            refused = walker.visit(create.opening + create.commit)
            # A form may rightly have no way to be sent empty, and a server's own error page is not the feature.
            if not refused.failure and all((request.status or 0) < 500 for request in refused.effect.requests):
                trails["empty"] = [inspector.look(refused)]
        walker.lose_place()
        filled = walker.visit(create.opening + create.filling)
        failed = walker.then(fault("status"), *create.commit)
        is_shown = failed.effect.met_a_fault and not replaced_the_page(failed.effect)
        trails["status"] = [filled, inspector.look(failed) if is_shown else walker.pictured(failed)]
        if failed.effect.met_a_fault and create.status == "works":
            trails["status"] += wait_out_retries(walker)
            walker.lose_place()
            filled = walker.visit(create.opening + create.filling)
            trails["drop"] = [filled, walker.pictured(walker.then(fault("drop"), *create.commit))]
            walker.lose_place()
            trails |= _send_twice(setting, walker, create, is_plain=replaced_the_page(failed.effect))
    return observed(trails | {"host": in_the_host(setting, [*trails.get("empty", ()), *trails["status"]])})


def _send_twice(setting: Setting, walker: Walker, create: Flow, *, is_plain: bool) -> dict[str, list[Visit]]:
    filled, (commit,) = walker.visit(create.opening + create.filling), create.commit
    trails = {}
    if is_plain:
        sent = [walker.then(fault("hold"), Step(action="twice", target=commit.target))]
    else:
        sent = [walker.then(fault("hold"), commit)]
        trails["hold"] = [filled, walker.pictured(sent[0])]
        button, view = commit.target and filled.view.find(commit.target), sent[0].view
        # The button may have another name by now.
        again = next((view.step("click", c) for c in view.controls if button and c.id == button.id), None)
        if create.filling and (again or not commit.target):
            sent.append(walker.then(again or commit))
    answered = walker.then(MEND)
    listed = walker.then(WAIT, *setting.found.home)
    return trails | {"twice": [filled, *sent, answered, walker.pictured(listed)]}


SAVING = Experiment("failing-saves", _save)
