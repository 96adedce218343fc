"""Taking a step that may save something, and looking at a fresh load to see what it did."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from itertools import product

from pytest_pxbench.exploration.forms import DATES, IN_THE_PAGE, Form, editor_kinds, forms_in, same_form, takes
from pytest_pxbench.exploration.listing import Lister, Sighting
from pytest_pxbench.exploration.refusals import next_guesses
from pytest_pxbench.exploration.walker import Walker, stored
from pytest_pxbench.exploration.words import CANCELS
from pytest_pxbench.records.steps import WAIT, Step, Steps, goto, press
from pytest_pxbench.records.trace import Trial, Visit
from pytest_pxbench.records.view import BYSTANDER, RENAMED, TARGET, TOKENS, Control, View, mentions

MAX_PAGES_OF_A_FORM = 8
_MOST_MENDS = 8
_MOST_DEPENDENT_FIELDS = 4


def shows_at_once(trial: Trial) -> bool:
    """Whether the step itself put what was typed on the page, outside of the form."""

    def places(view: View) -> list[str]:
        return [text.component for text in view.texts if not text.live and mentions(text.text, trial.typed)]

    before, after = trial.before.view, trial.result.view
    is_new = places(after) != places(before) or not before.showing(trial.typed)
    return bool(after.showing(trial.typed)) and is_new and not after.holding(trial.typed) and not trial.continued


def is_a_search(trial: Trial) -> bool:
    """What was typed went into the address, and nothing was sent to be saved."""
    result = trial.result
    if trial.continued and not result.view.holding(trial.typed):
        return False  # A wizard may carry its answers in the address.
    return mentions(result.view.address.partition("?")[2], trial.typed) and not result.effect.may_have_written


def took(trial: Trial) -> bool:
    """Whether what was typed shows in the app, if only until a reload."""
    return bool(trial.typed) and not is_a_search(trial) and (bool(trial.home) or shows_at_once(trial))


def left_the_editor(trial: Trial) -> bool:
    """Whether the editor closed with nothing saved, or a question opened over it."""
    had, after = {control.literal for control in trial.before.view.controls}, trial.result.view
    field = after.holding(trial.typed)
    # The two may be readings of different loads, so their overlays' numbers cannot be compared.
    closed = not field or any(
        c.container == "dialog" and c.overlay != field.overlay and c.literal not in had for c in after.controls
    )
    # Some apps read with a POST whenever a dialog closes, so a request alone does not make a Cancel a Save.
    is_a_cancel = trial.commit == press("Escape") or (trial.commit.target and CANCELS.search(trial.commit.target.name))
    may_have_saved = took(trial) or (trial.result.effect.writes and not is_a_cancel)
    return closed and not (trial.failure or trial.continued or may_have_saved)


def _was_refused(trial: Trial) -> bool:
    let_go = trial.result.effect.was_accepted and not trial.result.view.holding(trial.typed)
    return not (trial.failure or took(trial) or let_go)


def prefixes(path: Steps) -> list[Steps]:
    return [path[:length] for length in range(1, len(path) + 1)]


@dataclass
class Trier:
    walker: Walker
    lister: Lister
    places: list[Steps] = field(default_factory=list)
    """Where something that was saved might show, likeliest first."""
    expected: tuple[str, ...] = ()
    """The tokens that the app holds already."""
    lasts: bool = True
    """False where nothing outlasts a reload, so that looking at a fresh load would tell nothing."""
    most_trials: float = math.inf

    def send(self, opening: Steps, form: Form, typed: str, *, with_exits: bool = False) -> list[Trial]:
        """Type a token into the form, and try each way of sending it until the token shows."""
        has_dates = any(takes(control).startswith(("date", "month")) for control in form.fields)
        held = form.view.holding(TARGET)
        mains = [held] if held and held in form.fields else form.likely_names
        trials: list[Trial] = []
        for main, date in product(mains, DATES if has_dates else DATES[:1]):
            for trial in self._send(opening, form, main, typed, date, with_exits and not trials):
                trials.append(trial)
                if not trial.leaving and (took(trial) or is_a_search(trial) or trial.is_held):
                    return trials
                if len(trials) >= self.most_trials:
                    return trials
        return trials + (self._mend(opening, form, mains[0], trials) if trials else [])

    def _mend(self, opening: Steps, form: Form, main: Control, earlier: list[Trial]) -> list[Trial]:
        """Read the refusal, and give the fields that it names other values."""
        trials: list[Trial] = []
        mended: dict[str, str] = {}
        tried: set[tuple[str, str]] = set()
        last = next((trial for trial in reversed(earlier) if not trial.leaving), None)
        for _ in range(_MOST_MENDS):
            if not last or not _was_refused(last) or len(earlier) + len(trials) >= self.most_trials:
                break
            if not (guesses := next_guesses(last.before.view, last.result.view, main.name, tried)):
                break
            mended |= guesses
            tried |= guesses.items()
            sent = self._send(opening, form, main, last.typed, DATES[-1], False, mended)
            trials += [trial for trial in sent if trial.failure or not trial.continued]
            last = trials[-1] if trials else last
        return trials

    def conclude(self, draft: Trial) -> Trial:
        """Wait, and then look at a fresh load if the step may have changed anything. The walker stands after it."""
        walker, result = self.walker, draft.result
        if draft.failure:
            return self._kept(draft.model_copy(update={"result": walker.pictured(result)}))
        before, after = draft.before.view, result.view
        moved = before.tokens != after.tokens or result.effect.may_have_written
        is_plain_exit = draft.leaving and not moved and not after.holding(draft.typed)
        result = result if is_plain_exit else walker.pictured(result)
        waited = walker.then(WAIT)
        # A deletion may wait for its undo to expire, and a row may go only then.
        result = result.model_copy(update={"effect": result.effect + waited.effect})
        trial = draft.model_copy(update={"result": result})
        if not self.lasts:
            walker.lose_place()
            return self._kept(trial.model_copy(update={"result": result.model_copy(update={"view": waited.view})}))
        sent = any(mentions(request.path, draft.typed) for request in result.effect.requests) and bool(draft.typed)
        stays = not draft.typed or shows_at_once(trial) or (sent and not is_a_search(trial))
        if not (result.effect.may_have_written or stays):
            return self._kept(trial)
        return self._kept(self._with_fresh_load(trial))

    def _with_fresh_load(self, trial: Trial) -> Trial:
        found, lasting = self._look_among_created(trial) if self.expected else self._look_for_the_first(trial)
        if lasting != set(self.expected):
            self.walker.spoil()
        home = found.path if trial.typed in found.tokens else ()
        seen = {"afterwards": found.visit, "lasting": tuple(sorted(lasting)), "home": home, "is_held": found.is_held}
        return trial.model_copy(update=seen)

    def _look_for_the_first(self, trial: Trial) -> tuple[Sighting, frozenset[str]]:
        found = self.lister.look_for([trial.typed], [*prefixes(trial.opening), *self.places])
        address, was_sent = trial.result.view.address, trial.result.effect.was_accepted
        if not found.path and shows_at_once(trial) and (was_sent or not mentions(address, trial.typed)):
            on_its_own_page = self.lister.look_for([trial.typed], [(goto(address),)])
            found = on_its_own_page if on_its_own_page.path else found
        return found, found.tokens

    def _look_among_created(self, trial: Trial) -> tuple[Sighting, frozenset[str]]:
        """The target counts only where it was. In a bin or a history, it is gone all the same."""
        wanted = [token for token in (trial.typed, BYSTANDER) if token == RENAMED or token in self.expected]
        found = self.lister.look_for(wanted, self.places)
        return found, found.tokens | ({TARGET} & set(found.first.view.tokens))

    def _send(
        self,
        opening: Steps,
        form: Form,
        main: Control,
        typed: str,
        date: str,
        with_exits: bool,
        mended: Mapping[str, str] | None = None,
    ) -> Iterator[Trial]:
        given = {**self.walker.tab_factory.scenario.settings.discovery.values, **(mended or {})}
        containers, guessed = editor_kinds(form, opening), form.is_guessed
        filling, seen = form.filling(main, typed, given, date), set[str]()
        for page in range(MAX_PAGES_OF_A_FORM):
            before = self.walker.visit(opening + filling)
            for _ in range(_MOST_DEPENDENT_FIELDS):
                earlier, form = form, same_form(before.view, form)
                if before.failure or not (more := form.completion(earlier, given, date)):
                    break
                filling += more
                before = self.walker.visit(opening + filling)
            before, form = self.walker.pictured(before), same_form(before.view, form)
            seen |= {control.literal for control in form.fields}
            commits = form.commits() or [press("Enter")]
            draft = Trial(
                opening=opening,
                filling=filling,
                commit=commits[0],
                typed=typed,
                containers=containers,
                before=before,
                result=before,
                guessed=guessed,
                overwrites=bool(main.field and main.field.value),
                replaces=bool(main.field and mentions(main.field.value, TARGET)),
            )
            if before.failure:
                yield self._kept(draft)
                return
            tried: list[Step] = []
            if with_exits and not page:
                for trial in self._exits(draft, form):
                    tried += [] if took(trial) or trial.result.effect.writes else [trial.commit]
                    yield trial
            onward = None
            for commit in [commit for commit in commits if commit not in tried] or commits[:1]:
                trial, onward = self._commit(draft, commit, form, seen)
                yield trial
                is_submit = commit.target and (button := before.view.find(commit.target)) and button.submits
                if onward or (is_submit and trial.result.effect.requests and not left_the_editor(trial)):
                    break
            if not onward:
                return
            form, guessed = onward, guessed or onward.is_guessed
            filling += (trial.commit, *form.filling(None, "", given, date))

    def _exits(self, draft: Trial, form: Form) -> Iterator[Trial]:
        draft = draft.model_copy(update={"leaving": True})
        if not IN_THE_PAGE & set(draft.containers):
            yield self._commit(draft, press("Escape"), None, set())[0]
        for step in form.exits():
            trial, onward = self._commit(draft, step, form, {control.literal for control in form.fields})
            if onward:
                continue  # It is a way on, and is taken again as one.
            yield trial
            if left_the_editor(trial):
                return

    def _commit(self, draft: Trial, commit: Step, form: Form | None, seen: set[str]) -> tuple[Trial, Form | None]:
        before = self.walker.visit(draft.opening + draft.filling)
        result = self.walker.then(commit)
        onward = _next_page(form, before.view, result, seen) if form and not result.failure else None
        seen_now = {"result": result, "continued": bool(onward), "changed": result.view.state != before.view.state}
        trial = self.conclude(draft.model_copy(update={"commit": commit, **seen_now}))
        return (trial.model_copy(update={"continued": False}), None) if trial.home else (trial, onward)

    def _kept(self, trial: Trial) -> Trial:
        return trial.model_copy(
            update={
                "before": stored(trial.before, [c.id for c in trial.before.view.controls if c.submits]),
                "result": stored(trial.result),
                "afterwards": trial.afterwards and stored(trial.afterwards),
            }
        )

    def answer(self, origin: Steps, step: Step, typed: str, containers: tuple[str, ...]) -> Trial:
        """Type a token into the browser's own prompt."""
        before: Visit = self.walker.pictured(self.walker.visit(origin))
        commit = step.model_copy(update={"value": typed})
        result = self.walker.then(commit)
        draft = Trial(opening=origin, commit=commit, typed=typed, containers=containers, before=before, result=result)
        return self.conclude(draft)


