"""Can the build still do what the host could?"""

from collections.abc import Iterator

from pytest_pxbench.browser.operating import COVERED
from pytest_pxbench.exploration.experiments.host_controls import HOST_CONTROLS
from pytest_pxbench.exploration.experiments.host_forms import HOST_FORMS
from pytest_pxbench.flows.exercising import HOST_FLOWS, HOST_FLOWS_BEFORE, LISTING
from pytest_pxbench.flows.law import listed
from pytest_pxbench.probes._intent import visit_to
from pytest_pxbench.probes._laws import findings_in, new_in_the_host
from pytest_pxbench.probes.context import Measurement, ProbeContext, by_count, probe
from pytest_pxbench.records.cases import Finding, Reach
from pytest_pxbench.records.feature import Surface
from pytest_pxbench.records.steps import Steps, begins_with
from pytest_pxbench.records.trace import Visit
from pytest_pxbench.text import counted

Loss = tuple[Steps, Finding]
"""A finding, and the state behind which nothing else need be reported."""
_ALWAYS_FOUND = ("search", "filter", "sort", "export")
"""Flows whose recognition depends on nothing but their own control."""


@probe(HOST_FORMS, HOST_CONTROLS, HOST_FLOWS, HOST_FLOWS_BEFORE, severity="blocker")
def host_regressions(context: ProbeContext) -> Measurement:
    """The host's own pages still show, its links are still there, and its controls and forms still work."""
    visits = {move.steps: move.visit for move in context.trace.moves if not move.depth and not move.visit.populated}
    untried = _untried_forms(context)
    losses: list[Loss] = []
    for steps, finding in (
        *_failed_pages(context),
        *_lost_pages(context, visits),
        *_lost_controls(context),
        *_lost_forms(context, untried),
    ):
        if not any(begins_with(steps, earlier) or finding.problem == other.problem for earlier, other in losses):
            losses.append((steps, finding))
    findings = [finding for _, finding in losses] or [*_lost_links(context, visits), *_lost_flows(context)]
    missed = dict.fromkeys(
        [
            *(visit.failure for visit in visits.values() if visit.failure),
            *context.host_map.failures,
            *untried.values(),
        ]
    )
    presses, flows = context.observe(HOST_CONTROLS).moves, context.observe(HOST_FLOWS).episodes
    tried = [
        counted(sum(not visit.failure for visit in visits.values()), "state"),
        counted(len(context.host_map.flows), "form"),
    ]
    tried += [counted(len(presses), "control")] if presses else []
    reach = Reach(flows=tuple(dict.fromkeys(f"the host's {episode.flow}" for episode in flows)), missed=tuple(missed))
    return by_count(findings, f"Of the host's own, {', '.join(tried)} work as before.").reaching(reach)


def _failed_pages(context: ProbeContext) -> Iterator[Loss]:
    for text, steps in context.found.regressions.items():
        yield steps, context.finding(visit_to(context, Surface(steps=steps)), text, cause=text)


def _lost_pages(context: ProbeContext, visits: dict[Steps, Visit]) -> Iterator[Loss]:
    blank = False
    for state in context.host_map.states:
        visit = visits.get(state.steps)
        if visit is None or visit.failure or not state.pictures:
            continue
        if state.content_size and not visit.view.content_size:
            # One style or script that empties every page is one defect.
            yield () if blank else state.steps, context.finding(visit, "A page that had content is blank.")
            blank = True
        elif (
            state.longest_list > 2
            and not visit.view.longest_list
            and visit.view.content_size < state.content_size
            and not visit.view.collections
        ):
            yield state.steps, context.finding(visit, f"A list that had {state.longest_list} rows is gone.")


def _lost_links(context: ProbeContext, visits: dict[Steps, Visit]) -> Iterator[Finding]:
    still = {link for move in context.trace.moves for link in move.visit.view.links}
    still |= {
        move.visit.view.page
        for move in context.trace.moves
        if len(move.steps) > 1 and move.visit.view.page != move.steps[0].value
    }
    renamed = {c.name for move in context.trace.moves for c in move.visit.view.controls if c.new and c.leads_to}
    for state in context.host_map.states:
        visit = visits.get(state.steps)
        for link, name in state.links.items() if visit and not visit.failure else ():
            if visit and link not in still and name not in renamed and link != state.page:
                still.add(link)
                yield context.finding(visit, f"The link “{name}” is gone, and no other leads to {link}.")


