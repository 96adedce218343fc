"""The probes that read episodes: whether a flow is there, and which laws it breaks."""

from collections.abc import Callable, Collection, Iterator

from pytest_pxbench.errors import NotAttempted, Unreached
from pytest_pxbench.flows.breaches import Breach
from pytest_pxbench.flows.consequences import without_consequences
from pytest_pxbench.flows.exercising import BROWSING, CHANGING, GROWING
from pytest_pxbench.flows.host_flows import Replay, replays_of
from pytest_pxbench.flows.law import LAWS, breach
from pytest_pxbench.flows.table import KINDS, unexplored
from pytest_pxbench.flows.verdict import GIVE_STEPS
from pytest_pxbench.probes.context import Measurement, ProbeContext, by_count, nothing_to_test, probe
from pytest_pxbench.records.cases import Category, Finding, Reach
from pytest_pxbench.records.findings import Replay as FindingReplay
from pytest_pxbench.records.runs import OWN_ITEM_FLOWS, FlowName
from pytest_pxbench.records.trace import Episode, Visit
from pytest_pxbench.text import counted

EXERCISING = (BROWSING, CHANGING, GROWING)
_LEAST_FOR_A_WORKING_FLOW = 0.25


def episodes(context: ProbeContext) -> list[Episode]:
    return without_consequences([each for experiment in EXERCISING for each in context.observe(experiment).episodes])


def sightings(context: ProbeContext, name: FlowName) -> list[Visit]:
    """Where the flow was seen at work."""
    own = context.observe(CHANGING if KINDS[name].writes else BROWSING).episodes
    return [episode.visits[0] for episode in own if episode.flow == name and not episode.law]


def findings_in(context: ProbeContext, some: list[Episode]) -> list[Finding]:
    """One for each law, however many controls and screens break it."""
    findings: dict[str, Finding] = {}
    for episode in some:
        if (problem := breach(episode)) and LAWS[episode.law].cause not in findings:
            law, finding = LAWS[episode.law], context.finding(episode.visits[-1], problem)
            known = {"expected": law.expected, "severity": law.severity, "id": law.cause}
            clues = finding.clues.model_copy(update={"topic": law.name})
            findings[law.cause] = finding.model_copy(update=known | {"clues": clues, "replay": _way(episode, problem)})
    return list(findings.values())


def _way(episode: Episode, problem: str) -> FindingReplay | None:
    if not isinstance(problem, Breach):
        return None
    visit = problem.visit or episode.visits[-1]
    return FindingReplay(steps=visit.steps, turns=visit.turns, assertions=problem.assertions)


def replays(context: ProbeContext, pages: Collection[str] | None = None) -> list[Replay]:
    return replays_of(context.host_map, pages) if context.coverage.host_screens else []


def new_in_the_host(context: ProbeContext) -> list[Episode]:
    """The episodes of the host's own flows that break a law in the build, and kept it in the host."""
    now, before = list[Episode](), list[Episode]()
    for replay in replays(context):
        if breaches := [each for each in without_consequences(context.observe(replay.now).episodes) if breach(each)]:
            earlier = context.observe(replay.before)
            reached = {episode.flow for episode in earlier.episodes[:-1]} - {
                each.flow for each in earlier.episodes[-1:]
            }
            now += [each for each in breaches if each.flow in reached or not earlier.ran_out_of_time]
            before += earlier.episodes
    kept = {(episode.law, episode.screen) for episode in before if episode.law and not breach(episode)}
    broken = {episode.law for episode in before if breach(episode)}
    return [episode for episode in now if (episode.law, episode.screen) in kept and episode.law not in broken]


def _reach(context: ProbeContext, some: list[Episode]) -> Reach:
    stops = context.trails(*EXERCISING).get("stops", ())
    return Reach(
        flows=tuple(dict.fromkeys(e.flow for e in some)), missed=tuple(dict.fromkeys(v.failure for v in stops))
    )


def _measure(context: ProbeContext, belongs: Callable[[Episode], bool]) -> Measurement | None:
    own = [episode for episode in episodes(context) if episode.law in LAWS and belongs(episode)]
    if not own:
        return None
    reach = _reach(context, own)
    # Under the gate, a control may be new only in its name, and have had its defect all along.
    pages = context.host_map.known.controls
    suspect = {
        replay
        for episode in own
        if breach(episode) and episode.visits[-1].view.page in pages
        for replay in replays(context, {visit.view.page for visit in episode.visits}) or replays(context)
    }
    old = {episode.law for replay in suspect for episode in context.observe(replay.before).episodes if breach(episode)}
    added = [e for e in own if e.law not in old or e.visits[-1].view.page not in pages]
    kept = f"{counted(len({episode.law for episode in added}), 'law')} held, on: {', '.join(reach.flows)}."
    return by_count(findings_in(context, added), kept).reaching(reach)


def _has_its_own_item(episode: Episode) -> bool:
    return episode.flow in OWN_ITEM_FLOWS and LAWS[episode.law].category is Category.INTENT_FIDELITY


@probe(*EXERCISING)
def laws(context: ProbeContext, category: Category) -> Measurement:
    """Breaches of that category's laws, by any flow. Those that `flow_works` reports are left to it."""
    measured = _measure(context, lambda e: LAWS[e.law].category == category and not _has_its_own_item(e))
    return measured or nothing_to_test("No flow was found to which such a law applies.").reaching(_reach(context, []))


def exercised_flow(context: ProbeContext, name: FlowName) -> Measurement:
    if not (seen := sightings(context, name)):
        raise _not_found(context, name)
    measured = _measure(context, lambda episode: episode.flow == name and _has_its_own_item(episode))
    if measured and measured.findings:
        return measured.at_least(_LEAST_FOR_A_WORKING_FLOW)
    way = " → ".join(map(str, seen[0].steps[-3:]))
    works = by_count([], f"{KINDS[name].outcome} ({way}) {measured.found if measured else ''}".strip())
    return works.reaching(Reach(flows=(name,)))


def _not_found(context: ProbeContext, name: FlowName) -> Exception:
    stops = [visit.failure for visit in context.trails(*EXERCISING).get("stops", ())]
    reasons = [*unexplored(context.trace), *stops, *_unexplained(context, name)]
    if reasons:
        return Unreached(f"Scripts found no way to {name}, and cannot rule one out: {reasons[0]} {GIVE_STEPS}")
    return NotAttempted(f"Every new control was tried, and none offers to {name}.")


def _unexplained(context: ProbeContext, name: FlowName) -> Iterator[str]:
    """New controls that do something, belong to no flow that was found, and could be this one."""
    ways = [visit.steps for episode in episodes(context) for visit in episode.visits]
    ways += [flow.steps for flow in context.found.flows.values() if flow.status == "works"]
    used = {step.target.name for steps in ways for step in steps if step.target}
    idle = {move.control.literal for move in context.trace.moves if move.control and not move.changed}
    for move in context.trace.moves if not sightings(context, "import") else ():
        if move.visit.effect.asked_for_a_file:
            yield f"{move.control} asks for a file, and took none that they could make."
    for control in (control for move in context.trace.moves for control in move.offered):
        if control.name not in used and control.literal not in idle and KINDS[name].may_be(control):
            yield f"they could not tell what {control} is for."
