"""Can the build still do what the host could?"""

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import islice

from pytest_pxbench.assertions import content
from pytest_pxbench.assertions.calls import that
from pytest_pxbench.browser.operating import COVERED, NO_OPTION
from pytest_pxbench.exploration.experiments.changed_screens import CHANGED_SCREENS
from pytest_pxbench.exploration.experiments.host_controls import HOST_CONTROLS
from pytest_pxbench.exploration.experiments.host_forms import HOST_FORMS
from pytest_pxbench.exploration.screens.choosing import host_places
from pytest_pxbench.exploration.screens.screen import NO_TIME
from pytest_pxbench.exploration.words import STAMPS
from pytest_pxbench.flows.host_flows import REPLAYS
from pytest_pxbench.flows.law import listed
from pytest_pxbench.flows.listing import LISTING
from pytest_pxbench.probes._intent import visit_to
from pytest_pxbench.probes._laws import findings_in, new_in_the_host, replays
from pytest_pxbench.probes.context import Measurement, ProbeContext, by_count, nothing_to_test, probe
from pytest_pxbench.records.cases import Finding, Reach
from pytest_pxbench.records.feature import Surface
from pytest_pxbench.records.steps import Step, Steps, Target, begins_with
from pytest_pxbench.records.trace import Episode, Observations, Visit
from pytest_pxbench.text import counted

Loss = tuple[Steps, Finding]
"""A finding, and the state behind which nothing else need be reported."""
_ALWAYS_FOUND = ("search", "filter", "sort", "export")
"""Flows whose recognition depends on nothing but their own control."""


@probe(
    *(replay.now for replay in REPLAYS),
    HOST_CONTROLS,
    *(replay.lists_before for replay in REPLAYS),
    HOST_FORMS,
    CHANGED_SCREENS,
    severity="blocker",
)
def host_regressions(context: ProbeContext) -> Measurement:
    """The host's own pages still show, its links are still there, and its controls and forms still work."""
    if context.coverage.whole_app:
        ran_out = ["The search ran out of time or steps."] if context.found.exhausted else []
        return nothing_to_test("A survey has no earlier state to compare with.").reaching(Reach(missed=tuple(ran_out)))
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
    # Links, flows and rows go with a lost page or control, and would only repeat it.
    findings = [finding for _, finding in losses] or [*_lost_links(context, visits), *_lost_flows(context)]
    findings = findings or list(_lost_rows(context))
    missed = dict.fromkeys(
        [
            *context.host_map.left_out,
            *(visit.failure for visit in visits.values() if visit.failure),
            *context.host_map.failures,
            *untried.values(),
            *_out_of_time(context),
        ]
    )
    presses, flows = context.observe(HOST_CONTROLS).moves, _replayed(context)
    tried = [
        counted(sum(not visit.failure for visit in visits.values()), "state"),
        counted(len(context.trails(HOST_FORMS)), "form"),
    ]
    tried += [counted(len(presses), "control")] if presses else []
    reach = Reach(flows=tuple(dict.fromkeys(f"the host's {episode.flow}" for episode in flows)), missed=tuple(missed))
    return by_count(findings, f"Of the host's own, {', '.join(tried)} work as before.").reaching(reach)


def _out_of_time(context: ProbeContext) -> Iterator[str]:
    pages = [place.page for place in host_places(context.host_map)]
    late = [
        page for page, each in zip(pages, replays(context), strict=False) if context.observe(each.now).ran_out_of_time
    ]
    if late:
        yield f"{' '.join(late)}: {NO_TIME}"
    if (presses := context.observe(HOST_CONTROLS)).ran_out_of_time:
        yield f"{counted(len(context.host_map.presses) - len(presses.moves), 'control')}, for lack of time"
    if context.observe(CHANGED_SCREENS).ran_out_of_time:
        yield "some states that changed, for lack of time"


def _replayed(context: ProbeContext) -> list[Episode]:
    return [episode for replay in replays(context) for episode in context.observe(replay.now).episodes]