def _next_page(form: Form, before: View, result: Visit, seen: set[str]) -> Form | None:
    """The form's next page: other fields in its place, or a last look with only a button to press."""
    after = result.view
    had = {control.literal for control in before.controls}
    stays = {control.literal for control in form.fields} & {control.literal for control in after.controls}
    typed_in = [control for token in TOKENS if (control := before.holding(token))]
    if any(
        c.literal == field.literal and not (c.field and c.field.value) for field in typed_in for c in after.controls
    ):
        return None  # The field was emptied for the next entry.
    same_document = not any(request.kind == "page" for request in result.effect.requests)
    for later in forms_in(after, with_fields=False) if after.state != before.state else ():
        in_its_place = same_document and later.group == form.group
        if any(control.owner and control.in_row for control in (*later.fields, *later.buttons)):
            continue
        arrived = any(button.new and button.submits and button.literal not in had for button in later.buttons)
        fields = [control for control in later.fields if control.new and control.literal not in seen | had]
        floats_or_submits = later.container or any(button.submits for button in later.buttons)
        if fields and (in_its_place or arrived or (not stays and _carries_on(form, later))):
            return later
        if not later.fields and not stays and form.fields and (arrived or (in_its_place and floats_or_submits)):
            return later
    return None


def _carries_on(form: Form, later: Form) -> bool:
    """Whether the later form has a button of the earlier one, as each page of a wizard has its Next."""
    return not {button.literal for button in form.buttons}.isdisjoint(button.literal for button in later.buttons)
