"""`init` on apps that really run."""

import os
import pty
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from pytest_pxbench.errors import REFUSED
from pytest_pxbench.scenario.loader import load_scenario
from tests.init import apps
from tests.init.apps import PASSWORD, lay_out
from tests.support.project import APPS, TAGS, clean_environment
from tests.support.repository import git
from tests.test_docs import examples

ACCOUNT = ("--user=ada@mini.example", f"--password={PASSWORD}")


def written(project):
    return load_scenario("a-project", project.path)


@pytest.mark.slow
def test_it_signs_in_by_the_real_labels_and_proposes_what_lies_behind(project):
    lay_out(project.path, apps.NODE)
    refused = project.command("init")
    assert (refused.status, "--user NAME --password PASSWORD" in refused.output) == (REFUSED, True), refused.output
    done = project.command("init", *ACCOUNT)
    assert done.status == 0, done.output
    host = written(project).settings.host
    steps = [step.goto or step.fill or step.press for step in host.sign_in]
    assert steps == ["/door", "Work email", "Passphrase", "Enter"]
    assert host.pages == ("/", "/about", "/notes/1")
    assert "It runs without https://cdn.example/site.css" in done.output
    assert "--pxbench-agent=git:HEAD --pxbench-gate=new-findings" in done.output


@pytest.mark.slow
def test_on_a_terminal_it_asks_and_a_wrong_password_is_left_to_edit(project):
    lay_out(project.path, apps.NODE)
    ours, theirs = pty.openpty()
    command = [Path(sys.executable).with_name("pxbench"), "init", "--password=wrong"]
    os.write(ours, b"ada\n")
    streams = {"stdin": theirs, "stdout": theirs, "stderr": subprocess.PIPE}
    done = subprocess.run(command, cwd=project.path, env=clean_environment(), timeout=120, check=False, **streams)
    os.close(ours)
    os.close(theirs)
    assert (done.returncode, b"Correct sign_in" in done.stderr) == (REFUSED, True), done.stderr
    assert written(project).settings.host.sign_in[1].value == "ada"


@pytest.mark.slow
def test_a_failed_boot_keeps_the_files_and_init_tries_them_again(project):
    lay_out(project.path, {"index.html": '<a href="more.html">More</a>', "more.html": "<p>More"})
    failed = project.command("init", "--build=echo no such table; false")
    assert failed.status == REFUSED
    assert re.search(r"status 1:\nno such table\nCorrect .* in scenarios/a-project/scenario.toml", failed.output)
    file = written(project).file
    file.write_text(mended := file.read_text().replace("; false", ""))
    again = project.command(*shlex.split(failed.output.rpartition("pxbench ")[2]))
    assert (again.status, 'pages = ["/", "/more.html"]' in again.output) == (0, True), again.output
    assert file.read_text() == mended


@pytest.mark.sweep
@pytest.mark.parametrize("stack", ["VITE", "NEXT", "NEXT_EXPORT", "DJANGO", "FLASK", "FASTAPI", "FRONT_AND_BACK"])
def test_each_stack_boots(project, stack):
    lay_out(project.path, getattr(apps, stack))
    done = project.command("init", *(ACCOUNT if stack == "DJANGO" else ()))
    assert done.status == 0, done.output
    assert written(project).settings.host.pages == ("/", "/about")


LOCKING = {
    "pnpm": (apps.VITE, "npx --yes pnpm@10 install --lockfile-only"),
    "yarn": (apps.VITE, "npx --yes yarn@1 install --registry $(npm config get registry) && rm -r node_modules"),
    "bun": (apps.VITE, "npx --yes bun@1 install --lockfile-only"),
    "uv": (apps.FLASK_PROJECT, "python3 -m venv ../tool && ../tool/bin/pip -q install uv && ../tool/bin/uv lock"),
    "poetry": (
        apps.FLASK_PROJECT,
        "python3 -m venv ../tool && ../tool/bin/pip -q install poetry && ../tool/bin/poetry lock",
    ),
}


@pytest.mark.sweep
@pytest.mark.parametrize("manager", LOCKING)
def test_each_package_manager_installs_from_its_own_lock_file(project, manager):
    files, locking = LOCKING[manager]
    subprocess.run(["sh", "-c", locking], cwd=lay_out(project.path, files), check=True)
    done = project.command("init")
    assert done.status == 0, done.output
    host = written(project).settings.host
    assert (manager in host.setup[-1], host.pages) == (True, ("/", "/about"))


