"""Auditing a run: a blind grade of each build, then the comparison, then the gate."""

import tempfile
from collections.abc import Callable, Mapping
from concurrent.futures import ThreadPoolExecutor
from math import ceil
from pathlib import Path

from pytest_pxbench.calibration import auditor_files
from pytest_pxbench.calibration.auditor_prompts import COMPARE, GRADE, Attributions, Auditor, Grades
from pytest_pxbench.calibration.status import calibration_status, note_audits
from pytest_pxbench.errors import NotMeasured
from pytest_pxbench.records.audits import Audit, Opinion
from pytest_pxbench.records.cases import State
from pytest_pxbench.records.project_store import Store
from pytest_pxbench.records.run_folder import BuildFolder, RunFolder, load
from pytest_pxbench.records.runs import ScenarioPlan
from pytest_pxbench.records.summary import BuildResult
from pytest_pxbench.runs.summary import read_summary
from pytest_pxbench.scoring.audits_and_reviews import builds_of, disagrees
from pytest_pxbench.scoring.delivery import user_tasks
from pytest_pxbench.text import digest

SAMPLE = 0.2
_AT_ONCE = 8


def audit_run(
    folder: RunFolder,
    auditors: Mapping[str, Auditor],
    store: Store,
    say: Callable[[str], None],
    *,
    everything: bool = False,
) -> bool:
    """Audit each build that has no audit yet. Returns False if one failed."""
    run, summary = folder.run(), read_summary(folder)
    jobs = []
    for scenario in run.scenarios:
        builds = {
            name: build
            for name, cell, build in builds_of(summary)
            if cell.scenario == scenario.name and build.tree not in (None, scenario.fingerprint.host)
        }
        names = sorted(builds, key=lambda name: digest(run.id, name))
        if not everything and calibration_status(store, scenario).holds:
            names = names[: ceil(SAMPLE * len(names))]
            say(f"{scenario.name}: the scorers are calibrated, so {len(names)} of {len(builds)} builds are audited")
        jobs += [(scenario, name, builds[name], label) for name in names for label in auditors]

    def work(scenario: ScenarioPlan, name: str, build: BuildResult, label: str) -> bool:
        try:
            _audit(folder, scenario, folder.build(name), build, label, auditors[label])
        except NotMeasured as error:
            say(f"{name}: the audit by {label} failed. {error}")
            return False
        say(f"{name}: audited by {label}")
        return True

    with ThreadPoolExecutor(_AT_ONCE) as pool:
        outcomes = list(pool.map(lambda job: work(*job), jobs))
    note_audits(store, folder, read_summary(folder))
    return all(outcomes)


def _audit(
    folder: RunFolder, scenario: ScenarioPlan, files: BuildFolder, build: BuildResult, label: str, auditor: Auditor
) -> None:
    audit = load(Audit, files.audit_file(label))
    asked = {item.id: item for item in build.items if item.state not in (State.SKIPPED, State.NOT_APPLICABLE)}
    for task in user_tasks(scenario):  # An auditor cannot use the app.
        asked.pop(task.id, None)
    if not asked or (audit and audit.compared):
        return
    with tempfile.TemporaryDirectory() as scratch:
        material = Path(scratch) / "material"
        auditor_files.lay_out(material, folder, files, scenario, [item for item in scenario.items if item.id in asked])
        if audit is None:
            grades = auditor.ask(material, GRADE, Grades, asked).items
            audit = Audit(opinions={g.item: Opinion(auditor=label, verdict=g.verdict, reason=g.reason) for g in grades})
            audit.save(files.audit_file(label))
        opinions = dict(audit.opinions)
        graded = [(item, opinions[name]) for name, item in asked.items() if name in opinions]
        disputed = [pair for pair in graded if disagrees(*pair)]
        if disputed:
            auditor_files.add_disagreements(material, disputed)
            for found in auditor.ask(material, COMPARE, Attributions, [item.id for item, _ in disputed]).items:
                opinions[found.item] = opinions[found.item].model_copy(update=found.model_dump(exclude={"item"}))
    Audit(opinions=opinions, compared=True).save(files.audit_file(label))
