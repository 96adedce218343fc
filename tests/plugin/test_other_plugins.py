"""The plugin inside a project that has its own fixtures, settings and plugins."""

import os
import shutil
import subprocess
import sys

import pytest

from tests.support.project import CHECKOUT, FROM_FILES, ONE_SCRIPT, clean_environment

HOSTILE = """
import pytest

@pytest.fixture(autouse=True)
def database(app): assert app == "theirs"
@pytest.fixture
def app(): return "theirs"
@pytest.fixture(autouse=True)
def page(): return "theirs"
@pytest.fixture(scope="session")
def browser(): raise AssertionError
@pytest.fixture
def listed(request): assert request.node.originalname == "test_theirs"
@pytest.fixture
def shared(): return 0.25
"""
WITH_FIXTURES = '''
import warnings, pytest
seen = []

@pytest.fixture(autouse=True)
def own(): seen.append(1)

@item(Category.PRODUCT_FIT)
def test_asks(shared, case):
    """Uses a fixture of the project's, and one of its own."""
    warnings.warn("old", DeprecationWarning)
    case.file(score=shared * len(seen), found="asked")
'''
THEIRS = "import warnings\ndef test_theirs(app): assert app == 'theirs'\n"
BROKEN = "import a_package_of_the_project\n"


@pytest.mark.slow
def test_autouse_fixtures_and_warnings_as_errors_hold_for_the_projects_tests_alone(project):
    project.with_scenario(WITH_FIXTURES).write("conftest.py", HOSTILE)
    project.write("pytest.ini", "[pytest]\nusefixtures = listed\nfilterwarnings = error\naddopts = --strict-markers")
    project.write("tests/test_it.py", THEIRS)
    project.write("tests/conftest.py", "")
    project.write("tests/test_warns.py", "import warnings\ndef test_theirs(): warnings.warn('still an error')")
    outcome = project.run(project.build("it"), ".")
    assert (outcome.status, outcome.losses()) == (1, {"asks": 0.25}), outcome.output
    assert "1 failed, 1 passed, 1 xfailed, 1 warning in" in outcome.output, outcome.output


@pytest.mark.slow
def test_a_conftest_that_cannot_load_is_left_out_and_the_others_still_load(project):
    project.with_scenario("import warnings\nwarnings.warn('on import')\n" + FROM_FILES).write("conftest.py", BROKEN)
    project.write("pytest.ini", "[pytest]\ntestpaths = tests\naddopts = -W error")
    project.write("tests/test_it.py", "assert False")
    hook = "import warnings\ndef pytest_pxbench_run_scored(folder): warnings.warn('x'); (folder / 'hook').touch()"
    project.write("tests/conftest.py", hook)
    outcome = project.run(project.build("it"))
    assert (outcome.status, (outcome.folder / "hook").exists()) == (0, True), outcome.output
    assert "without a conftest.py that does not load. ModuleNotFoundError" in outcome.output


@pytest.mark.slow
@pytest.mark.parametrize(("more", "named"), [("def pytest_pxbench_reduce_panel(): ...", ()), ("", ("test_it.py",))])
def test_a_conftest_that_the_run_needs_is_not_left_out(project, more, named):
    project.with_scenario(FROM_FILES).write("conftest.py", BROKEN + more)
    project.write("test_it.py", "def test_it(): pass")
    outcome = project.run("--pxbench-agent=nop", *named)
    assert (outcome.status, "a_package_of_the_project" in outcome.output) == (4, True), outcome.output


def plain_pytest(project, *arguments):
    command = [sys.executable, "-m", "pytest", *arguments]
    return subprocess.run(command, cwd=project.path, env=clean_environment(), capture_output=True, text=True)


@pytest.mark.slow
def test_the_projects_own_run_does_not_take_items_for_its_tests(project):
    project.with_scenario(FROM_FILES).write("test_it.py", "def test_it(): pass")
    done = plain_pytest(project)
    assert (done.returncode, "collected 1 item" in done.stdout) == (0, True), done.stdout


@pytest.fixture(scope="module")
def plugins(tmp_path_factory):
    """The environment that turns them on. They stay out of our own suite's."""
    folder = tmp_path_factory.mktemp("plugins")
    uv = shutil.which("uv") or CHECKOUT / ".tools" / "bin" / "uv"
    names = ["django", *(f"pytest-{name}" for name in ("asyncio", "django", "cov", "randomly", "timeout"))]
    install = [uv, "pip", "install", "-q", "--python", sys.executable, "--target", folder]
    subprocess.run([*install, f"pytest=={pytest.__version__}", *names], check=True)
    return {"PYTHONPATH": os.pathsep.join([str(folder), str(CHECKOUT)])}


CROWDED = """
[pytest]
testpaths = tests
pythonpath = .
filterwarnings = error
asyncio_mode = auto
asyncio_default_fixture_loop_scope = function
DJANGO_SETTINGS_MODULE = site_settings
addopts = --strict-markers --strict-config --cov=shop --cov-fail-under=90 --timeout=3
"""
SETTINGS = "DATABASES = {'default': {'ENGINE': 'django.db.backends.sqlite3', 'NAME': ':memory:'}}\nSECRET_KEY = 'x'"
ASYNC_AND_DATABASE = """
import asyncio, shop
from django.db import connection

async def test_async(): await asyncio.sleep(0)
def test_database(db): connection.cursor().execute("select 1")
"""


@pytest.mark.sweep
@pytest.mark.parametrize(
    ("arguments", "status", "passed"),
    [
        ((), 0, 2),
        (("-n", "2", "tags::own"), 0, 2),
        (("tests",), 1, 4),
        (("tests", "-n", "2", "--cov-fail-under=10"), 0, 4),
    ],
    ids=["alone", "workers", "with their tests, under their coverage", "with their tests, on workers"],
)
def test_beside_asyncio_django_coverage_timeouts_and_random_order(project, plugins, arguments, status, passed):
    project.with_scenario(FROM_FILES + ONE_SCRIPT).write("pytest.ini", CROWDED)
    project.write("conftest.py", HOSTILE)
    project.write("site_settings.py", SETTINGS)
    project.write("shop.py", "def untested():\n    return 1\n")
    project.write("tests/test_it.py", ASYNC_AND_DATABASE)
    data = project.write(".coverage", "an earlier run's")
    outcome = project.run(project.build("it"), *arguments, env=plugins)
    assert (outcome.status, outcome.losses()) == (status, {"half": 0.5}), outcome.output
    assert f"= {passed} passed, 1 xfailed" in outcome.output, outcome.output
    assert "Using --randomly-seed" in outcome.output
    assert ("Coverage failure" in outcome.output) == bool(status)
    assert (data.read_bytes() == b"an earlier run's") == (not arguments)
