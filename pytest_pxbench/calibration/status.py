"""Whether a scenario's scorers are calibrated, from every audit that the project has made under its fingerprint."""

from pytest_pxbench.records.audits import AuditedBuild, AuditHistory, Calibration
from pytest_pxbench.records.project_store import Store
from pytest_pxbench.records.run_folder import RunFolder, load
from pytest_pxbench.records.runs import ScenarioPlan
from pytest_pxbench.records.summary import BuildResult, Summary
from pytest_pxbench.scoring.agreement import calibration
from pytest_pxbench.scoring.audits_and_reviews import builds_of


def calibration_status(store: Store, scenario: ScenarioPlan) -> Calibration:
    fingerprint = scenario.fingerprint.digest
    studies = (each for each in store.studies() if each.fingerprint == fingerprint and each.scope != "subset")
    study = max(studies, key=lambda study: len(study.rescorings), default=None)
    history = load(AuditHistory, store.history_file(scenario.name, fingerprint)) or AuditHistory()
    exact = not (scenario.fingerprint.judges and any(item.judged for item in scenario.items))
    return calibration(history, study, exact=exact)


def note_audits(store: Store, folder: RunFolder, summary: Summary) -> None:
    for scenario in folder.run().scenarios:
        path = store.history_file(scenario.name, scenario.fingerprint.digest)
        builds = dict((load(AuditHistory, path) or AuditHistory()).builds)
        for _, cell, build in builds_of(summary):
            if cell.scenario == scenario.name and build.tree and build.tree != scenario.fingerprint.host:
                whole = build.composite is not None and cell.scope != "subset"
                scored = {summary.run: build.composite or 0} if whole else {}
                builds[build.tree] = _updated(builds.get(build.tree, AuditedBuild()), build, scored)
        AuditHistory(builds=builds).save(path)
        calibration_status(store, scenario).save(folder.calibration_file(scenario.name))


def _updated(known: AuditedBuild, build: BuildResult, scored: dict[str, float]) -> AuditedBuild:
    graded = {auditor: dict(grades) for auditor, grades in known.graded.items()}
    for item in build.items:
        for opinion in item.opinions:
            if opinion.points is not None:
                graded.setdefault(opinion.auditor, {})[item.id] = opinion.points
    published = {item.id: item.points for item in build.items if item.points is not None}
    return AuditedBuild(composites=known.composites | scored, published=known.published | published, graded=graded)
