"""Are the ways out, the safety nets and the unhappy states there?"""

import re
from contextlib import suppress

from playwright.sync_api import Page

from pytest_pxbench.browser.tab import StepFailed
from pytest_pxbench.browser.view import TARGET
from pytest_pxbench.discovery.creating import first_showing
from pytest_pxbench.discovery.forms import forms_in
from pytest_pxbench.discovery.verdict import tried_flow, working_flow
from pytest_pxbench.errors import NotAttempted
from pytest_pxbench.probes import _faults
from pytest_pxbench.probes.context import Measurement, ProbeContext, by_count, fails, holds, probe
from pytest_pxbench.records.steps import press

_UNDOES = re.compile(r"\b(undo|restore|bring back|put back)\b", re.IGNORECASE)
_A_SENTENCE = 4
"""Words."""
_PLACES = 4
_BETWEEN_CLICKS_MS = 300


@probe
def ways_out(context: ProbeContext) -> Measurement:
    """An editor that opens can be cancelled, and one that floats closes on Escape. Neither saves."""
    create, cancel = tried_flow(context.found, "create"), context.found.flows["cancel"]
    floats = not {"page", "inline", "native prompt"} & set(create.containers)
    findings = []
    with context.walker() as walker:
        view = walker.at(create.opening + create.filling)
        editor = next((field for form in forms_in(view) if (field := form.holding(TARGET))), None)
        if editor is None:
            return holds("The browser's own prompt can be cancelled.")
        picture = context.screenshot(walker.tab)
        if floats:
            effect = walker.do(press("Escape"))
            after = walker.tab.look()
            stays = any(form.holding(TARGET) for form in forms_in(after)) and after.state == view.state
            if stays or (effect.changed_data and after.showing(TARGET)):
                problem = "Escape does not close its editor" if stays else "Escape saves what was typed"
                steps = (*create.opening, *create.filling, press("Escape"))
                findings.append(context.finding(walker.tab, steps, problem, editor.id if stays else None))
        if cancel.status == "broken":
            walker.at(cancel.steps)
            findings.append(context.finding(walker.tab, cancel.steps, f"Cancelling fails: {cancel.detail}."))
        elif cancel.status != "works" and floats and "popover" not in create.containers:
            walker.at(create.opening)
            findings.append(context.finding(walker.tab, create.opening, "The editor has no control that leaves it."))
    return by_count(findings, "The editor can be left without saving.", [picture])


@probe
def guarded_loss(context: ProbeContext) -> Measurement:
    """Deleting asks first, or can be undone."""
    delete = working_flow(context.found, "delete")
    with context.walker(populated=True) as walker:
        before = walker.at(delete.opening)
        control = before.find(delete.commit[0].target) if delete.commit[0].target else None
        steps = context.from_scratch(delete.steps, populated=True)
        unguarded = context.finding(
            walker.tab, steps, "deletes at once, with no confirmation or undo", control.id if control else None
        )
        if delete.confirmed:
            return holds("Deleting is confirmed in a step of its own.", context.screenshot(walker.tab))
        walker.tab.accepts_dialogs = False
        effect = walker.walk(delete.commit)
        if any(kind == "confirm" for kind, _ in effect.dialogs) and not effect.changed_data:
            return holds(f"The browser asks first: “{effect.dialogs[0][1]}”", context.screenshot(walker.tab))
        after = walker.tab.look()
        if undo := next((control for control in after.controls if _UNDOES.search(control.name)), None):
            picture = context.screenshot(walker.tab, undo.id)
            walker.tab.walk([after.step("click", undo)])
            if first_showing(walker, TARGET, [context.found.home]):
                return holds(f"{undo} brings the entry back.", picture)
        return fails(unguarded)


@probe
def empty_state(context: ProbeContext) -> Measurement:
    """A list that is shown while it is empty says so."""
    create = working_flow(context.found, "create")
    home = context.found.home or create.opening[:1]
    with context.walker() as walker:
        try:
            empty = walker.at(home)
        except StepFailed:
            return holds("The list does not show until it has something in it.")
        ours = [text for text in empty.texts if text.new and not text.live]
        title = next((text for text in ours if text.kind != "control"), None)
        bare = title and context.finding(walker.tab, home, "heads an empty list, with nothing to say so", title.id)
        picture = context.screenshot(walker.tab)
        walker.at(create.steps)
        walker.walk(context.found.home)
        full = walker.tab.look()
        later = {re.sub(r"\d+", "", text.text) for text in full.texts}
        rows = {text.component for text in full.texts if TARGET in text.text}
        for text in ours:
            explains = text.kind == "text" and len(text.text.split()) >= _A_SENTENCE
            if explains or re.sub(r"\d+", "", text.text) not in later:
                return holds(f"With nothing in it, the list reads “{text.text}”.", picture)
        if any(text.component in rows and (text.in_row or text.kind != "heading") for text in ours):
            return holds("The list comes with entries, so it is not met empty.", picture)
        return fails(bare) if bare else holds("No empty list is shown: only the way to create.", picture)


