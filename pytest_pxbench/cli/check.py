"""Review each item against the host as built. Options after -- go to pytest."""

import argparse
import tempfile
from pathlib import Path

from pytest_pxbench.builds.frozen_trees import TreeStore
from pytest_pxbench.builds.source_reader import SourceReader
from pytest_pxbench.calibration.auditors import usable_model
from pytest_pxbench.calibration.model_auditor import ModelAuditor
from pytest_pxbench.calibration.rubric_review import critique
from pytest_pxbench.calibration.setup_check import SetupCheck
from pytest_pxbench.cli._output import show, show_json, tell
from pytest_pxbench.judging.panel import plan_judges
from pytest_pxbench.reports import calibration
from pytest_pxbench.scenario.loader import ScenarioFinder


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("scenarios", metavar="SCENARIO", nargs="*", help="default: as for a run")
    parser.add_argument("--model", metavar="PROVIDER/MODEL", help="also ask this model whether the items are well made")
    parser.add_argument(
        "--judge", metavar="MODEL", action="append", default=[], help="have it try the user tasks on the reference"
    )
    parser.add_argument("--json", action="store_true", help="print the checks as JSON")


def run(given: argparse.Namespace) -> int:
    cwd, checks = Path.cwd(), []
    loop = ModelAuditor(usable_model(given.model)) if given.model else None
    judges = [judge.model for judge in plan_judges(given.judge)] if given.judge else []
    for scenario in ScenarioFinder().load_all(given.scenarios, cwd):
        tell(f"{scenario.name}: scoring the untouched host, and the reference if there is one")
        with tempfile.TemporaryDirectory() as name:
            scratch = Path(name)
            tree_store = TreeStore(scratch / "objects")
            checker = SetupCheck(scenario, SourceReader(scenario, tree_store, scratch).host(), tree_store, cwd)
            check = checker.run(given.passed_on)
            if loop:
                tree_store.checkout(checker.host, scratch / "papers" / "host")
                check = critique(check, scenario, loop, scratch / "papers").storable()
                check.save(checker.file)
            check, _ = checker.with_user_tasks(check, judges, given.passed_on, tell)
        checks.append(check)
        if not given.json:
            saved = [f"Saved for later runs: {checker.file.relative_to(cwd)}"] if checker.file.exists() else []
            show([*calibration.check(scenario.name, check), *saved])
    if given.json:
        show_json(checks)
    return int(any(check.details("needs_fix") for check in checks))
