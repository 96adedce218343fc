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


@pytest.mark.parametrize(
    ("css", "item"),
    [
        ("main { width: 600px; }", "fits_a_phone"),
        pytest.param(":focus-visible { outline: 0; }", "focus_is_visible", marks=pytest.mark.sweep),
    ],
)
def test_other_harm_to_an_old_screen_fails(repository, css, item):
    outcome = pull_request(repository, **{"host.css": css})
    assert {new["item"] for new in outcome.summary["gates"][0]["findings"]} == {f"common/{item}"}, outcome.output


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


def committed(project, **appended):
    for name, text in appended.items():
        with (project.path / name).open("a") as file:
            file.write(text)
    git(project.path, "add .", "commit -qm Before")
    return project


def new_findings(outcome):
    return [(new["item"], new["finding"]["element"]) for new in outcome.summary["gates"][0]["findings"]]


ON_NEW_SCREENS = '''
@item(Category.CONTENT_LANGUAGE)
def test_has_headings(feature, case):
    """A new screen has a heading."""
    case.file(score=any(page.locator("h2").count() for page in feature.pages()), found="Looked.")
'''


@pytest.mark.parametrize(
    "change", [{"scenarios/app/waivers.toml": WAIVER}, {"README.md": "Docs."}], ids=["a waiver", "docs"]
)
def test_a_branch_that_leaves_the_app_untouched_passes(repository, change):
    outcome = pull_request(committed(repository, **{"scenarios/app/test_own.py": ON_NEW_SCREENS}), **change)
    assert (outcome.status, new_findings(outcome)) == (0, []), outcome.output


def icon(name, shape, parent="document.querySelector('main')"):
    return f"""{parent}.append(make('button', {{ className: '{name}', onclick: () => toast('Done.'),
        innerHTML: '<svg width="16" height="16"><{shape} r="8" width="9" height="9"/></svg>' }}));\n"""


TOOLBAR = "const bar = make('ul'); document.querySelector('main').append(bar);\n"
IN_TOOLBAR = "bar.appendChild(make('li'))"


@pytest.mark.parametrize(
    ("before", "added"),
    [
        pytest.param(icon("icon", "circle"), icon("other", "rect"), marks=pytest.mark.sweep),
        (icon("icon", "circle"), icon("icon", "circle")),
        pytest.param(
            TOOLBAR + icon("icon", "circle", IN_TOOLBAR), icon("icon", "rect", IN_TOOLBAR), marks=pytest.mark.sweep
        ),
    ],
    ids=["of another class", "its twin", "in the same toolbar"],
)
def test_an_old_unnamed_control_excuses_no_new_one(repository, before, added):
    outcome = pull_request(committed(repository, **{"feature.js": before}), "-k", "axe", **{"feature.js": added})
    assert (outcome.status, new_findings(outcome)) == (1, [("common/passes_axe", "unnamed button")]), outcome.output


def test_old_unnamed_controls_stay_old_under_a_new_class_and_in_more_rows(repository):
    button = icon("row", "rect", "bar.appendChild(make('li', {}, `Row ${n}`))")
    rows = f"{TOOLBAR} const addRow = (n) => {{ {button} }};"
    committed(repository, **{"feature.js": f"{icon('icon', 'circle')}{rows} addRow(1); addRow(2);"})
    harmless = "addRow(3); document.querySelector('.icon').className = 'renamed';"
    outcome = pull_request(repository, "-k", "axe", **{"feature.js": harmless})
    assert (outcome.status, new_findings(outcome)) == (0, []), outcome.output


@pytest.mark.parametrize("variable", ["GITHUB_BASE_REF", "CI_MERGE_REQUEST_TARGET_BRANCH_NAME"])
def test_a_pull_request_is_held_against_the_branch_that_it_goes_into(repository, variable):
    git(repository.path, "checkout -qb release/2")
    release = git(committed(repository, **{"host.css": FAINT}).path, "rev-parse HEAD")
    git(repository.path, "update-ref refs/remotes/origin/release/2 HEAD", "checkout -qb work", "branch -D release/2")
    committed(repository, **{"server.py": "# A fix.\n"})
    outcome = repository.run(*GATE, "--pxbench-scenario=app", "-k", "axe", env={variable: "release/2"})
    assert (outcome.status, f"the merge base {release[:8]} lacks" in outcome.output) == (0, True), outcome.output
    unfetched = repository.run(*GATE, env={variable: "release/3"})
    assert (unfetched.status, "git fetch origin +refs/heads/release/3" in unfetched.output) == (4, True)


LETTERS = (
    "const letters = () => Array.from({ length: 8 }, () => 'ghijkmnpqr'[Math.floor(Math.random() * 10)]).join('');"
)
LIVELY = {
    "exceptions": f"""{LETTERS}
        setTimeout(() => {{ throw new Error(`Tracker ${{crypto.randomUUID()}} failed at ${{Date.now()}}`); }});
        setTimeout(() => {{ throw new Error(`No session ${{letters()}} was found`); }});""",
    "addresses": f"{LETTERS} fetch(`/pixel/${{letters()}}.gif`); fetch(`/beacon-${{Math.random().toString(36)}}?a=1`);",
    "an advert": f"""{LETTERS} const pick = Math.floor(Math.random() * 3);
        const advert = make('p', {{ className: `advert-${{pick}}` }}, `Use the code ${{letters()}}`);
        document.querySelector('main').append(advert);
        document.head.append(make('style', {{}}, '.advert-0 {{ color: #cccccc }} .advert-1 {{ color: #d0d0d0 }}'));""",
}


@pytest.mark.parametrize("kind", LIVELY)
def test_a_harmless_change_to_a_lively_app_passes(repository, kind):
    outcome = pull_request(committed(repository, **{"feature.js": LIVELY[kind]}), **{"host.css": "/* Tidied. */"})
    assert (outcome.status, new_findings(outcome)) == (0, []), outcome.output


def test_harm_to_a_lively_app_is_still_found(repository):
    committed(repository, **{"feature.js": "".join(f"{{ {script} }}\n" for script in LIVELY.values())})
    harm = "fetch('/pixel/logo.png'); setTimeout(() => { throw new Error(`No basket ${Date.now()} was saved`); });"
    outcome = pull_request(repository, **{"feature.js": harm, "host.css": "h1 { color: #cccccc; }"})
    found = " ".join(str(new["finding"]) for new in outcome.summary["gates"][0]["findings"])
    assert len(new_findings(outcome)) == 3, outcome.output
    assert [words for words in ("Team pinboard", "No basket", "/pixel/logo.png") if words not in found] == []