@probe
def failed_save(context: ProbeContext) -> Measurement:
    """When the server fails a save, the user is told and what they typed is kept."""
    create = working_flow(context.found, "create")
    steps = (*create.opening, *create.filling, _faults.FAILING_SAVES, *create.commit)
    with context.walker() as walker:
        walker.at(create.opening[:1])
        usual, _ = _faults.read_along(walker, create.steps)
        walker.at(create.opening + create.filling)
        with _faults.on_writes(walker.tab, "status") as fault:
            read, effect = _faults.read_along(walker, create.commit, until_new=usual)
        if not fault.hits:
            return holds("Saving sends no request, so none can fail.")
        if _faults.replaced_the_page(effect) and "data" not in context.host_map.writes:
            return holds("The form is a plain post, so the server's own error page answers, as in the host.")
        told = sorted(read - usual) if not _faults.replaced_the_page(effect) else []
        kept = not create.filling or any(form.holding(TARGET) for form in forms_in(walker.tab.look()))
        if told and kept:
            return holds(f"The input stays, and the user reads “{told[0]}”.", context.screenshot(walker.tab))
        lacks = [text for text, met in (("nothing tells the user", told), ("what was typed is lost", kept)) if not met]
        problem = f"After a failed save, {' and '.join(lacks)}."
        return fails(context.finding(walker.tab, steps, problem), 0.5 if told else 0.25 if kept else 0.0)


@probe
def failed_load(context: ProbeContext) -> Measurement:
    """When the server fails to send the feature's data, the user is told."""
    create, home = working_flow(context.found, "create"), context.found.home
    if not home:
        raise NotAttempted("Nothing is stored, so nothing is ever loaded.")
    if not context.found.data_requests:
        return holds("The feature's data comes with the page, and has no request of its own to fail.")
    silence = None
    # A list that is in a menu and the palette need report its failure in only one of them.
    for place in list(dict.fromkeys([home, *(entry.steps for entry in context.found.entries)]))[:_PLACES]:
        with context.walker() as walker:
            walker.at(place[:1])
            usual = _faults.read_along(walker, place)[0]
            walker.at(create.steps)
            usual |= _faults.read_along(walker, place)[0]
            with _faults.on_loads(context, walker.tab, "status") as fault:
                read, _ = _faults.read_along(walker, place, until_new=usual)
            if told := sorted(read - usual):
                return holds(f"The user reads “{told[0]}”.", context.screenshot(walker.tab))
            if place == home and (not fault.hits or walker.tab.look().showing(TARGET)):
                return holds("The entries show even while the feature's own requests fail.")
            steps = (*create.steps, _faults.failing_loads(context), *home)
            problem = "After a failed load the entries are gone, and nothing says why."
            silence = silence or context.finding(walker.tab, steps, problem)
    assert silence
    return fails(silence)


@probe
def double_submit(context: ProbeContext) -> Measurement:
    """A second click while the save is under way creates nothing more."""
    create = working_flow(context.found, "create")
    if not create.filling:
        return holds("The browser's own prompt can be answered only once.")
    with context.walker() as walker:
        walker.at(create.opening + create.filling)
        plain = any(request.kind == "page" for request in walker.walk(create.commit).writes)
        walker.walk(context.found.home)
        once = len(walker.tab.look().showing(TARGET))
        view = walker.at(create.opening + create.filling)
        tab, (commit,) = walker.tab, create.commit
        button = view.find(commit.target) if commit.target else None
        point = tab.aim(button.id) if button else None
        with _faults.on_slow_posts(tab) if plain else _faults.on_writes(tab, "hold") as fault:
            if plain:
                tab.act(lambda: _send_twice(tab.page, point))
            else:
                walker.do(commit)
                if button is None and fault.hits:
                    tab.do(commit)
                elif button and point and fault.hits and tab.call("isShown", button.id):
                    tab.act(lambda: tab.page.mouse.click(*point))
        if not fault.hits:
            return holds("Saving is instant.")
        tab.settle()
        with suppress(StepFailed):
            walker.walk(context.found.home)
        shown = tab.look().showing(TARGET)
        if fault.hits > 1 and len(shown) > once:
            steps = (*create.steps, "Do that again before the server answers")
            return fails(context.finding(tab, steps, "was created twice by a double click", shown[-1]))
        return holds("Two clicks created one entry.", context.screenshot(tab))


def _send_twice(page: Page, point: tuple[float, float] | None) -> None:
    """Blind, since a page that is being left answers no questions."""
    for _ in range(2):
        page.mouse.click(*point) if point else page.keyboard.press("Enter")
        page.wait_for_timeout(_BETWEEN_CLICKS_MS)
