"""Each bundled user task can be done on its reference, and is not done by doing nothing."""

import pytest

from pytest_pxbench.scenario.loader import load_scenario
from tests.bundled.test_known_answers import each_scenario
from tests.support.judges import calls
from tests.support.project import CHECKOUT
from tests.support.user_replays import replaying

pytestmark = pytest.mark.slow
CLAIMS = "I have done it. 0. None."


def tried(project, providers, scenario):
    """For each task: what it declares, and its result."""
    options = "--pxbench-agent=reference", "--pxbench-judge=claude-sonnet-5-5", "--pxbench-unchecked"
    outcome = project.run(f"--pxbench-scenario={scenario}", *options, "-k", "user_task", env=providers.env)
    assert outcome.status == 0, outcome.output
    tasks = [item for item in load_scenario(scenario, CHECKOUT).items if item.user_task]
    assert len(tasks) >= 3
    return [(task.user_task, outcome.items()[task.id.partition("/")[2]]) for task in tasks]


@each_scenario("tool-import")
def test_the_reference_takes_the_steps_that_each_task_declares(project, providers, scenario):
    providers.script = replaying(scenario)
    results = tried(project, providers, scenario)
    found = [result["cases"][0]["found"] for _, result in results]
    assert found == [f"Done in {task.steps} actions." for task, _ in results]


@each_scenario()
def test_doing_nothing_does_no_task(project, providers, scenario):
    providers.script = lambda asked: calls(("finish", {"says": CLAIMS}))
    assert {result["score"] for _, result in tried(project, providers, scenario)} == {0}