def _lost_controls(context: ProbeContext) -> Iterator[Loss]:
    presses = {press.steps: press for press in context.host_map.presses}
    for move in context.observe(HOST_CONTROLS).moves:
        visit, press, target = move.visit, presses[move.steps], move.steps[-1].target
        problems = context.host_map.new_problems(visit.effect)
        if problems:
            yield (
                move.steps,
                context.finding(visit, f"{target or move.steps[-1]} now fails: {problems[0]}", cause=problems[0]),
            )
        elif visit.failure:
            # Something new, or the same control of another row, may have taken its place. Links are checked apart.
            if visit.failure.endswith(COVERED):
                yield move.steps, context.finding(visit, f"{target} is covered, and cannot be pressed.")
            elif not (move.offered or press.leads_to):
                yield move.steps, context.finding(visit, f"{target} is gone, with nothing in its place.")
        elif press.changed and not move.changed:
            yield move.steps, context.finding(visit, f"{target or move.steps[-1]} no longer does anything.")
        elif press.wrote and not (
            visit.effect.may_have_written or visit.view.is_covered or visit.effect.said or visit.view.marks
        ):
            yield move.steps, context.finding(visit, f"{target} no longer saves anything.")


def _untried_forms(context: ProbeContext) -> dict[str, str]:
    """Why a form of the host's could not be sent as it was, by its token."""
    reasons = {}
    for token, (sent, shown) in context.trails(HOST_FORMS).items():
        new = [control for control in sent.view.controls if control.new]
        missing = next((s.target for s in sent.steps if s.target and f"“{s}” failed" in sent.failure), None)
        if missing and any(control.role == missing.role for control in new):
            reasons[token] = f"{sent.failure} A new one may have taken its place."
        elif any(control.field and control.field.invalid for control in new):
            reasons[token] = "A form of the host asks for more than it did."
        elif shown.is_cut_short and not sent.failure:
            reasons[token] = shown.failure
    return reasons


def _lost_forms(context: ProbeContext, untried: dict[str, str]) -> Iterator[Loss]:
    for token, (sent, shown) in context.trails(HOST_FORMS).items():
        if token in untried:
            continue
        if sent.failure:
            yield sent.steps, context.finding(sent, f"A flow of the host breaks off. {sent.failure}")
        elif not shown.view.showing(token):
            yield sent.steps, context.finding(sent, "A form of the host no longer creates anything.")


def _lost_flows(context: ProbeContext) -> Iterator[Finding]:
    before, after = context.observe(HOST_FLOWS_BEFORE), context.observe(HOST_FLOWS)
    for finding in findings_in(context, new_in_the_host(context)):
        yield finding.model_copy(update={"id": f"host: {finding.id}"})
    for visit in after.trails.get("troubles", ())[:1] if not before.trails.get("troubles") else ():
        for problem in context.host_map.new_problems(visit.effect)[:1]:
            yield context.finding(visit, f"A flow of the host now fails: {problem}", cause=problem)
    still = {(episode.flow, episode.screen) for episode in after.episodes}
    changed = {move.steps for move in context.trace.moves if any(c.new for c in move.visit.view.controls)}
    lists = {(e.screen, e.visits[0].table.key): e.visits[0] for e in after.episodes if e.flow == LISTING.name}
    for episode in (each for each in before.episodes if each.flow == LISTING.name and each.screen not in changed):
        old, new = episode.visits[0], lists.get((episode.screen, episode.visits[0].table.key))
        if (
            new
            and not (new.is_cut_short or new.table.lacking_in(old.table))
            and (lost := old.table.lacking_in(new.table))
        ):
            # The seed data may have lost a row on purpose.
            yield context.finding(new, f"A list no longer shows {listed(lost)}.").model_copy(
                update={"severity": "major"}
            )
    for episode in before.episodes if not after.trails.get("stops") else ():
        if (
            episode.flow in _ALWAYS_FOUND
            and (episode.flow, episode.screen) not in still
            and episode.screen not in changed
        ):
            still.add((episode.flow, episode.screen))
            yield context.finding(episode.visits[-1], f"The host's {episode.flow} no longer has any effect.")
