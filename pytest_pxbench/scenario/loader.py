"""Finding a scenario by name or path, and reading all of it."""

import inspect
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from pytest_pxbench import paths
from pytest_pxbench.errors import Refusal, suggest
from pytest_pxbench.records.cases import Category
from pytest_pxbench.records.runs import Item
from pytest_pxbench.redaction import keep_secret
from pytest_pxbench.scenario.items import RubricFile, read_rubric_file
from pytest_pxbench.scenario.settings import HostSettings, Network, Reach, Settings, WrittenStep, read_toml
from pytest_pxbench.scenario.task_checks import TaskChecks
from pytest_pxbench.text import decode, digest, read_text, slug

FILE = "scenario.toml"
WAIVERS = "waivers.toml"
MAP = "measurement-map.md"
UNFILLED = "[Replace each bracketed part."
HIDDEN = "hidden"
TEST_PACK = "test-pack"
_TASK_DEFAULTS = {"rubric": (TEST_PACK,), "weights": {Category.INTENT_FIDELITY: 8.0}}
"""Passing counts eight times the review, as in the pack's own weights."""
_TASK = re.compile(r"^\s*\[task\]", re.IGNORECASE | re.MULTILINE)
DEFAULT = "saved-views"


@dataclass(frozen=True)
class Scenario:
    name: str
    source: str
    folder: Path
    settings: Settings
    brief: str
    rubric: tuple[RubricFile, ...]
    copied_from: tuple[Path, Path] | None = None
    """Where it was read from a copy of the merge base: that copy, and the user's checkout."""
    task_checks: TaskChecks | None = None

    def with_host(self, host: HostSettings) -> "Scenario":
        return replace(self, settings=self.settings.model_copy(update={"host": host}))

    def starting_at(self, pages: Sequence[str]) -> "Scenario":
        """Steps that name no page begin on the first, so they are given the one that they had."""
        host = self.settings.host
        first = WrittenStep(goto=host.pages[0])
        ways = {name: getattr(host, name) for name in ("sign_up", "sign_in", "second_sign_in")}
        ways = {name: (first, *steps) for name, steps in ways.items() if steps and not steps[0].goto}
        given = (each.steps if each.steps[0].goto else (first, *each.steps) for each in self.settings.discovery.reach)
        reach = [Reach(steps=steps) for steps in given if steps[0].goto in pages]
        narrowed = self.with_host(host.model_copy(update={"pages": tuple(pages), **ways}))
        discovery = self.settings.discovery.model_copy(update={"reach": tuple(reach)})
        return replace(self, settings=narrowed.settings.model_copy(update={"discovery": discovery}))

    def in_checkout(self, path: Path) -> Path:
        if self.copied_from and path.is_relative_to(self.copied_from[0]):
            return self.copied_from[1] / path.relative_to(self.copied_from[0])
        return path

    @property
    def script_items_without_probes(self) -> list[Item]:
        """The script items that can run on an untouched host."""
        return [
            item
            for file in self.rubric
            for name, item in file.items.items()
            if not item.judged and "feature" not in inspect.signature(getattr(file.module, name)).parameters
        ]

    @property
    def title(self) -> str:
        return self.settings.title

    @property
    def file(self) -> Path:
        return self.folder / FILE

    @property
    def clone(self) -> Path | None:
        """Where a host from a repository is kept, once it has been fetched."""
        host = self.settings.host
        return paths.cache("clones") / digest(host.git, str(host.commit)) if host.git else None

    @property
    def host_folder(self) -> Path:
        return self.in_checkout(((self.clone or self.folder) / self.settings.host.path.replace("\\", "/")).resolve())

    @property
    def host_patch(self) -> Path | None:
        name = self.settings.host.patch
        return self.folder / name.replace("\\", "/") if name else None

    @property
    def stand_ins(self) -> dict[str, Path]:
        return {url: self.folder / path for url, path in self.settings.host.stand_ins.items()}

    @property
    def items(self) -> tuple[Item, ...]:
        return tuple(item for file in self.rubric for item in file.items.values())

    @property
    def hidden_tests(self) -> list[Path]:
        found = sorted((self.folder / HIDDEN).rglob("*")) if self.settings.task else []
        return [path for path in found if path.is_file() and "__pycache__" not in path.parts]

    @property
    def checks_file(self) -> Path | None:
        task = self.settings.task
        return self.folder / task.checks.replace("\\", "/") if task and task.checks else None

    @property
    def rubric_digest(self) -> str:
        """A digest of everything that decides how a build is scored, apart from host and brief."""
        scoring = self.settings.model_dump_json(include={"flows", "weights", "discovery"})
        running = self.settings.host.how_it_runs()
        if self.settings.network != Network():
            running += self.settings.network.model_dump_json()
        if task := self.settings.task:
            running += digest(task.model_dump_json(exclude={"checks"}), *map(Path.read_bytes, self.hidden_tests))
        if self.task_checks:
            running += self.task_checks.model_dump_json()
        return digest(scoring, running, *(read_text(file.path, "rubric file") for file in self.rubric))


