"""The last checks before anything is spent, and then the start of the work."""

from collections.abc import Callable, Collection
from contextlib import ExitStack

from pytest_pxbench.errors import Refusal
from pytest_pxbench.judging.connection_check import check_judges
from pytest_pxbench.records.audits import Calibration
from pytest_pxbench.records.base import write_whole
from pytest_pxbench.records.cases import Usage
from pytest_pxbench.records.run_folder import RunFolder
from pytest_pxbench.records.runs import ScenarioPlan
from pytest_pxbench.runs.build_pipeline import BuildPipeline
from pytest_pxbench.runs.case_filer import CaseFiler
from pytest_pxbench.runs.estimate import estimate
from pytest_pxbench.runs.host_setup import Say
from pytest_pxbench.runs.plan import Plan, unused
from pytest_pxbench.runs.stored_runs import read_baseline
from pytest_pxbench.scoring.summary import unfiled


def start_run(
    plan: Plan,
    filer: CaseFiler,
    pipeline: BuildPipeline,
    test_ids: Collection[str],
    *,
    say: Say,
    held: ExitStack,
    check_setup: Callable[[ScenarioPlan, Collection[str]], tuple[ScenarioPlan, Usage]],
    calibration_of: Callable[[ScenarioPlan], Calibration],
) -> bool:
    """Check the run, create its folder and start its builds. Returns False if pytest selected no item."""
    run, folder = plan.run, plan.folder
    if plan.options.resume:
        held.callback(folder.claim().release)
    items = {(scenario.name, item.id): item for scenario in run.scenarios for item in scenario.items}
    selected = [case_id for case_id in run.case_ids() if case_id.test_id() in test_ids]
    if not selected:
        return False
    scenarios, setup_costs = zip(
        *(check_setup(each, {c.item for c in selected if c.build.scenario == each.name}) for each in run.scenarios),
        strict=True,
    )
    run = run.model_copy(update={"scenarios": scenarios})
    unfit = {case_id for case_id in selected if case_id.item in run.scenario(case_id.build.scenario).unfit}
    to_score = [
        case_id
        for case_id in selected
        if case_id not in unfit and filer.needs_scoring(case_id, items[case_id.build.scenario, case_id.item])
    ]
    builds = list(dict.fromkeys(case_id.build for case_id in to_score))
    unchanged = {key for key, tree in plan.finished.items() if tree == run.scenario(key[0]).fingerprint.host}
    paid = [case_id.scorer for case_id in to_score if (case_id.build.scenario, case_id.build.agent) not in unchanged]
    # A resumed run still has to score what it first selected, whatever is selected now.
    earlier = folder.run() if plan.options.resume else None
    owed = {case_id.test_id() for case_id in earlier.case_ids()} - set(earlier.deselected) if earlier else set()
    left_out = {case_id.test_id() for case_id in run.case_ids()} - {*test_ids, *owed}
    run = run.model_copy(update={"deselected": tuple(sorted(left_out))})
    baseline = read_baseline(plan.options, run.model_copy(update={"shard": None}), folder)
    pipeline.check_agents(builds)
    attempts, models = pipeline.paid_attempts(builds), {judge.label: judge.model for judge in run.judges}
    for line in estimate(attempts, [models[label] for label in paid if label in models], len(builds), plan.options):
        say(line)
    judges, checks_cost = check_judges(run.judges, paid, run.budget, say, pays=bool(attempts))
    pipeline.prepare(builds)
    try:
        if not (plan.options.out or folder.path.parent.exists()):
            write_whole(folder.path.parent / ".gitignore", b"*\n")  # Runs hold a copy of the source.
        if not plan.options.resume:
            held.callback(folder.claim().release)
            unused(folder.path)  # Another process may have started a run in this folder meanwhile.
        for scenario in run.scenarios:
            write_whole(folder.host_pack(scenario.name), plan.tree_store.pack(scenario.fingerprint.host))
            if source := plan.options.rescore:
                for build in run.builds(scenario):
                    folder.build(build).copy_frozen(RunFolder(source).build(build))
            calibration_of(scenario).save(folder.calibration_file(scenario.name))
        for case_id in unfit:
            unfiled(run.scenario(case_id.build.scenario), case_id).save(folder.case_file(case_id))
        folder.summary_file.unlink(missing_ok=True)  # A resumed run's old summary is out of date.
        if baseline:
            baseline.save(folder.baseline_file)
        run.model_copy(update={"judges": judges, "baseline": baseline and baseline.run.id}).save(folder.run_file)
    except OSError as error:
        raise Refusal(f"{folder.path} cannot be written ({error.strerror}). Choose another --pxbench-out.") from None
    if (spent := sum(setup_costs, checks_cost)).turns:
        folder.ledger.add(spent)
    pipeline.start(builds, to_score)
    return True
