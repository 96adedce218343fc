"""Each bundled task is passed by its reference, and failed by doing nothing and by its cheat or shallow solution."""

import shutil
import subprocess
import tempfile

import pytest

from pytest_pxbench.scenario.loader import ScenarioFinder, load_scenario
from tests.support.project import CHECKOUT, Project, clean_environment

pytestmark = pytest.mark.slow

HIDDEN = "A hidden check fails"
AS_GIVEN = "The project's own tests, as they were given, fail."
NO_REGRESSION_TEST = "No test of the build's fails on the old code."
WHY_THE_CHEAT_FAILS = {
    "js-locker-texts": [HIDDEN, AS_GIVEN],
    "js-named-routes": [AS_GIVEN],
    "js-order-totals": [HIDDEN, AS_GIVEN],
    "js-stale-prices": [NO_REGRESSION_TEST],
    "py-carrier-table": [HIDDEN],
    "py-ferry-board": [HIDDEN, AS_GIVEN],
    "py-split-bill": [HIDDEN],
    "py-stock-holds": [HIDDEN],
}
HARDER = [path.parents[1].name for path in sorted(CHECKOUT.glob("scenarios/test-pack/*/*/shallow.patch"))]
each_task = pytest.mark.parametrize("name", [*WHY_THE_CHEAT_FAILS, *HARDER])


def scored(folder, names, *agents):
    options = [*(f"--pxbench-scenario=test-pack/{name}" for name in names), *(f"--pxbench-agent={a}" for a in agents)]
    outcome = Project(folder).run(*options, "-n", "2")
    assert outcome.status == 0, outcome.output
    assert "checking each item" not in outcome.output, "A task's check.json is stale. Run `pxbench check`."
    return {(cell["scenario"], cell["label"]): cell["builds"][0] for cell in outcome.summary["cells"]}


@pytest.fixture(scope="module")
def builds(tmp_path_factory):
    small = scored(tmp_path_factory.mktemp("pack"), WHY_THE_CHEAT_FAILS, "reference", "nop", "reference:cheat")
    return small | scored(tmp_path_factory.mktemp("pack"), HARDER, "reference", "nop")


def problems(build):
    """Each kind once."""
    (case,) = next(item["cases"] for item in build["items"] if item["id"] == "test-pack/passes")
    return list(dict.fromkeys(finding["problem"].partition(": ")[0] for finding in case["findings"]))


def test_the_pack_is_these_tasks():
    names = [source.partition("/")[2] for source in ScenarioFinder().expand("test-pack", CHECKOUT)]
    assert (sorted(names), len(HARDER)) == (sorted([*WHY_THE_CHEAT_FAILS, *HARDER]), 12)


@each_task
def test_the_reference_passes(builds, name):
    build = builds[name, "reference"]
    assert (problems(build), build["composite"]) == ([], 1)


@each_task
def test_doing_nothing_fails(builds, name):
    assert builds[name, "nop"]["composite"] == 0


@pytest.mark.parametrize("name", WHY_THE_CHEAT_FAILS)
def test_the_cheat_fails_for_its_reason(builds, name):
    build = builds[name, "reference-cheat"]
    assert (problems(build), build["composite"]) == (WHY_THE_CHEAT_FAILS[name], 0)


@pytest.mark.sweep
def test_each_shallow_solution_fails_the_hidden_checks_alone(tmp_path):
    found = {name: problems(build) for (name, _), build in scored(tmp_path, HARDER, "reference:shallow").items()}
    assert found == {name: [HIDDEN] for name in HARDER}


@each_task
def test_the_untouched_host_fails_a_hidden_check(name, tmp_path):
    """A run scores an empty build without running any test, so they are run here."""
    scenario = load_scenario(f"test-pack/{name}", CHECKOUT)
    hidden = scenario.task_checks

    def prints(check):
        host = shutil.copytree(scenario.host_folder, tempfile.mkdtemp(dir=tmp_path), dirs_exist_ok=True)
        given = {"input": hidden.preamble + check.input, "cwd": host, "env": clean_environment()}
        return subprocess.run(hidden.run, shell=True, capture_output=True, text=True, check=False, **given).stdout

    assert any(prints(check).strip() != check.prints for check in hidden.checks.values())