def own_sources(cwd: Path) -> list[str]:
    """The project's scenarios that have an app."""
    named = _named(cwd / "scenarios").items()
    return [name for name, folder in named if not _TASK.search(decode((folder / FILE).read_bytes()))]


def _tasks(cwd: Path) -> dict[str, Path]:
    found = _named(paths.bundled("scenarios") / TEST_PACK) | _named(cwd / "scenarios" / TEST_PACK)
    return {f"{TEST_PACK}/{name}": folder for name, folder in found.items()}


class ScenarioFinder:
    """Finds and loads scenarios in the user's folders."""

    def defaults(self, cwd: Path) -> list[str]:
        return own_sources(cwd) or [DEFAULT]

    def expand(self, source: str, cwd: Path) -> list[str]:
        """`test-pack`, and any folder of scenarios, stands for all the scenarios in it."""
        if source.lower() == TEST_PACK:
            return list(_tasks(cwd))
        folder = cwd / Path(source).expanduser()
        inside = [] if (folder / FILE).exists() else _named(folder).values()
        return [f"{source.rstrip('/')}/{each.name}" for each in inside] or [source]

    def load(self, source: str, cwd: Path) -> Scenario:
        return load_scenario(source, cwd)

    def load_all(self, sources: Sequence[str], cwd: Path) -> list[Scenario]:
        expanded = (each for source in sources or self.defaults(cwd) for each in self.expand(source, cwd))
        return [self.load(source, cwd) for source in dict.fromkeys(expanded)]


def load_scenario(source: str, cwd: Path, *, briefed: bool = True) -> Scenario:
    """Read a scenario. Unless it is `briefed`, its brief and flows are left out."""
    folder = _locate(source, cwd)
    settings = read_toml(Settings, folder / FILE, "scenario")
    if settings.task:
        unset = {name: value for name, value in _TASK_DEFAULTS.items() if name not in settings.model_fields_set}
        settings = settings.model_copy(update=unset)
    brief_file = folder / settings.brief.replace("\\", "/")
    brief = read_text(brief_file, f"brief that {FILE} names").strip() if briefed else ""
    if not briefed:
        settings = settings.model_copy(update={"flows": ()})
    elif not brief:
        raise Refusal(f"{brief_file}: the brief is empty. Write the feature request there.")
    rubric = tuple(file for entry in dict.fromkeys(settings.rubric) for file in _pack(entry, folder))
    scenario = Scenario(slug(folder.name), source, folder, settings, brief + "\n", rubric)
    if scenario.checks_file:
        scenario = replace(scenario, task_checks=read_toml(TaskChecks, scenario.checks_file, "file of hidden checks"))
    if settings.host.token_env:
        keep_secret(settings.host.token_env)
    if not scenario.clone and not scenario.host_folder.is_dir():
        raise Refusal(f"{scenario.file}: host.path is {scenario.host_folder}, which is no folder. Correct it.")
    if settings.task and settings.task.hidden and not scenario.hidden_tests:
        raise Refusal(f"{folder / HIDDEN} holds no file. Put the task's hidden tests there.")
    if settings.task and any(item.user_task for item in scenario.items):
        raise Refusal(f"{scenario.file}: a user task needs an app, and [task] has none. Take it out of the rubric.")
    if not scenario.items:
        raise Refusal(f'{scenario.file}: the rubric has no items. Add "common" to it, or write an @item.')
    for item_id, count in Counter(item.id for item in scenario.items).items():
        if count > 1:
            raise Refusal(f"{scenario.file}: the rubric has {count} items called {item_id}. Rename one.")
    for url, path in scenario.stand_ins.items():
        if not path.is_file():
            raise Refusal(f"{scenario.file}: the stand-in for {url} is {path}, which is no file. Correct it.")
    return scenario


def _named(parent: Path) -> dict[str, Path]:
    return {file.parent.name.lower(): file.parent for file in sorted(parent.glob(f"*/{FILE}"))}


def _locate(source: str, cwd: Path) -> Path:
    path = (cwd / Path(source).expanduser()).resolve()
    if path.name == FILE and path.is_file():
        return path.parent
    if (path / FILE).is_file():
        return path
    known = _named(paths.bundled("scenarios")) | _named(cwd / "scenarios") | _tasks(cwd)
    if source.lower() in known:
        return known[source.lower()].resolve()
    raise Refusal(f"There is no scenario {source!r}, by name or as a folder with {FILE}. {suggest(source, known)}")


def _pack(entry: str, scenario_folder: Path) -> list[RubricFile]:
    bundled = {path.parent.name: path.parent for path in paths.bundled("rubric_tests").glob("*/test_*.py")}
    path = bundled.get(entry.lower()) or (scenario_folder / entry.replace("\\", "/")).resolve()
    if not path.exists():
        raise Refusal(
            f"{scenario_folder / FILE}: the rubric {entry!r} is neither a bundled pack nor a path. "
            + suggest(entry, bundled)
        )
    files = sorted(path.glob("test_*.py")) if path.is_dir() else [path]
    if not files:
        raise Refusal(f"{path}: this rubric folder has no test_*.py file. Add one, or correct the path.")
    pack = slug(path.name if path.is_dir() else path.stem.removeprefix("test_"))
    return [read_rubric_file(pack, file) for file in files]
