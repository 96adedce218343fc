"""Review each item against the host as built. Options after -- go to pytest."""

import argparse
import tempfile
from pathlib import Path

from pytest_pxbench.builds.sources import Sources
from pytest_pxbench.builds.vault import Vault
from pytest_pxbench.calibration.checking import Checker
from pytest_pxbench.calibration.critique import critique
from pytest_pxbench.calibration.harnesses import usable_model
from pytest_pxbench.calibration.loop import Loop
from pytest_pxbench.cli.printing import show, show_json, tell
from pytest_pxbench.reports import calibration
from pytest_pxbench.running.planning import pin_host
from pytest_pxbench.scenario.loading import load_all


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("scenarios", metavar="SCENARIO", nargs="*", help="default: as for a run")
    parser.add_argument("--model", metavar="PROVIDER/MODEL", help="also ask this model whether the items are well made")
    parser.add_argument("--json", action="store_true", help="print the checks as JSON")


def run(given: argparse.Namespace) -> int:
    cwd, checks = Path.cwd(), []
    loop = Loop(usable_model(given.model)) if given.model else None
    for scenario in load_all(given.scenarios, cwd):
        tell(f"{scenario.name}: scoring the untouched host, and the reference if there is one")
        with tempfile.TemporaryDirectory() as name:
            scratch = Path(name)
            vault = Vault(scratch / "objects")
            checker = Checker(scenario, pin_host(Sources(scenario, vault, scratch), {}), vault, cwd)
            check = checker.afresh(given.passed_on)
            if loop:
                vault.checkout(checker.host, scratch / "papers" / "host")
                check = critique(check, scenario, loop, scratch / "papers").storable()
                check.save(checker.file)
        checks.append(check)
        if not given.json:
            saved = [f"Saved for later runs: {checker.file.relative_to(cwd)}"] * checker.file.exists()
            show([*calibration.check(scenario.name, check), *saved])
    if given.json:
        show_json(checks)
    return int(any(check.details("needs_fix") for check in checks))
