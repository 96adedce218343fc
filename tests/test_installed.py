"""The package, installed as users install it, far from the checkout."""

import os
import re
import shutil
import subprocess
import tomllib
import zipfile

import pytest

from tests.support.project import CHECKOUT, ONE_SCRIPT, Project, clean_environment

pytestmark = pytest.mark.slow
UV = shutil.which("uv") or CHECKOUT / ".tools" / "bin" / "uv"
CLASSIFIERS = tomllib.loads((CHECKOUT / "pyproject.toml").read_text())["project"]["classifiers"]
OLDEST, *_, NEWEST = re.findall(r"Python :: (3\.\d+)", " ".join(CLASSIFIERS))
BUNDLED = ("scenarios", "rubric_tests", "sandbox")
STRAYS = ("tern/node_modules/a/index.js", "tern/dist/index.html", "toolshed/__pycache__/a.pyc", "tern/.env")


def run(*command, cwd, **extra):
    env = {name: value for name, value in clean_environment(**extra).items() if not name.startswith("PYTHON")}
    done = subprocess.run(command, cwd=cwd, env=env, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def python(version, folder):
    """From PATH, else from conda-forge, else whichever uv finds or fetches."""
    if found := shutil.which(f"python{version}"):
        return found
    if shutil.which("micromamba"):
        run("micromamba", "create", "-qy", "-p", folder / "py", "-c", "conda-forge", f"python={version}", cwd=folder)
        return folder / "py" / "bin" / "python"
    run(UV, "venv", "--python", version, "py", cwd=folder)
    return folder / "py" / "bin" / "python"


def files(folder):
    return {path: path.stat().st_mtime_ns for path in folder.rglob("*")}


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    """Today's tracked files as a repository of their own, with what working in it leaves behind."""
    folder = tmp_path_factory.mktemp("source")
    for name in filter(None, run("git", "ls-files", "-z", cwd=CHECKOUT).split("\0")):
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(CHECKOUT / name, folder / name)
    for command in ("init", "add -f .", "-c user.name=a -c user.email=a@example.com commit -m all"):
        run("git", *command.split(), cwd=folder, GIT_CONFIG_GLOBAL=os.devnull)
    for stray in (folder / "scenarios" / "hosts" / name for name in STRAYS):
        stray.parent.mkdir(parents=True, exist_ok=True)
        stray.touch()
    return folder


@pytest.fixture(scope="module")
def wheel(source):
    run(UV, "build", "--wheel", cwd=source)
    return next((source / "dist").glob("*.whl"))


def test_the_wheel_holds_the_tracked_files_and_no_others(source, wheel):
    tracked = filter(None, run("git", "ls-files", "-z", "pytest_pxbench", *BUNDLED, cwd=source).split("\0"))
    with zipfile.ZipFile(wheel) as archive:
        held = {name for name in archive.namelist() if ".dist-info/" not in name}
    assert held == {f"pytest_pxbench/_bundled/{name}" if name.startswith(BUNDLED) else name for name in tracked}


@pytest.mark.parametrize(
    ("installer", "version"), [("pip", OLDEST), pytest.param("uv", NEWEST, marks=pytest.mark.sweep)]
)
def test_an_install_scores_to_a_report_and_is_left_as_it_was(installer, version, source, wheel, tmp_path):
    programs = tmp_path / "an env" / "bin"
    if installer == "pip":
        run(python(version, tmp_path), "-m", "venv", programs.parent, cwd=tmp_path)
        run(programs / "python", "-m", "pip", "install", "--no-compile", wheel, cwd=tmp_path)
    else:
        run(UV, "venv", "--python", python(version, tmp_path), programs.parent, cwd=tmp_path)
        run(UV, "pip", "install", "--python", programs.parent, f"git+{source.as_uri()}", cwd=tmp_path)
    package = programs.parent / "lib" / f"python{version}" / "site-packages" / "pytest_pxbench"
    before = files(package)
    (empty := tmp_path / "empty").mkdir()
    assert "Ready" in run(programs / "pxbench", "setup", cwd=empty)
    # The bundled scenario: one item that reads its source, and so its host installed and built.
    picked = "saved-views::common::test_passes_the_hosts_checks"
    assert "1 passed" in run(programs / "pytest", "--pxbench-agent=reference", picked, cwd=empty)
    project = Project(tmp_path / "project").with_scenario(ONE_SCRIPT)
    assert "1 passed" in run(programs / "pytest", project.build("it"), cwd=project.path)
    for folder in (empty, project.path):
        assert next(folder.glob("reports/*/report/index.html")).stat().st_size > 100_000
    written = [path for path, time in files(package).items() if before.get(path) != time]
    # Python's own cache of our modules is all that may appear.
    assert [p for p in written if "_bundled" in p.parts or (p.is_file() and p.suffix != ".pyc")] == []
