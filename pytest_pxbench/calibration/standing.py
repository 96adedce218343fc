"""Whether a scenario's scorers are calibrated, from every audit that the project has made under its fingerprint."""

from pytest_pxbench.records.audits import Audited, Calibration, History
from pytest_pxbench.records.folder import RunFolder, load
from pytest_pxbench.records.runs import ScenarioPlan
from pytest_pxbench.records.store import Store
from pytest_pxbench.records.summary import BuildResult, Summary
from pytest_pxbench.scoring.agreement import calibration
from pytest_pxbench.scoring.second_opinions import builds_of


def standing(store: Store, scenario: ScenarioPlan) -> Calibration:
    fingerprint = scenario.fingerprint.digest
    studies = (each for each in store.studies() if each.fingerprint == fingerprint and each.scope != "subset")
    study = max(studies, key=lambda study: len(study.rescorings), default=None)
    history = load(History, store.history_file(scenario.name, fingerprint)) or History()
    exact = not (scenario.fingerprint.judges and any(item.judged for item in scenario.items))
    return calibration(history, study, exact=exact)


def note_audits(store: Store, folder: RunFolder, summary: Summary) -> None:
    for scenario in folder.run().scenarios:
        path = store.history_file(scenario.name, scenario.fingerprint.digest)
        builds = dict((load(History, path) or History()).builds)
        for _, cell, build in builds_of(summary):
            if cell.scenario == scenario.name and build.tree and build.tree != scenario.fingerprint.host:
                whole = build.composite is not None and cell.scope != "subset"
                scored = {summary.run: build.composite or 0} if whole else {}
                builds[build.tree] = _updated(builds.get(build.tree, Audited()), build, scored)
        History(builds=builds).save(path)
        standing(store, scenario).save(folder.calibration_file(scenario.name))


def _updated(known: Audited, build: BuildResult, scored: dict[str, float]) -> Audited:
    graded = {auditor: dict(grades) for auditor, grades in known.graded.items()}
    for item in build.items:
        for opinion in item.opinions:
            if opinion.points is not None:
                graded.setdefault(opinion.auditor, {})[item.id] = opinion.points
    published = {item.id: item.points for item in build.items if item.points is not None}
    return Audited(composites=known.composites | scored, published=known.published | published, graded=graded)
