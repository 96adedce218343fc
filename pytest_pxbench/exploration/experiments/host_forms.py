"""Sending the host's own forms in the build."""

from pytest_pxbench.exploration.experiments.setting import Experiment, Setting, observed
from pytest_pxbench.exploration.listing import Lister
from pytest_pxbench.records.steps import WAIT, retyped
from pytest_pxbench.records.trace import Observations, Visit
from pytest_pxbench.records.view import TARGET, TOKENS


def _send(setting: Setting) -> Observations:
    trails: dict[str, list[Visit]] = {}
    flows = () if setting.host_map.only_looks else setting.host_map.flows
    with setting.walker() as walker:
        lister = Lister(walker, set(setting.host_map.pagers))
        # Each has a token of its own, so that they can share one app.
        for token, flow in zip(TOKENS, flows, strict=False):
            steps = retyped(flow.steps, TARGET, token)
            for is_alone in (False, True) if trails else (True,):
                if is_alone:  # An earlier form may have taken this one's way in with it.
                    walker.spoil()
                sent = walker.pictured(walker.visit(steps) if is_alone else walker.then(*steps))
                walker.then(WAIT)
                found = lister.look_for([token], [flow.home])
                trails[token] = [sent.model_copy(update={"steps": steps}), found.visit]
                if found.path:
                    break
    return observed(trails)


HOST_FORMS = Experiment("host-forms", _send, "nothing")
