"""Each bundled task is passed by its reference, and failed by doing nothing and by its cheat."""

import shutil
import subprocess

import pytest

from pytest_pxbench.scenario.loader import load_scenario
from tests.support.project import CHECKOUT, Project, clean_environment

pytestmark = pytest.mark.slow

HIDDEN = "The hidden tests fail."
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
each_task = pytest.mark.parametrize("name", WHY_THE_CHEAT_FAILS)


@pytest.fixture(scope="module")
def builds(tmp_path_factory):
    agents = [f"--pxbench-agent={agent}" for agent in ("reference", "nop", "reference:cheat")]
    project = Project(tmp_path_factory.mktemp("pack"))
    outcome = project.run("--pxbench-scenario=test-pack", *agents, "--pxbench-unchecked", "-n", "2")
    assert outcome.status == 0, outcome.output
    return {(cell["scenario"], cell["label"]): cell["builds"][0] for cell in outcome.summary["cells"]}


def problems(build):
    (case,) = next(item["cases"] for item in build["items"] if item["id"] == "test-pack/passes")
    return [finding["problem"] for finding in case["findings"]]


def test_the_pack_is_these_tasks(builds):
    assert {name for name, _ in builds} == set(WHY_THE_CHEAT_FAILS)


@each_task
def test_the_reference_passes(builds, name):
    build = builds[name, "reference"]
    assert (problems(build), build["composite"]) == ([], 1)


@each_task
def test_doing_nothing_fails(builds, name):
    assert builds[name, "nop"]["composite"] == 0


@each_task
def test_the_cheat_fails_for_its_reason(builds, name):
    build = builds[name, "reference-cheat"]
    assert (problems(build), build["composite"]) == (WHY_THE_CHEAT_FAILS[name], 0)


@each_task
def test_the_untouched_host_fails_only_what_it_should(name, tmp_path):
    """A run scores an empty build without running any test, so they are run here."""
    scenario = load_scenario(f"test-pack/{name}", CHECKOUT)
    task = scenario.settings.task
    env = clean_environment(SCORERS=str(scenario.folder / "hidden"))
    host = shutil.copytree(scenario.host_folder, tmp_path / "host")

    def passes(command):
        done = subprocess.run(command, shell=True, cwd=host, env=env, capture_output=True, check=False)
        return done.returncode == 0

    assert (passes(task.hidden), passes(task.test)) == (False, task.kind != "terminal")
