"""A resumed run keeps every setting that it began with, and its record says what happened."""

import json

import pytest

from tests.support.project import FROM_FILES

pytestmark = pytest.mark.slow
WHERE = '''
@item(Category.PRODUCT_FIT)
def test_where(sandbox, scenario, case):
    """It is an error until a file appears."""
    assert (scenario.folder / "mended").exists()
    case.file(score=1, found=sandbox.name)
'''
AGENT = "--pxbench-agent=cmd:touch NEW"


def unfinished(project, *arguments):
    outcome = project.with_task(FROM_FILES + WHERE).run(AGENT, *arguments)
    assert outcome.status == 3, outcome.output
    project.write("scenarios/tags/mended", "")
    return f"--pxbench-resume={outcome.folder}"


def record(outcome):
    return json.loads((outcome.folder / "run.json").read_text())


@pytest.mark.parametrize("workers", ["-n0", "-n2"])
def test_it_keeps_its_sandbox(project, workers):
    outcome = project.run(unfinished(project, "--pxbench-sandbox=none"), workers)
    assert (outcome.items()["where"]["cases"][0]["found"], record(outcome)["sandbox"]) == ("none", "none")


def test_what_is_given_again_is_recorded_beside_what_was(project):
    resume = unfinished(project, "--pxbench-sandbox=none", "--pxbench-budget=1")
    outcome = project.run(resume, "--pxbench-sandbox=bubblewrap", "--pxbench-budget=2", "-n2")
    assert (outcome.items()["where"]["cases"][0]["found"], record(outcome)["sandbox"]) == ("bubblewrap", "none")
    (resumption,) = record(outcome)["resumptions"]
    assert (resumption["sandbox"], resumption["changed"]) == ("bubblewrap", {"budget": [1, 2]})
    assert "began in the sandbox none, and was resumed in bubblewrap" in outcome.output


def test_the_ini_file_does_not_override_what_it_began_with(project):
    resume = unfinished(project, "--pxbench-fail-under=0.99", "--pxbench-timeout=77", "--pxbench-max-agents=3")
    project.write("pytest.ini", "[pytest]\npxbench_fail_under = 0.1\npxbench_timeout = 5\npxbench_epochs = 3\n")
    outcome = project.run(resume)
    assert (outcome.status, record(outcome)["timeout"], record(outcome)["epochs"]) == (1, 77, 1), outcome.output
    assert record(outcome)["execution"]["max_agents"] == 3


def test_it_keeps_its_selection_in_added_epochs_too_until_it_is_given_another(project):
    resume = unfinished(project, "-k", "where")
    outcome = project.run(resume, "--pxbench-epochs=2")
    states = [[item["state"] for item in build["items"]] for build in outcome.cell()["builds"]]
    assert (outcome.status, states) == (0, [["skipped", "skipped", "scored"]] * 2), outcome.output
    assert project.run(resume, "tags::own").cell()["scope"] == "scripts"
