"""An item's own `allure.step` and `allure.attach` calls reach the report."""

import pytest

from tests.support.allure import attachments

pytestmark = pytest.mark.slow
KEY = "sk-made-up-0123456789"
RUBRIC = '''
import os, pathlib, allure

@item(Category.RESILIENCE)
def test_notes(build, case):
    """It keeps notes."""
    with allure.step("Outer"):
        with allure.step("Inner"):
            allure.attach("seen " + os.environ["OWN_API_KEY"], name="Note")
            allure.attach(b"seen " + os.environ["OWN_API_KEY"].encode(), name="Log", extension="log")
        allure.attach.file(pathlib.Path(__file__).with_name("brief.md"), name="Brief", extension="md")
    case.file(score=1, found="fine")
'''


@pytest.mark.parametrize("workers", ["-n0", "-n2"])
def test_steps_and_attachments_are_in_the_items_result_and_outlast_a_rebuild(project, workers):
    project.with_task(RUBRIC)
    outcome = project.run("--pxbench-agent=cmd:touch new", workers, env={"OWN_API_KEY": KEY})
    assert outcome.status == 0, outcome.output
    assert project.command("report", outcome.folder).status == 0
    (result,) = (each for each in outcome.allure() if each["fullName"].endswith("own/notes"))
    (outer,) = (step for scorer in result["steps"] for step in scorer["steps"] if step["name"] == "Outer")
    assert [step["name"] for step in outer["steps"]] == ["Inner"]
    texts = {
        each["name"]: (outcome.folder / "allure-results" / each["source"]).read_text() for each in attachments(outer)
    }
    assert texts["Brief"] == "Do it."
    assert texts["Note"].startswith("seen ")
    assert KEY not in texts["Note"]
    assert texts["Log"] == "seen [redacted OWN_API_KEY]"
