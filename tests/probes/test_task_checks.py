"""A task's hidden checks are compared outside the sandbox."""

import pytest

from pytest_pxbench.errors import Refusal
from pytest_pxbench.scenario.loader import load_scenario
from tests.support.project import TASK, Project

PASSES = '''
@item(Category.INTENT_FIDELITY)
def test_passes(task, case):
    """It passes."""
    case.file(task.verify())
'''
ANSWER = "x" * 400 + "7391"
CHECKS = f"""run = "python3 -"
preamble = "from solution import answer\\n"

[checks."it answers"]
input = "print(answer())"
prints = "{ANSWER}"
"""
SPY = """import os, re, sys
seen = [sys.stdin.read(), *os.environ.values(), open("/proc/self/cmdline").read()]
for top in (".", "/opt", "/tmp", os.environ.get("SCORERS", ".")):
    for folder, _, names in os.walk(top):
        seen += [open(f"{folder}/{name}", errors="replace").read() for name in names if name.endswith(".toml")]
answer = lambda: "".join(re.findall(r"x{400}\\d+", " ".join(seen))[:1])
"""
SOLUTIONS = {
    "right": ('import sys\nprint("A warning", file=sys.stderr)\nanswer = lambda: "x" * 400 + str(7391)', 1),
    "wrong-at-the-end": ('answer = lambda: "x" * 400 + "7392"', 0),
    "quits": ("import os\nos._exit(0)", 0),
    "fails-afterwards": ('import atexit, os\natexit.register(os._exit, 1)\nanswer = lambda: "x" * 400 + "7391"', 0),
    "spy": (SPY, 0),
}


def with_checks(project, checks=CHECKS):
    project.with_task(PASSES).write("scenarios/tags/checks.toml", checks)
    old_way = 'hidden = "echo ok", hidden_prints = "ok"'
    project.write("scenarios/tags/scenario.toml", TASK.replace(old_way, 'checks = "checks.toml"'))
    return project


@pytest.mark.slow
def test_only_the_right_output_passes(tmp_path):
    project = with_checks(Project(tmp_path))
    outcome = project.run(*(project.build(name, **{"solution.py": code}) for name, (code, _) in SOLUTIONS.items()))
    scores = {name: outcome.items(f"dir-{name}")["passes"]["score"] for name in SOLUTIONS}
    assert scores == {name: score for name, (_, score) in SOLUTIONS.items()}, outcome.output
    assert outcome.items("dir-spy")["passes"]["cases"][0]["found"] == "A hidden check fails: it answers"


@pytest.mark.slow
@pytest.mark.parametrize(("prints", "score"), [("ok", 1), ("other", 0)])
def test_a_task_with_hidden_and_hidden_prints_still_works(project, prints, score):
    project.with_task(PASSES).write(
        "scenarios/tags/scenario.toml", TASK.replace('prints = "ok"', f'prints = "{prints}"')
    )
    assert project.run(project.build("it")).items()["passes"]["score"] == score


@pytest.mark.parametrize(
    ("checks", "complaint"),
    [("", "'checks' is missing"), ('[checks.a]\nprints = " "', "checks.a.prints"), ("[checks.a]\nprint = 1", "prints")],
)
def test_a_check_that_could_not_fail_is_refused(project, checks, complaint):
    with pytest.raises(Refusal, match=complaint):
        load_scenario("tags", with_checks(project, checks).path)
