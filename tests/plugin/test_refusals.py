"""Bad input exits 4 before any agent runs, naming the cause and the fix."""

import pytest

from tests.support.project import ONE_SCRIPT

pytestmark = pytest.mark.slow

TOML = "scenarios/tags/scenario.toml"
BAD_PATCH = "--- a/host.js\n+++ b/host.js\n@@ -1 +1 @@\n-not there\n+new\n"
CASES = {
    "missing brief": ((TOML, "brief.md", "gone.md"), (), ["gone.md", "does not exist", "Create it"]),
    "unknown setting": ((TOML, "start =", "strat ="), (), ["scenario.toml", "'strat'", "Did you mean 'start'?"]),
    "unknown agent": (None, ("--pxbench-agent=refrence",), ["no agent 'refrence'", "Did you mean 'reference'?"]),
    "unknown scenario": (None, ("--pxbench-scenario=tasg",), ["no scenario 'tasg'", "Did you mean 'tags'?"]),
    "bad patch": (None, ("--pxbench-agent=patch:bad.patch",), ["bad.patch", "does not apply", "git diff"]),
    "bad number": (None, ("--pxbench-fail-under=80",), ["'80'", "from 0 to 1"]),
    "folder in use": (None, ("--pxbench-out=scenarios",), ["not an empty folder"]),
    "host that does not start": ((TOML, "server.py", "sever.py"), (), ["scenario.toml", "sever.py", "Correct setup"]),
    "the same under xdist": ((TOML, "server.py", "sever.py"), ("-n", "2"), ["does not start"]),
    "page that is not there": ((TOML, "[host]", "[host]\npages = ['/nope']"), (), ["/nope → 404", "host.pages"]),
    "wrong sign-in": ((TOML, "[host]", "[host]\nsign_in = [{click = 'Enter'}]"), (), ["“Add note”", "host.sign_in"]),
    "broken rubric": (("scenarios/tags/test_own.py", "needs=", "neds="), (), ["test_own.py, line 3", "neds"]),
}


@pytest.mark.parametrize("name", CASES)
def test_refuses(project, name):
    edit, arguments, expected = CASES[name]
    project.with_scenario(ONE_SCRIPT).write("bad.patch", BAD_PATCH)
    if edit:
        file, old, new = edit
        project.write(file, (project.path / file).read_text().replace(old, new))
    ran = project.path / "ran"

    outcome = project.run(f"--pxbench-agent=cmd:touch '{ran}'", "--pxbench-sandbox=none", *arguments)

    assert outcome.status == 4, outcome.output
    assert [words for words in expected if words not in outcome.output] == [], outcome.output
    assert "Traceback" not in outcome.output
    assert not ran.exists()
    assert not outcome.folder.exists()


def test_a_gate_with_the_plugin_off_is_not_ignored(project):
    outcome = project.run("--pxbench-fail-under=0.9")
    assert (outcome.status, "Add --pxbench-agent" in outcome.output) == (4, True)
