"""`host.patch`: what one scenario adds to a host that others share."""

import shutil

import pytest

from tests.support.project import FROM_FILES
from tests.support.repository import git

PATCH = "--- /dev/null\n+++ b/seed.txt\n@@ -0,0 +1 @@\n+Two hundred rows.\n"
READS_THE_SEED = '''
@item(Category.RESILIENCE)
def test_seed(build, case):
    """It tells what it has."""
    case.file(score=1, found=f"{(build.host_path / 'seed.txt').read_text().strip()} {build.changed}")
'''


@pytest.fixture
def patched(project):
    project.with_scenario(FROM_FILES + READS_THE_SEED, extra='patch = "host.patch"\n')
    project.write("scenarios/tags/host.patch", PATCH)
    return project


@pytest.mark.slow
def test_it_is_part_of_the_host_and_of_no_builds_change(patched):
    plain, seeded = patched.build("plain"), patched.build("seeded", **{"seed.txt": "Two hundred rows.\n"})
    git(patched.path, "init -qb main", "add scenarios", "commit -qm App", "checkout -qb work")
    shutil.copy(patched.path / "plain/feature.js", patched.scenario / "host")
    git(patched.path, "commit -qam Feature")
    outcome = patched.run(plain, seeded, "--pxbench-agent=git:work", "-k", "test_seed")
    found = [outcome.items(cell["label"])["seed"]["cases"][0]["found"] for cell in outcome.summary["cells"]]
    assert found == ["Two hundred rows. ('feature.js',)"] * 3, outcome.output


@pytest.mark.slow
def test_one_that_does_not_apply_is_refused_by_name(patched):
    patched.write("scenarios/tags/host/seed.txt", "Already here.\n")
    outcome = patched.run("--pxbench-agent=nop")
    assert (outcome.status, "host.patch: the patch does not apply" in outcome.output) == (4, True), outcome.output