def _failed_pages(context: ProbeContext) -> Iterator[Loss]:
    for text, steps in context.found.regressions.items():
        yield steps, context.finding(visit_to(context, Surface(steps=steps)), text, cause=text)


def _lost_pages(context: ProbeContext, visits: dict[Steps, Visit]) -> Iterator[Loss]:
    blank = False
    for state in context.host_map.states:
        visit = visits.get(state.steps)
        if visit is None or visit.failure or not state.pictures:
            continue
        # What took its place may stand in a header or footer, which is not counted as content.
        arrived = sum(t.new and t.kind != "control" and not t.live and t.overlay is None for t in visit.view.texts)
        if state.content_size > arrived and not visit.view.content_size:
            # One style or script that empties every page is one defect.
            shows = that(content.says_something_new, *(text.text for text in visit.view.texts))
            yield (
                () if blank else state.steps,
                context.finding(visit, "A page that had content is blank.", fixed_if=[shows]),
            )
            blank = True
        elif (
            state.longest_list > 2
            and not visit.view.longest_list
            and visit.view.content_size < state.content_size
            and not visit.view.collections
        ):
            yield state.steps, context.finding(visit, f"A list that had {state.longest_list} rows is gone.")


def _lost_links(context: ProbeContext, visits: dict[Steps, Visit]) -> Iterator[Finding]:
    views = [move.visit.view for move in context.trace.moves]
    pressed = [move for move in context.trace.moves if len(move.steps) > 1]
    reachable = {link for view in views for link in view.links} | set(context.host_map.linked_elsewhere)
    reachable |= {move.visit.view.page for move in pressed if move.visit.view.page != move.steps[0].value}
    # A link of the same name may lead to the page's new address.
    moved = {control.name for view in views for control in view.controls if control.new and control.leads_to}
    for state in context.host_map.states:
        if not (visit := visits.get(state.steps)) or visit.failure:
            continue
        for link, name in state.links.items():
            if link not in reachable and link != state.page and name not in moved:
                reachable.add(link)
                problem = f"The link “{name}” is gone, and no other leads to {link}."
                steps = (*visit.steps, Step(action="click", target=Target(role="link", name=name)))
                yield context.finding(visit, problem, steps=steps, fixed_if=())


def _lost_controls(context: ProbeContext) -> Iterator[Loss]:
    presses = {press.steps: press for press in context.host_map.presses}
    for move in (*context.observe(HOST_CONTROLS).moves, *context.observe(CHANGED_SCREENS).moves):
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
                yield move.steps, context.finding(visit, f"{target} is covered, and cannot be pressed.", fixed_if=())
            elif not (move.offered or press.leads_to or visit.failure.endswith(NO_OPTION)):
                yield move.steps, context.finding(visit, f"{target} is gone, with nothing in its place.", fixed_if=())
        elif press.changed and not move.changed:
            yield (
                move.steps,
                context.finding(
                    visit, f"{target or move.steps[-1]} no longer does anything.", fixed_if=[that(content.reacts)]
                ),
            )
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
        if sent.failure.endswith(NO_OPTION) or (missing and any(control.role == missing.role for control in new)):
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
            yield sent.steps, context.finding(sent, f"A flow of the host breaks off. {sent.failure}", fixed_if=())
        elif not shown.view.showing(token):
            problem, created = "A form of the host no longer creates anything.", that(content.shows, token)
            yield sent.steps, context.finding(sent, problem, steps=shown.steps, fixed_if=[created])


def _lost_flows(context: ProbeContext) -> Iterator[Finding]:
    for finding in findings_in(context, new_in_the_host(context)):
        yield finding.model_copy(update={"id": f"host: {finding.id}"})
    troubles = (
        visit
        for replay in replays(context)
        for visit in context.trails(replay.now).get("troubles", ())
        if not (context.trails(replay.before).get("troubles") or context.observe(replay.before).ran_out_of_time)
    )
    for visit in islice(troubles, 1):
        for problem in context.host_map.new_problems(visit.effect)[:1]:
            yield context.finding(visit, f"A flow of the host now fails: {problem}", cause=problem)
    yield from _lost_readings(context)


