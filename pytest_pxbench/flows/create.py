"""Creating: what was typed shows as a new thing, on whichever page or screen."""

from collections.abc import Iterator

from pytest_pxbench.exploration.trials import is_a_search, left_the_editor, shows_at_once, took
from pytest_pxbench.flows.kind import FlowKind, Search, held_to
from pytest_pxbench.records.feature import Flow
from pytest_pxbench.records.trace import Trace, Trial
from pytest_pxbench.records.view import TARGET

SENT_AWAY = "the form was accepted, but what it sent shows nowhere to this user"


def it_shows(_: Trace, trial: Trial) -> str | None:
    if took(trial):
        return None
    effect = trial.result.effect
    unseen = "what was saved shows nowhere" if effect.was_accepted else "nothing was saved"
    return next(iter([*effect.failures(), *effect.exceptions]), unseen)


def _doubt(search: Search, trial: Trial) -> str:
    """Why a create that showed nothing may not be broken."""
    if trial.failure:
        return trial.failure
    earlier = (each for each in search.trace.trials if each.opening == trial.opening and each.continued)
    if any(text.is_ours and text.in_row for each in earlier for text in each.result.view.texts):
        return "what was typed showed in a list, and scripts could not tell whether the form had ended"
    if trial.continued:
        return "the form has more pages than scripts go through"
    effect, view = trial.result.effect, trial.result.view
    crashed = effect.exceptions or any(r.status in (404, 405) or (r.status or 0) >= 500 for r in effect.writes)
    saved = effect.stored or any(not request.failed and request.kind == "data" for request in effect.writes)
    refused = [str(control) for control in view.controls if control.field and control.field.invalid]
    stays = view.holding(TARGET) or (refused and trial.filling)
    if stays and not crashed and not saved and (refused or trial.guessed):
        return f"{', '.join(refused) or 'the form'} refused our plausible values"
    # A message or a report is rightly out of its sender's sight.
    if effect.was_accepted and not {"rename", "delete", "switch"} & set(search.declared):
        return SENT_AWAY
    return ""


def _recognise(search: Search) -> Iterator[Flow]:
    trials = [trial for trial in search.trace.trials if trial.typed == TARGET and not trial.leaving]
    searches = {trial.opening for trial in trials if is_a_search(trial)}
    last_pages = {trial.opening: len(trial.filling) for trial in trials}
    sent = [trial for trial in trials if took(trial) or trial.opening not in searches]
    sent = [trial for trial in sent if not trial.continued or len(trial.filling) >= last_pages[trial.opening]]
    for trial in sorted(sent, key=lambda trial: (not trial.result.effect.writes, left_the_editor(trial))):
        flow = held_to([it_shows], search.trace, trial)
        if flow.status == "works":
            yield flow.model_copy(
                update={"detail": "" if shows_at_once(trial) else "it did not show where the form left off"}
            )
        else:
            doubt = _doubt(search, trial)
            yield flow.model_copy(update={"status": "unreached", "detail": doubt}) if doubt else flow
    for move in search.trace.moves:
        effect = move.visit.effect
        saves = effect.stored or (effect.writes and not any(request.failed for request in effect.writes))
        if move.control and saves and not move.visit.populated and not sent:
            yield Flow(status="unreached", detail=f"{move.control} saves something, but takes no name")


CREATE = FlowKind("create", f"“{TARGET}” was created, and shows.", _recognise)
