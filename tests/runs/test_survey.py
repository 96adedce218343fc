"""`pxbench survey`."""

import shutil

import pytest

from pytest_pxbench.errors import REFUSED
from tests.init.apps import MEMBERS, lay_out
from tests.support.project import APPS, Outcome, Project, changed
from tests.support.repository import git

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
    assert "shows an unset value (major; common/shows_no_machine_text)" in outcome.output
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


DELETES_BY_LINK = """
const chores = new Map([[1, 'Sweep the yard'], [2, 'Oil the hinge'], [3, 'Mend the fence'], [4, 'Stack the wood']]);
const row = ([id, name]) => `<tr><td>${name}<td><a href="/delete/${id}">Delete</a> <a href="/edit/${id}">Edit</a>`;
require('http').createServer(async (request, reply) => {
  const [, action, id] = request.url.split('/'), onward = () => reply.writeHead(302, { Location: '/' }).end();
  const page = (body) => reply.writeHead(200, { 'Content-Type': 'text/html' }).end(`<!doctype html><title>Jobs</title>
    <main style="width: 500px"><h1>Jobs</h1>${body}</main>`);
  if (action === 'delete') return onward(chores.delete(+id));
  if (action !== 'edit') return page(`<table>${[...chores].map(row).join('')}</table>`);
  const form = `<form method="post"><input name="name" value="${chores.get(+id)}"><button>Save</button></form>`;
  if (request.method === 'GET') return page(form);
  onward(chores.set(+id, new URLSearchParams((await request.toArray()).join('')).get('name')));
}).listen(process.env.PORT);
"""


@pytest.mark.slow
def test_a_first_survey_names_lines_keeps_git_clean_and_is_not_misled_by_a_link_that_deletes(project):
    lay_out(project.path, {"Procfile": "web: node server.js", "server.js": DELETES_BY_LINK})
    git(project.path, "init -q", "add .", "commit -qm App")
    done = project.command("survey", "--", "--pxbench-no-report", "-k", "fits_a_phone or changes_are or editing_works")
    (folder,) = (project.path / "reports").glob("*/")
    result = Outcome(done.status, done.output, folder).summary["survey"]
    assert ("edit" in result["flows"], result["not_checked"]) == (True, []), done.output
    assert "Where: server.js:7" in done.output
    assert git(project.path, "status --short") == ""
