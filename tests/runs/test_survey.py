"""`pxbench survey`."""

import shutil

import pytest

from pytest_pxbench.errors import REFUSED
from tests.init.apps import MEMBERS, lay_out
from tests.support.project import APPS, Outcome, Project, changed

ROOMS = ("hall", "attic", "cellar", "garden", "porch", "shed")


def site(**more):
    """Six pages of plain files, each with a script of its own."""
    links = " ".join(f'<a href="/{room}.html">{room.title()}</a>' for room in ROOMS)
    page = (
        '<!doctype html><html lang="en"><title>House</title><style>a, button {{ padding: 8px; line-height: 3 }}</style>'
        "<nav>{links}</nav><main><h1>The {room}</h1><button>Open the {room}</button></main>"
        '<script src="/{room}.js"></script>'
    )
    opening = "document.querySelector('button').onclick = (event) => event.target.after('It is open.');"
    files = {f"{room}.html": page.format(links=links, room=room) for room in ROOMS}
    files |= {f"{room}.js": f"{opening} window.room = '{room}';" for room in ROOMS}
    return files | {"index.html": files["hall.html"]} | more


def survey(project, *arguments):
    done = project.command("survey", "--out=run", *arguments)
    return Outcome(done.status, done.output, project.path / "run")


@pytest.fixture(scope="module")
def surveyed(tmp_path_factory):
    """An app with no scenario, whose own conftest.py cannot be imported here."""
    project = Project(tmp_path_factory.mktemp("survey") / "board")
    shutil.copytree(APPS / "pinboard", project.path, dirs_exist_ok=True)
    project.write("Procfile", "web: python3 server.py")
    project.write("conftest.py", "import the_apps_own_package")
    project.write(
        "feature.js", "document.querySelector('header').innerHTML += '<a href=about.html>About the team</a>';"
    )
    about = "<script>document.querySelector('p').textContent = `Open since ${window.year} <b>`</script>"
    project.write("about.html", f'<!doctype html><html lang="en"><title>About</title><main><p></p></main>{about}')
    return project, survey(project)


@pytest.mark.slow
def test_it_needs_no_scenario_and_reports_by_severity(surveyed):
    project, outcome = surveyed
    assert outcome.status == 0, outcome.output
    result = outcome.summary["survey"]
    assert (result["sections"], "create" in result["flows"]) == (["/", "/about.html"], True)
    (leak,) = (each for each in result["findings"] if each["item"] == "common/shows_no_machine_text")
    assert (leak["screens"], leak["finding"]["steps"]) == (["/about.html"], ["Open /about.html"])
    assert (outcome.folder / leak["finding"]["screenshot"]).is_file()
    assert "Major (" in outcome.output.partition("Open since undefined")[0]
    assert not (project.path / "scenarios").exists()


@pytest.mark.slow
def test_allure_and_lens_show_each_finding_as_text(surveyed):
    project, outcome = surveyed
    (result,) = (each for each in outcome.allure() if "Open since undefined" in each["name"])
    assert ({"name": "severity", "value": "critical"} in result["labels"], len(result["attachments"])) == (True, 1)
    assert project.command("lens", "run", "--export=site").status == 0
    pages = "".join(page.read_text() for page in (project.path / "site").rglob("all-1.html"))
    assert "Open since undefined &lt;b&gt;" in pages


@pytest.mark.slow
def test_sections_for_which_there_is_no_time_are_listed(project):
    lay_out(project.path, site())
    outcome = survey(project, "--time-budget=1", "--", "--pxbench-max-browsers=1", "--pxbench-no-report")
    result = outcome.summary["survey"]
    assert (outcome.status, result["sections"], result["findings"]) == (0, ["/"], []), outcome.output
    assert "/attic.html /cellar.html /garden.html /porch.html /shed.html: The time budget ran out" in outcome.output
    resumed = project.run(f"--pxbench-resume={outcome.folder}", "-k", "attic", "--pxbench-time-budget=600")
    assert resumed.summary["survey"]["sections"] == ["/", "/attic.html"], resumed.output


@pytest.mark.parametrize(
    ("arguments", "said"),
    [(["--time-budget=soon"], "no number of seconds"), (["--out=scenarios"], "not an empty folder")],
)
def test_bad_input_is_refused_before_anything_boots(project, arguments, said):
    done = project.with_scenario().command("survey", *arguments)
    assert (done.status, said in done.output) == (REFUSED, True), done.output


@pytest.mark.slow
def test_an_account_that_a_copy_of_the_app_lacks_is_made_each_time(project):
    """Its first page is public, and its account lies outside the app's folder."""
    server = changed(
        MEMBERS["server.js"].replace("'account'", "'/tmp/account'"),
        ("Location: '/', 'Set", "Location: '/reports', 'Set"),
        (
            "  if (!request.headers",
            "  if (request.url === '/') return send(200, '<a href=/login>Sign in</a>');\n  if (!request.headers",
        ),
        ("'Reports' }", "'Reports of undefined' }"),
    )
    lay_out(project.path, {"server.js": server})
    outcome = survey(project, "--page=/reports", "--", "-k", "machine_text", "--pxbench-no-report")
    assert [each["finding"]["steps"] for each in outcome.summary["survey"]["findings"]] == [["Open /reports"]], (
        outcome.output
    )