def _lost_readings(context: ProbeContext) -> Iterator[Finding]:
    still = {(episode.flow, episode.screen) for episode in _replayed(context)}
    changed = _screens_with_news(context)
    for replay in replays(context):
        before = context.observe(replay.lists_before)
        sightings = [episode for episode in before.episodes if not episode.law]
        for episode in sightings if _read_as_far(context.observe(replay.now), before) else ():
            key = episode.flow, episode.screen
            if episode.flow in _ALWAYS_FOUND and key not in still and episode.screen not in changed:
                still.add(key)
                yield _lost_reading(context, episode, before)


def _read_as_far(now: Observations, before: Observations) -> bool:
    """A step that fails in the host too, or only on the way to a write, hides nothing that the host's lists did."""

    def failures(seen: Observations, trail: str) -> Counter[str]:
        return Counter(stop.failure for stop in seen.trails.get(trail, ()))

    in_reading = failures(now, "stops") - failures(now, "stops in writing")
    return not now.ran_out_of_time and in_reading.keys() <= failures(before, "stops").keys()


def _lost_reading(context: ProbeContext, episode: Episode, before: Observations) -> Finding:
    """Its evidence is the host's, where the flow still worked."""
    worked = episode.visits[-1]
    lists = (each.visits[0] for each in before.episodes if each.flow == LISTING.name and not each.texts)
    hidden = next((each.table.lacking_in(worked.table) for each in lists if each.table.key == worked.table.key), [])
    hidden = [row for row in hidden if not worked.table.holding(row.label)]
    if episode.flow not in ("search", "filter") or not (worked.table.rows and hidden):
        return context.finding(worked, f"The host's {episode.flow} no longer has any effect.")
    problem = f"The host's {episode.flow} no longer narrows its list to {listed(worked.table.rows)}."
    fixed_if = that(content.shows, worked.table.rows[0].label), that(content.lacks, hidden[0].label)
    return context.finding(worked, problem, fixed_if=fixed_if)


def _screens_with_news(context: ProbeContext) -> set[Steps]:
    return {move.steps for move in context.trace.moves if any(c.new for c in move.visit.view.controls)}


def _listings(episodes: Iterable[Episode]) -> dict[object, Episode]:
    """By screen, and by the word that was searched for or else the list."""
    own = (episode for episode in episodes if episode.flow == LISTING.name)
    return {(episode.screen, *(episode.texts or [episode.visits[0].table.key])): episode for episode in own}


def _lost_rows(context: ProbeContext) -> Iterator[Finding]:
    after = _listings(_replayed(context))
    before = _listings(each for replay in replays(context) for each in context.observe(replay.lists_before).episodes)
    changed, problems = _screens_with_news(context), dict[str, Visit]()
    for key, episode in before.items():
        if key not in after:
            continue
        old, new = episode.visits[0], after[key].visits[0]
        for word in episode.texts:
            if old.table.holding(word) and not new.table.holding(word):
                problems.setdefault(f"A search for “{word}” no longer finds {listed(old.table.holding(word))}.", new)
        is_part_of_it = not (episode.texts or new.is_cut_short or new.table.lacking_in(old.table))
        # The host's rows may have been read hours ago, and one with a time of day may have expired since.
        lost = [row for row in old.table.lacking_in(new.table) if not STAMPS.search(" ".join(row.cells))]
        if is_part_of_it and lost and episode.screen not in changed:
            problems.setdefault(f"A list no longer shows {listed(lost)}.", new)
    # The seed data may have lost a row on purpose.
    for problem, visit in list(problems.items())[:1]:
        yield context.finding(visit, problem).model_copy(update={"severity": "major"})