@pytest.mark.sweep
def test_the_page_on_a_first_score_works_as_written(project):
    shutil.copytree(APPS / "pinboard", project.path, dirs_exist_ok=True)
    project.write("package.json", apps.package(scripts={"start": "python3 server.py # on PORT"}))
    git(project.path, "init -qb main", "add .", "commit -qm App", "checkout -qb tags")
    project.write("feature.js", TAGS)
    git(project.path, "commit -qam Tags", "checkout -q main")
    init, score, try_item = (shlex.split(command)[1:] for command in examples("getting-started.md", "sh")[-3:])
    done = project.command(*init)
    assert done.status == 0, done.output
    scenario = load_scenario("tags", project.path)
    rows = re.findall(r"^\| .* \| (`.*`) \| (`.*`) \|$", (scenario.folder / "measurement-map.md").read_text(), re.M)
    named = {name for _, items in rows for name in items.split("`")[1::2]}
    assert "conventions/has_one_main_heading" in named
    assert named <= {item.id for item in scenario.items}
    for place in (place for places, _ in rows for place in places.split("`")[1::2]):
        path, _, text = place.partition(": ")
        assert place in scenario.settings.host.pages or text in (project.path / path).read_text()

    project.write("scenarios/tags/brief.md", *examples("getting-started.md", "markdown"))
    scored = project.run(*score)
    assert (scored.status, scored.losses()) == (0, {}), scored.output
    assert scored.items()["has_one_main_heading"]["score"] == 1

    project.write("scenarios/tags/test_house.py", *examples("getting-started.md", "python"))
    (rubric,) = examples("getting-started.md", "toml")
    scenario.file.write_text(re.sub(r"rubric = .*\n", rubric, scenario.file.read_text()))
    assert project.run(*try_item).items()["leaves_no_logging"]["score"] == 1


@pytest.mark.slow
def test_it_makes_up_a_secret_signs_up_and_proposes_only_screens_that_open(project):
    lay_out(project.path, apps.MEMBERS)
    done = project.command("init")
    assert done.status == 0, done.output
    host = written(project).settings.host
    assert (list(host.env), host.pages) == (["COOKIE_SECRET"], ("/", "/reports"))
    assert [step.goto for step in host.sign_up if step.goto] == ["/register", "/login"]


@pytest.mark.slow
def test_a_variable_that_cannot_be_made_up_is_named_with_its_place(project):
    lay_out(project.path, {"server.js": apps.MEMBERS["server.js"].replace("COOKIE_SECRET", "MAIL_RELAY")})
    done = project.command("init")
    assert "It asks for MAIL_RELAY. Add a test value under env in scenarios/a-project/scenario.toml" in done.output


@pytest.mark.parametrize(
    "stack",
    [
        pytest.param("ON_POSTGRES", marks=pytest.mark.slow),
        *(pytest.param(stack, marks=pytest.mark.sweep) for stack in ("ON_MYSQL", "ON_REDIS")),
    ],
)
def test_a_database_is_started_and_seeded(project, stack):
    lay_out(project.path, getattr(apps, stack))
    done = project.command("init")
    assert done.status == 0, done.output
    assert written(project).settings.host.pages == ("/", "/seeded")
    assert "Going on without npm run db:migrate: Error: Cannot find module" in done.output


@pytest.mark.sweep
def test_under_docker_a_database_is_installed_into_the_image(project, engine):
    lay_out(project.path, apps.ON_POSTGRES)
    done = project.command("init", "--sandbox=docker", env=engine.with_apt())
    assert (done.status, written(project).settings.host.pages) == (0, ("/", "/seeded")), done.output


@pytest.mark.slow
def test_it_gets_past_a_dialog_that_covers_the_app_and_says_that_there_is_no_data(project):
    welcome = """<a href="more.html">More</a><dialog><form method="dialog"><button>Later</button>
<button onclick="localStorage.seen = 1">Start</button></form></dialog>
<script>if (!localStorage.seen) document.querySelector('dialog').showModal()</script>"""
    lay_out(project.path, {"index.html": welcome, "more.html": "<p>More"})
    done = project.command("init")
    assert [step.goto or step.click for step in written(project).settings.host.sign_in] == ["/", "Start"], done.output
    assert "add a command that fills them under seed" in done.output


@pytest.mark.slow
def test_it_says_when_the_app_does_not_send_its_own_stylesheet(project):
    lay_out(project.path, {"index.html": '<link rel="stylesheet" href="built/app.css"><p>Hello'})
    assert "GET /built/app.css answered 404, so its pages may lack their styles" in project.command("init").output
