"""Backing out of a deletion: declining the browser's question, or pressing whatever it offers afterwards."""

from pytest_pxbench.exploration.experiments.setting import Experiment, Setting, observed
from pytest_pxbench.exploration.words import UNDOES
from pytest_pxbench.records.steps import WAIT
from pytest_pxbench.records.trace import Observations, Visit
from pytest_pxbench.records.view import BYSTANDER, TARGET, mentions

_MOST_OFFERS = 4


def _back_out(setting: Setting) -> Observations:
    delete, home = setting.found.flows["delete"], setting.trace.home if setting.found.home else ()
    if delete.status != "works" or delete.confirmed:
        return Observations()
    move = next(move for move in setting.trace.moves if move.visit.populated and move.steps == delete.steps)
    trails: dict[str, list[Visit]] = {}
    with setting.walker() as walker:
        walker.start_from(setting.found.setup)
        trails["before"] = [walker.pictured(walker.visit(delete.opening))]
        if move.visit.effect.asked("confirm") is not None:
            declined = walker.then(delete.commit[0].model_copy(update={"action": "decline"}))
            trails["declined"] = [declined, walker.pictured(walker.then(WAIT, *home))]
            return observed(trails)
        offers = [c for c in move.visit.view.controls if c in move.offered or c.live]
        offers = [c for c in offers if not (mentions(c.name, BYSTANDER) or (c.owner == BYSTANDER and c.in_row))]
        offers.sort(key=lambda control: (not UNDOES.search(control.name), not control.live))
        for number, offer in enumerate([c for c in offers if not c.field and not c.disabled][:_MOST_OFFERS]):
            deleted = walker.pictured(walker.visit(delete.steps))
            control = next((c for c in deleted.view.controls if c.literal == offer.literal), None)
            pressed = walker.then(deleted.view.step("click", control)) if control else deleted
            trails[f"offer {number}"] = trail = [deleted, pressed, walker.then(WAIT, *home)]
            if TARGET in trail[-1].view.tokens:
                break
            walker.spoil()
    return observed(trails)


UNDOING = Experiment("undoing", _back_out, "all")
