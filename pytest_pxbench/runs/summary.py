"""Reading a run folder into its summary."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from pytest_pxbench.errors import NotMeasured
from pytest_pxbench.records.audits import Calibration
from pytest_pxbench.records.cases import Case, State
from pytest_pxbench.records.run_folder import BuildFolder, RunFolder, load, load_if_whole
from pytest_pxbench.records.runs import PANEL, BuildId, CaseId, Run
from pytest_pxbench.records.screens import Gallery
from pytest_pxbench.records.summary import AttemptSummary, Baseline, BuildResult, Flag, Summary
from pytest_pxbench.runs.conclusions import conclude
from pytest_pxbench.scoring.summary import BuildFacts, cells_of, summarize_build
from pytest_pxbench.text import counted

_NAMED = 5


def read_summary(folder: RunFolder) -> Summary:
    run = folder.run()
    cells = tuple(
        cell.model_copy(update={"calibration": load_if_whole(Calibration, folder.calibration_file(cell.scenario))})
        for cell in cells_of(run, lambda build: read_build(folder, run, build))
    )
    summary = Summary(
        run=run.id,
        judge_usage=folder.ledger.total(),
        agent_usage=folder.agent_ledger.total(),
        audit_usage=folder.audit_ledger.total(),
        cells=cells,
    )
    return conclude(run, summary, load(Baseline, folder.baseline_file))


def read_build(folder: RunFolder, run: Run, build: BuildId) -> BuildResult:
    files, cited = folder.build(build), list[str]()

    def case(case_id: CaseId) -> Case | None:
        found = folder.case(case_id)
        cited.extend(found.files if found else ())
        return found

    try:
        facts = replace(_facts(files), audits=files.audits(), reviews=files.reviews())
    except NotMeasured as damage:  # A damaged record of the attempt changes no score.
        facts = BuildFacts([Flag(kind="damaged", message=str(damage).replace(f"{folder.path}/", ""))])
    result = summarize_build(run, build, case, facts)
    if facts.tree:
        cited += map(folder.relative, (files.patch, folder.host_pack(build.scenario)))
    if gallery := load_if_whole(Gallery, files.screens_file):
        cited += gallery.files
    flags = [*result.flags, *(_cut_short_flag(folder, kept) for kept in files.cut_short())]
    if missing := [name for name in dict.fromkeys(cited) if not (folder.path / name).exists()]:
        flags.append(_missing_flag(folder, missing))
    return result.model_copy(update={"flags": tuple(flags)})


def _cut_short_flag(folder: RunFolder, kept: BuildFolder) -> Flag:
    message = f"An attempt was cut short, and is no epoch. `patch:` can score its work: {folder.relative(kept.patch)}"
    return Flag(kind="cut_short", message=message)


def _missing_flag(folder: RunFolder, missing: Sequence[str]) -> Flag:
    gone = sorted({f"{top}/" for name in missing if not (folder.path / (top := name.partition("/")[0])).exists()})
    others = [name for name in missing if not name.startswith(tuple(gone))]
    named = ", ".join([*(f"all of {name}" for name in gone), *others[:_NAMED]])
    more = f" and {len(others) - _NAMED} more" if len(others) > _NAMED else ""
    return Flag(
        kind="missing",
        message=f"The run folder lacks {counted(len(missing), 'file')} of this build's evidence: {named}{more}. "
        "Its scores stand. Copy the whole folder again, or make new evidence with --pxbench-rescore.",
    )


def publish(folder: RunFolder) -> Summary:
    summary = read_summary(folder)
    summary.save(folder.summary_file)
    return summary


def _facts(folder: BuildFolder) -> BuildFacts:
    readiness, frozen, checked = folder.readiness(), folder.frozen(), folder.leak_check()
    flags = [Flag(kind="addresses_judge", message=message) for message in (readiness.flags if readiness else ())]
    if not frozen or frozen.own_work:
        return BuildFacts(flags, tree=frozen.tree if frozen else None)
    if frozen.last_fault:
        flags.append(Flag(kind="provider", message=f"The agent's last call failed. {frozen.last_fault}"))
    leaks = checked.leaks if checked else None
    attempt = AttemptSummary(seconds=frozen.seconds, stopped_by=frozen.stopped_by, effort=frozen.effort, leaks=leaks)
    return BuildFacts(flags, attempt, frozen.tree)


def record_overrides(folder: RunFolder, reduce: Callable[[Sequence[Case]], float | None]) -> None:
    """Store a plugin's score for each panel, so that the summary can be rebuilt without the plugin."""
    run = folder.run()
    for scenario in run.scenarios:
        for build in run.builds(scenario):
            for item in scenario.items:
                votes = [case for case_id in run.case_ids_of(build, item) if (case := folder.case(case_id))]
                whole = len(votes) == len(run.judges) and all(case.state is State.SCORED for case in votes)
                if item.judged and votes and whole and (score := reduce(votes)) is not None:
                    valid = isinstance(score, int | float) and 0 <= score <= 1
                    case = Case(
                        scorer=PANEL,
                        state=State.SCORED if valid else State.ERROR,
                        score=score if valid else None,
                        found=f"A plugin reduced the panel to {score!r}, in place of the median.",
                    )
                    case.save(folder.case_file(CaseId(build=build, item=item.id, scorer=PANEL)))
