"""What `init` reads from a repository, beyond its stack."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from packaging.specifiers import SpecifierSet
from semantic_version import NpmSpec, Version

from pytest_pxbench.init.options import InitOptions
from pytest_pxbench.init.proposal import Proposal
from pytest_pxbench.init.repository.containers import Dockerfile
from pytest_pxbench.init.repository.variables import missing_in
from pytest_pxbench.init.repository.versions import python_versions
from pytest_pxbench.init.stacks.registry import recipe_for
from pytest_pxbench.scenario.settings import HostSettings
from tests.init import apps
from tests.init.apps import lay_out, package


def proposed(folder, files):
    options = InitOptions(app=lay_out(folder, files))
    return Proposal.of(folder, recipe_for(folder, options), options)


def host(folder, files):
    return HostSettings.model_validate({"path": ".", **proposed(folder, files).host()})


@pytest.mark.parametrize(
    ("files", "programs"),
    [
        (apps.FLASK, {}),
        (apps.FLASK | {"pyproject.toml": '[project]\nrequires-python = "~=3.12"'}, {"python": ">=3.12"}),
        (apps.FLASK | {"pyproject.toml": '[tool.poetry.dependencies]\npython = "^3.10"'}, {"python": "^3.10"}),
        (apps.FLASK | {".python-version": "3.13.1\r\n"}, {"python": "3.13"}),
        (apps.FLASK | {"Dockerfile": "ARG V=3.12\nFROM python:${V}-slim"}, {"python": "3.12"}),
        (apps.VITE | {".nvmrc": "v22.11.0"}, {"node": "22"}),
        (apps.VITE | {".nvmrc": "lts/*"}, {}),
        (
            {"package.json": package(scripts={"start": "x"}, engines={"node": ">= 22"}), ".nvmrc": "18"},
            {"node": ">=22"},
        ),
        ({"package.json": package(scripts={"start": "x"}, engines={"node": "20.11.1"})}, {"node": "20"}),
        ({"package.json": package(scripts={"start": "x"}, engines={"node": "the latest"})}, {}),
    ],
)
def test_versions(tmp_path, files, programs):
    assert host(tmp_path, files).programs == programs


@given(st.integers(8, 16), st.integers(1, 5), st.sampled_from([">={}", ">={}.2,<{}", "=={}.*", "~={}.0"]))
def test_a_range_of_pythons_allows_the_same_series_as_its_specifier(tmp_path_factory, low, more, shape):
    specifier, folder = shape.format(f"3.{low}", f"3.{low + more}"), tmp_path_factory.getbasetemp()
    (folder / "pyproject.toml").write_text(f'requires-python = "{specifier}"')
    (written,) = python_versions([folder], Dockerfile())
    (folder / "pyproject.toml").unlink()
    for release in (f"3.{minor}.9" for minor in range(7, 24)):
        assert (Version(release) in NpmSpec(written)) == (release in SpecifierSet(specifier))


EXAMPLE = """\
# Copy this file
export JWT_SECRET=
SESSION_SECRET="a real one, by mistake"
STRIPE_API_KEY=sk_live_123
PORT=8080
BASE_URL=https://shop.example  # where it is served
UPLOAD_DIR=/var/lib/shop/uploads
GREETING='it is $HOME'
SITE_NAME=Café
"""


@pytest.mark.parametrize("saved", [EXAMPLE, "\ufeff" + EXAMPLE.replace("\n", "\r\n"), EXAMPLE + "no setting\n"])
def test_an_example_of_variables_is_made_to_fit_and_gives_away_no_key(tmp_path, saved):
    settings = host(tmp_path, apps.NODE | {".env.example": saved})
    secrets = [settings.env.pop(name) for name in ("JWT_SECRET", "SESSION_SECRET")]
    assert list(map(len, set(secrets))) == [64, 64]
    uploads = ".app-data/var/lib/shop/uploads"
    assert settings.env == {"BASE_URL": "http://localhost:3000", "UPLOAD_DIR": uploads, "SITE_NAME": "Café"}
    assert settings.build == (f"mkdir -p {uploads}",)


COMPOSE = "services:\n  app:\n    build: .\n  db:\n    image: {}\n"


@pytest.mark.parametrize(
    ("files", "servers"),
    [
        (apps.ON_POSTGRES, {"postgres": 5433}),
        (apps.ON_MYSQL, {"mariadb": 3306}),
        (apps.ON_REDIS, {"redis": 6380}),
        (apps.NODE | {"docker-compose.yml": COMPOSE.format("postgis/postgis:16")}, {"postgres": 5432}),
        (apps.NODE | {"docker-compose.postgres.yml": COMPOSE.format("postgres")}, {}),
        (apps.NODE | {"compose.yml": COMPOSE.format("postgres"), ".env.example": "DB_CLIENT=sqlite"}, {}),
        (apps.NODE | {"compose.yml": COMPOSE.format("rediscommander/redis-commander")}, {}),
        (apps.NODE | {"compose.yml": "services: [broken"}, {}),
    ],
)
def test_databases(tmp_path, files, servers):
    settings = host(tmp_path, files)
    assert dict(zip(settings.programs, settings.fixed_ports, strict=True)) == servers


def test_a_database_is_not_named_after_a_variable_that_compose_would_fill_in(tmp_path):
    compose = COMPOSE.format("postgres\n    environment: [POSTGRES_DB=$DB_NAME]")
    assert host(tmp_path, apps.NODE | {"compose.yml": compose}).env["DATABASE_URL"].endswith("/app")


@pytest.mark.parametrize(
    "files",
    [
        {".env.example": "DB_USER=db\nDB_PASSWORD=db\nADMIN_EMAIL=ada@mini.example\nADMIN_PASSWORD=open"},
        {"README.md": "docker run -d \\\n -e 'APP_USERNAME=ada@mini.example' \\\n -e APP_PASSWORD=open mini"},
        {"cypress.env.json": '{"username": "ada@mini.example", "password": "open"}'},
        {
            "e2e/auth.setup.ts": "await page.getByLabel('Email').fill('ada@mini.example');\n"
            "await page.fill('[name=password]', 'open');"
        },
    ],
)
def test_an_account_that_the_repository_names(tmp_path, files):
    assert proposed(tmp_path, apps.NODE | files).accounts == [("ada@mini.example", "open")]


def test_playwright_s_settings_start_an_app_of_no_known_stack(tmp_path):
    config = "export default { use: { baseURL: 'http://localhost:4567/app/' }, webServer: { command: 'ruby app.rb' } }"
    settings = host(tmp_path, {"playwright.config.ts": config})
    assert (settings.start, settings.port, settings.pages) == ("ruby app.rb", 4567, ("/app/",))


@pytest.mark.parametrize(
    ("line", "names"),
    [
        ("KeyError: 'MAIL_SERVER'", ["MAIL_SERVER"]),
        ("ImproperlyConfigured: The SECRET_KEY setting must not be empty.", ["SECRET_KEY"]),
        ("Error [ERR_MODULE_NOT_FOUND]: module not found", []),
        ("Using NODE_ENV production", []),
    ],
)
def test_the_variable_that_a_log_asks_for(line, names):
    assert missing_in(f"`start` exited with status 1:\n{line}", given=()) == names


def test_a_folder_of_data_that_git_ignores_is_made(tmp_path):
    assert host(tmp_path, apps.NODE | {".gitignore": "/data\r\ndist/\r\ndata.json\r\n"}).build == ("mkdir -p data",)


def test_a_compose_file_that_cannot_be_read_is_named(tmp_path):
    (note,) = proposed(tmp_path, apps.NODE | {"compose.yml": "services:\n\tdb:"}).recipe.notes
    assert note.startswith("compose.yml is not valid YAML")
