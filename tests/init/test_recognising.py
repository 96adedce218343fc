"""What `init` makes of an app's files, without booting it."""

import pytest

from pytest_pxbench.cli import main
from pytest_pxbench.errors import REFUSED
from pytest_pxbench.init.stacks.registry import recognise
from pytest_pxbench.scenario.loader import load_scenario
from tests.init import apps
from tests.init.apps import lay_out, package


@pytest.fixture
def here(project, monkeypatch):
    monkeypatch.chdir(project.path)
    return project.path


@pytest.mark.parametrize(
    ("files", "stack", "start"),
    [
        (apps.VITE, "Vite", "vite preview"),
        (apps.VITE | {"vite.config.js": "export default { base: 'https://pages.example/a/' }"}, "Vite", "--base=/"),
        (apps.NEXT, "Next.js", "next start"),
        (apps.NODE, "Node", "node server.js"),
        (apps.DJANGO, "Django", "manage.py runserver"),
        (apps.FLASK, "Flask", "FLASK_APP=shop:create_app"),
        (apps.FASTAPI, "FastAPI", "uvicorn mini.main:api --port"),
        (apps.STATIC, "static files", "--directory public"),
        (apps.DJANGO | apps.VITE, "Django, with assets built by Node", "runserver"),
        (
            {"package.json": package(scripts={"start": "node s.js"}, dependencies={"vite": "6"})},
            "Vite",
            "npm run start",
        ),
    ],
)
def test_each_stack_gets_a_scenario_that_loads(here, capsys, files, stack, start):
    lay_out(here, {name: "\ufeff" + text.lstrip("\ufeff").replace("\n", "\r\n") for name, text in files.items()})
    assert main(["init", "--no-boot"]) == 0
    host = load_scenario("a-project", here).settings.host
    assert (host.path, host.guides) == ("../..", "strip")
    assert start in host.start
    assert f".: {stack}\n" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("files", "lock", "text", "command"),
    [
        (apps.VITE, "package-lock.json", "{}", "npm ci"),
        (apps.VITE, "pnpm-lock.yaml", "lockfileVersion: '6.0'", "pnpm@8"),
        (apps.VITE, "yarn.lock", "", "yarn install --frozen-lockfile"),
        (apps.VITE, "yarn.lock", "__metadata:", "yarn install --immutable"),
        (apps.VITE, "bun.lock", "", "bun install --frozen-lockfile"),
        (apps.FLASK, "uv.lock", "", 'uv" sync --frozen'),
        (apps.FLASK, "poetry.lock", "", 'poetry" install'),
        (apps.FLASK, "Pipfile.lock", "", 'pipenv" sync'),
    ],
)
def test_the_lock_file_chooses_the_manager(tmp_path, files, lock, text, command):
    assert command in "\n".join(recognise(lay_out(tmp_path, files | {lock: text})).setup)


def test_a_workspace_member_is_found_and_built_from_the_root(here):
    lay_out(here, {"package.json": package(workspaces=["apps/*"]), "package-lock.json": "{}"})
    lay_out(here / "apps" / "the web", apps.VITE)
    assert main(["init", "--no-boot"]) == 0
    scenario = load_scenario("the-web", here)
    assert scenario.host_folder == here
    assert scenario.settings.host.build[0].endswith("cd 'apps/the web' && npm run build")


@pytest.mark.parametrize(
    ("files", "arguments", "said"),
    [
        ({}, [], "--start"),
        ({}, ["absent"], "--new-host"),
        ({"a/index.html": "", "b c/index.html": ""}, [], "pxbench init 'b c'"),
        ({"package.json": "{"}, [], "not valid JSON"),
        ({"package.json": '{"scripts": []}'}, [], "must be JSON objects"),
        (apps.STATIC, ["--flows=renam"], "Did you mean 'rename'"),
        (apps.STATIC, ["--page=board"], "like /board"),
        (apps.STATIC, ["--env=DEBUG"], "NAME=VALUE"),
        (apps.STATIC, ["--stack=django"], "(django)"),
    ],
)
def test_a_refusal_names_the_fix_and_writes_nothing(here, capsys, files, arguments, said):
    lay_out(here, files)
    assert main(["init", "--no-boot", *arguments]) == REFUSED
    assert said in capsys.readouterr().err
    assert not (here / "scenarios").exists()


@pytest.mark.parametrize("text", [apps.PASSWORD, 'a "b" \\n $title', "x\n[host]\n\x7f\t🙂"])
def test_the_users_text_stays_text(here, text):
    assert main(["init", "--no-boot", "--name=../n", f"--title={text}", f"--start={text}", f"--env=A={text}"]) == 0
    settings = load_scenario("n", here).settings
    assert (settings.title, settings.host.start, settings.host.env) == (text, text, {"A": text})


def test_nothing_is_overwritten(here, capsys):
    assert main(["init", "site", "--new-host"]) == 0
    folder = here / "scenarios" / "site"
    assert sorted(path.name for path in folder.iterdir()) == ["brief.md", "build-spec.md", "measurement-map.md"]
    assert "| Convention | Where it shows | Item |" in (folder / "measurement-map.md").read_text()
    (folder / "brief.md").write_text("Mine.")
    lay_out(here / "site", apps.STATIC)
    assert main(["init", "site", "--no-boot"]) == 0
    before = {path: path.read_bytes() for path in folder.iterdir()}
    assert main(["init", "site", "--no-boot", "--start=other"]) == main(["init", "site", "--new-host"]) == 0
    assert {path: path.read_bytes() for path in folder.iterdir()} == before
    assert load_scenario("site", here).brief == "Mine.\n"
    assert "Not used, since the file decides: --start" in capsys.readouterr().out
