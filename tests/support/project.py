"""A user's project around the small Pinboard app, and pytest run in it as a user would."""

import json
import os
import shutil
import subprocess
import sys
import textwrap
from dataclasses import dataclass
from pathlib import Path

CHECKOUT = Path(__file__).parents[2]
APPS = CHECKOUT / "tests" / "apps"
TAGS = (APPS / "tags.js").read_text()
SCENARIO = """\
format = 1
title = "Tags"
brief = "brief.md"
rubric = {rubric}
flows = {flows}

[host]
path = "host"
start = "python3 server.py"
"""
TASK = """\
format = 1
title = "A task"
brief = "brief.md"
rubric = ["test_own.py"]
host.path = "host"
task = { kind = "terminal", test = "true", hidden = "echo ok", hidden_prints = "ok", tests = [] }
"""
HEADER = "from pytest_pxbench import Category, item, probes\n"
ONE_SCRIPT = '''
@item(Category.INTENT_FIDELITY, needs="create")
def test_creates(feature, case):
    """It creates."""
    case.file(probes.flow_works(feature, "create"))
'''
FROM_FILES = '''
@item(Category.CONVENTION_ADHERENCE)
def test_half(build, case):
    """Always half."""
    case.file(score=0.5, found=f"changed {', '.join(build.changed)}")

@item(Category.RESILIENCE)
def test_whole(build, case):
    """Always whole."""
    case.file(score=1, found="fine")
'''


def changed(source, *pairs, append=""):
    for old, new in pairs:
        assert old in source, old
        source = source.replace(old, new)
    return source + append


def clean_environment(**extra):
    """No key of the developer's may make a test spend money."""
    unwanted = ("_API_KEY", "_API_BASE", "_BASE_URL", "PYTEST_XDIST_WORKER", "PYTEST_ADDOPTS", "GITHUB_STEP_SUMMARY")
    unwanted += (
        "GITHUB_BASE_REF",
        "GITHUB_WORKSPACE",
        "CI_MERGE_REQUEST_TARGET_BRANCH_NAME",
        "CI_PROJECT_DIR",
        "GITHUB_ACTIONS",
    )
    return (
        {name: value for name, value in os.environ.items() if not name.endswith(unwanted)} | {"COLUMNS": "200"} | extra
    )


@dataclass
class Outcome:
    status: int
    output: str
    folder: Path

    @property
    def summary(self):
        assert (self.folder / "summary.json").exists(), self.output
        return json.loads((self.folder / "summary.json").read_text())

    def cell(self, label=None):
        return next(cell for cell in self.summary["cells"] if label in (None, cell["label"]))

    def items(self, label=None):
        return {item["id"].partition("/")[2]: item for item in self.cell(label)["builds"][0]["items"]}

    def losses(self, label=None):
        """Every item that is not a clean 1.0 and not left out: its score, or else its state."""
        return {
            name: item["state"] if item["score"] is None else item["score"]
            for name, item in self.items(label).items()
            if item["score"] != 1 and item["state"] not in ("skipped", "not_applicable")
        }

    def build_file(self, name, label=None):
        return next((self.folder / "builds").glob(f"*/{label or '*'}/e1/{name}"))

    def allure(self, folder=None):
        paths = sorted((folder or self.folder / "allure-results").glob("*-result.json"))
        return [json.loads(path.read_text()) for path in paths]


@dataclass
class Printed:
    status: int
    output: str
    stdout: str

    @property
    def json(self):
        assert self.stdout, self.output
        return json.loads(self.stdout)


class Project:
    def __init__(self, path):
        self.path = path
        self.scenario = path / "scenarios" / "tags"
        self._runs = 0
        path.mkdir(parents=True, exist_ok=True)
        (path / "pytest.ini").write_text("[pytest]\n")

    def with_scenario(self, rubric=None, flows=("create", "rename", "delete"), extra=""):
        """`rubric` is the source of some items; without it, the pack `common`."""
        shutil.copytree(APPS / "pinboard", self.scenario / "host")
        self.write("scenarios/tags/brief.md", "Let the team create, rename and delete tags.\n")
        packs = ["test_own.py"] if rubric else ["common"]
        self.write("scenarios/tags/scenario.toml", SCENARIO.format(rubric=packs, flows=list(flows)) + extra)
        if rubric:
            self.write("scenarios/tags/test_own.py", HEADER + textwrap.dedent(rubric))
        return self

    def with_task(self, rubric):
        """A scenario with no app, and so no browser."""
        for name, text in {
            "scenario.toml": TASK,
            "brief.md": "Do it.",
            "host/README": "A host.",
            "hidden/check": "true",
        }.items():
            self.write(f"scenarios/tags/{name}", text)
        self.write("scenarios/tags/test_own.py", HEADER + textwrap.dedent(rubric))
        self.write("pytest.ini", "[pytest]\npxbench_scenario = tags\n")
        return self

    def write(self, name, text):
        path = self.path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
        return path

    def build(self, name, feature=TAGS, **files):
        """A finished build, as the option that scores it. Its label is dir-NAME."""
        shutil.copytree(self.scenario / "host", self.path / name)
        for file, text in {"feature.js": feature, **files}.items():
            self.write(f"{name}/{file}", text)
        return f"--pxbench-agent=dir:{name}"

    def start(self, *arguments, env=None, report=False):
        self._runs += 1
        resumed = [argument.partition("=")[2] for argument in arguments if argument.startswith("--pxbench-resume=")]
        folder = Path(resumed[0]) if resumed else self.path / f"run {self._runs}"
        out = [] if resumed else [f"--pxbench-out={folder}"]
        if not report:  # Rendering takes longer than most of these runs.
            out.append("--pxbench-no-report")
        process = subprocess.Popen(
            [sys.executable, "-m", "pytest", *out, *arguments],
            cwd=self.path,
            env=clean_environment(**(env or {})),
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            start_new_session=True,
        )
        return process, folder

    def run(self, *arguments, env=None, timeout=900, report=False):
        process, folder = self.start(*arguments, env=env, report=report)
        with process:
            try:
                output, _ = process.communicate(timeout=timeout)
            finally:
                process.kill()
        return Outcome(process.returncode, output, folder)

    def command(self, *arguments, env=None, stdin=""):
        """`pxbench`, with these arguments."""
        done = subprocess.run(
            [Path(sys.executable).with_name("pxbench"), *map(str, arguments)],
            cwd=self.path,
            env=clean_environment(**(env or {})),
            input=stdin,
            capture_output=True,
            text=True,
            check=False,
        )
        return Printed(done.returncode, done.stdout + done.stderr, done.stdout)
