"""The checkout's own conftest.py, which is the example of an agent and a hook."""

import csv
import shutil

import pytest

from tests.support.project import CHECKOUT

pytestmark = pytest.mark.slow
RUBRIC = '''
@item(Category.RESILIENCE)
def test_reads(build, case):
    """It scores what the build says."""
    case.file(score=float((build.path / "score").read_text()), found="read")
'''


def test_its_agent_hands_in_a_patch_for_each_epoch_and_its_hook_keeps_a_history(project):
    shutil.copy(CHECKOUT / "conftest.py", project.with_task(RUBRIC).path)
    for name, score in (("low", 0.5), ("high", 1)):
        project.write(
            f"scenarios/tags/known-answers/{name}.patch", f"--- /dev/null\n+++ b/score\n@@ -0,0 +1 @@\n+{score}\n"
        )
    outcome = project.run("--pxbench-agent=replay:low,high", "--pxbench-epochs=2")
    assert [build["composite"] for build in outcome.cell()["builds"]] == [0.5, 1]
    (row,) = csv.reader((project.path / "history.csv").read_text().splitlines())
    assert (row[1], row[-1]) == ("tags", "0.75")
