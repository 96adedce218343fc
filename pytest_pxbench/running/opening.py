"""The last checks before anything is spent, and then the start of the work."""

from collections.abc import Collection
from contextlib import ExitStack

from pytest_pxbench.agents.branch import Branch
from pytest_pxbench.calibration.checking import Checker
from pytest_pxbench.calibration.standing import standing
from pytest_pxbench.errors import Refusal
from pytest_pxbench.judging.checking import check_judges
from pytest_pxbench.records.base import write_whole
from pytest_pxbench.records.folder import RunFolder
from pytest_pxbench.records.runs import ScenarioPlan
from pytest_pxbench.records.store import Store
from pytest_pxbench.running.comparing import read_baseline
from pytest_pxbench.running.desk import Desk
from pytest_pxbench.running.planning import Plan, unused
from pytest_pxbench.running.preparing import Say
from pytest_pxbench.running.workshop import Workshop
from pytest_pxbench.scoring.publish import unfiled


def open_run(plan: Plan, desk: Desk, workshop: Workshop, test_ids: Collection[str], say: Say, held: ExitStack) -> bool:
    """False if pytest selected nothing of ours. Until the checks pass, no run folder exists."""
    run, folder = plan.run, plan.folder
    if plan.options.resume:
        held.callback(folder.claim().release)
    items = {(scenario.name, item.id): item for scenario in run.scenarios for item in scenario.items}
    selected = [slot for slot in run.slots() if slot.test_id() in test_ids]
    if not selected:
        return False
    run = run.model_copy(update={"scenarios": tuple(_checked(plan, scenario, say) for scenario in run.scenarios)})
    unfit = {slot for slot in selected if slot.item in run.scenario(slot.build.scenario).unfit}
    to_score = [
        slot
        for slot in selected
        if slot not in unfit and desk.needs_scoring(slot, items[slot.build.scenario, slot.item])
    ]
    builds = list(dict.fromkeys(slot.build for slot in to_score))
    unchanged = {key for key, tree in plan.finished.items() if tree == run.scenario(key[0]).fingerprint.host}
    paid = [slot.scorer for slot in to_score if (slot.build.scenario, slot.build.agent) not in unchanged]
    # What a run once set out to score stays owed, whatever is selected when it is resumed.
    earlier = folder.run() if plan.options.resume else None
    owed = {slot.test_id() for slot in earlier.slots()} - set(earlier.deselected) if earlier else set()
    left_out = [slot for slot in run.slots() if slot.test_id() not in test_ids and slot.test_id() not in owed]
    run = run.model_copy(update={"deselected": tuple(sorted(slot.test_id() for slot in left_out))})
    baseline = read_baseline(plan.options, run.model_copy(update={"shard": None}), folder)
    workshop.check_agents(builds)
    judges, checks_cost = check_judges(run.judges, paid, run.budget, say)
    workshop.prepare(builds)
    try:
        if not plan.options.resume:
            held.callback(folder.claim().release)
            unused(folder.path)  # Another process may have made its run here meanwhile.
        for scenario in run.scenarios:
            write_whole(folder.host_pack(scenario.name), plan.vault.pack(scenario.fingerprint.host))
            if source := plan.options.rescore:
                for build in run.builds(scenario):
                    folder.build(build).copy_frozen(RunFolder(source).build(build))
            standing(Store(plan.options.cwd), scenario).save(folder.calibration_file(scenario.name))
        for slot in unfit:
            unfiled(run.scenario(slot.build.scenario), slot).save(folder.case_file(slot))
        folder.summary_file.unlink(missing_ok=True)  # That of a resumed run no longer holds.
        if baseline:
            baseline.save(folder.baseline_file)
        run.model_copy(update={"judges": judges}).save(folder.run_file)
    except OSError as error:
        raise Refusal(f"{folder.path} cannot be written ({error.strerror}). Choose another --pxbench-out.") from None
    if checks_cost.turns:
        folder.ledger.add(checks_cost)
    workshop.start(builds, to_score)
    return True


def _checked(plan: Plan, scenario: ScenarioPlan, say: Say) -> ScenarioPlan:
    options = plan.options
    if options.unchecked or options.resume:
        return scenario
    # The reference is a patch for the host as it lies in its folder, and these runs take theirs from elsewhere.
    elsewhere = options.rescore or any(isinstance(maker, Branch) for maker in plan.makers.values())
    alike = [f"--pxbench-sandbox={plan.run.sandbox}", *[f"-n{options.workers}"] * bool(options.workers)]
    checker = Checker(plan.scenarios[scenario.name], scenario.fingerprint.host, plan.vault, options.cwd)
    try:
        check = checker.before_a_run(None if elsewhere else alike, say)
    except Refusal as refusal:
        raise Refusal(f"The setup check failed: {refusal}\nTo run without it, pass --pxbench-unchecked.") from None
    unfit = check.details("needs_fix")
    for item, why in unfit.items():
        say(f"{scenario.name}: {item} needs a fix, and is skipped. {why}")
    return scenario.model_copy(update={"unfit": unfit, "footnotes": check.details("footnote")})
