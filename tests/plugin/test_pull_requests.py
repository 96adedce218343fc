"""The gate `new-findings`, in a repository that is both the host and the place where pytest runs."""

import shutil

import pytest

from tests.support.project import APPS, HEADER, TAGS, Project
from tests.support.repository import git

pytestmark = pytest.mark.slow
GATE = "--pxbench-agent=git:HEAD", "--pxbench-gate=new-findings"
SCENARIO = """format = 1
title = "Pinboard"
brief = "no-such-brief.md"
rubric = ["common", "test_own.py"]
flows = ["create"]
[host]
path = "../.."
start = "python3 server.py"
"""
OWN = '''
@item(Category.RESILIENCE)
def test_was_always_poor(build, case):
    """The base falls short of this too."""
    case.file(score=0.5, found=" ".join(sorted(path.name for path in build.path.iterdir())))
'''
FAINT = "main > p { color: #cccccc; }"
WAIVER = '[[waivers]]\nitem = "common/passes_axe"\nfinding = "what the team"\nreason = "Brand grey."\n'


@pytest.fixture
def repository(project):
    shutil.copytree(APPS / "pinboard", project.path, dirs_exist_ok=True)
    project.write("scenarios/app/scenario.toml", SCENARIO)
    project.write("scenarios/app/test_own.py", HEADER + OWN)
    project.write("scenarios/other/scenario.toml", SCENARIO)
    project.write(".gitignore", "run *\n__pycache__\n.pxbench\n")
    project.write("app/README", "A folder that shares the scenario's name.")
    project.write(".env", "SECRET=1")
    git(project.path, "init -qb main", "add .", "commit -qm App")
    return project


def pull_request(project, *arguments, on_main=(), **appended):
    """Branches off, lets main move on, and holds the branch to the gate."""
    for branch, changes in (("-b work", appended), ("main", {"NEWS": "Main moves.", **dict(on_main)})):
        git(project.path, f"checkout -q {branch}")
        for name, text in changes.items():
            with (project.path / name).open("a") as file:
                file.write(text)
        git(project.path, "add .", "commit -qm Change")
    git(project.path, "checkout -q work")
    return project.run(*GATE, "--pxbench-scenario=app", *arguments)


def test_a_change_with_nothing_visible_passes(repository):
    changes = {"server.py": "# Faster.\n", "requirements.txt": "redis\n"}
    outcome = pull_request(repository, on_main={"host.css": FAINT}, **changes)
    assert (outcome.status, outcome.cell()["mean"]) == (0, None), outcome.output
    assert not {".env", "scenarios"} & set(outcome.items()["was_always_poor"]["cases"][0]["found"].split())


@pytest.mark.sweep
def test_a_clean_feature_passes(repository):
    outcome = pull_request(repository, **{"feature.js": TAGS})
    assert outcome.status == 0, outcome.output


def test_spoiled_contrast_on_an_old_screen_fails_though_the_branch_waives_it(repository):
    excuses = {"scenarios/app/waivers.toml": WAIVER, "scenarios/app/test_own.py": "raise SystemExit"}
    outcome = pull_request(repository, "-n", "2", **{"host.css": FAINT}, **excuses)
    assert outcome.status == 1, outcome.output
    (new,) = outcome.summary["gates"][0]["findings"]
    assert (new["item"], new["finding"]["steps"]) == ("common/passes_axe", ["Open /"])
    assert (outcome.folder / new["finding"]["screenshot"]).exists()
    assert "“What the team should not forget.”" in outcome.output


@pytest.mark.sweep
@pytest.mark.parametrize(
    ("css", "item"),
    [("main { width: 600px; }", "fits_a_phone"), (":focus-visible { outline: 0; }", "focus_is_visible")],
)
def test_other_harm_to_an_old_screen_fails(repository, css, item):
    outcome = pull_request(repository, **{"host.css": css})
    assert {new["item"] for new in outcome.summary["gates"][0]["findings"]} == {f"common/{item}"}, outcome.output


@pytest.mark.sweep
def test_a_waiver_in_the_base_holds(repository):
    repository.write("scenarios/app/waivers.toml", WAIVER)
    git(repository.path, "add .", "commit -qm Waive")
    outcome = pull_request(repository, **{"host.css": FAINT})
    assert (outcome.status, "Waived: Brand grey." in outcome.output) == (0, True), outcome.output


def test_a_shallow_clone_is_told_what_to_fetch(repository, tmp_path):
    git(repository.path, "checkout -qb work", "commit -q --allow-empty -m More")
    git(tmp_path, f"clone -q --depth=1 --branch=work '{repository.path.as_uri()}' clone")
    outcome = Project(tmp_path / "clone").run(*GATE)
    assert (outcome.status, "git fetch --unshallow" in outcome.output) == (4, True), outcome.output
