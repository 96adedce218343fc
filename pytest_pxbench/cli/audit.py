"""Have auditors grade a run's builds blind, and say where and why they differ from the scorers."""

import argparse
from pathlib import Path

from pytest_pxbench.calibration.audit import audit_run
from pytest_pxbench.calibration.auditors import make_auditors
from pytest_pxbench.cli._output import show_either, show_rendering, tell
from pytest_pxbench.errors import INCOMPLETE, Refusal
from pytest_pxbench.providers.client import default_models
from pytest_pxbench.records.project_store import Store
from pytest_pxbench.records.run_folder import RunFolder
from pytest_pxbench.reports import calibration
from pytest_pxbench.reports.formats import rebuild
from pytest_pxbench.sandbox.registry import built_in, choose


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", metavar="RUN", type=Path)
    parser.add_argument("--auditor", metavar="SPEC", action="append", help="PROVIDER/MODEL, or an agent's program")
    parser.add_argument("--all", action="store_true", help="audit every build, although the scorers are calibrated")
    parser.add_argument("--sandbox", metavar="NAME", default="auto", help="for an agent's program")
    parser.add_argument("--json", action="store_true", help="print summary.json, which holds the audits")


def run(given: argparse.Namespace) -> int:
    folder, cwd = RunFolder(given.folder), Path.cwd()
    plan = folder.run()
    if not all(scenario.brief for scenario in plan.scenarios):
        advice = f"Audit a re-scoring: pytest --pxbench-rescore={folder.path}"
        raise Refusal(f"{folder.path} holds no brief or screens. {advice}")
    specs = given.auditor or default_models()
    if not specs:
        raise Refusal("No provider's key is set. Set one, or name an --auditor.")
    sandboxes = built_in(cwd, folder.path)
    auditors = make_auditors(specs, folder, plan.budget, cwd, lambda: choose(given.sandbox.lower(), sandboxes))
    tell(f"Your code, its diff and screenshots will go to: {', '.join(specs)}")
    whole = audit_run(folder, auditors, Store(cwd), tell, everything=given.all)
    summary, rendering = rebuild(folder)
    show_either(given.json, summary, calibration.audit(plan, summary))
    show_rendering(rendering, folder, beside_json=given.json)
    return 0 if whole else INCOMPLETE
