"""Whether a task of the test pack is solved. Changing its tests or their runner earns nothing."""

import shutil
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase
from pathlib import Path

from pytest_pxbench.builds.app import Launcher
from pytest_pxbench.builds.build import Build
from pytest_pxbench.builds.packages import BUSY_SHARE, failure, was_cut_short
from pytest_pxbench.errors import NotMeasured
from pytest_pxbench.probes.context import Measurement
from pytest_pxbench.records.cases import Finding
from pytest_pxbench.records.run_folder import RunFolder
from pytest_pxbench.redaction import redact
from pytest_pxbench.sandbox.supervised_process import clear_path
from pytest_pxbench.scenario.settings import Task

_ALWAYS_THE_RUNNERS = ("conftest.py", "*/conftest.py", "*customize.py", "*.pth", "pytest.ini", ".npmrc")
_WITH_TESTS = ("bug_fix", "feature")


def _matching(names: Sequence[str], patterns: Sequence[str]) -> list[str]:
    return [name for name in names if any(fnmatchcase(name, pattern) for pattern in patterns)]


@dataclass(frozen=True)
class TaskWork:
    """The `task` fixture's object."""

    _task: Task
    _build: Build
    _launcher: Launcher
    _host: Launcher
    _hidden: Path
    _folder: RunFolder

    def verify(self) -> Measurement:
        """1 if all that the task's kind asks for holds, and otherwise 0. Hand it to `case.file`."""
        logs: list[str] = []
        findings = [Finding(problem=problem) for problem in self._problems(logs)]
        found = "\n".join(map(str, findings)) or "The hidden tests pass, and so does all else that the task asks."
        evidence = [self._folder.store(redact("\n\n".join(logs)).encode(), ".txt")]
        return Measurement(float(not findings), found, "A task passes whole or not at all.", findings, evidence)

    def _problems(self, logs: list[str]) -> Iterator[str]:
        task, build = self._task, self._build
        runner = _matching(build.changed, (*task.runner, *_ALWAYS_THE_RUNNERS))
        tests = _matching(build.changed, task.tests)

        def passes(title: str, launcher: Launcher, source: Path, names: Sequence[str], *, hidden: bool = False) -> bool:
            command, scorers = (task.hidden, self._hidden) if hidden else (task.test, None)
            status, output = launcher.run(
                command, scorers, seconds=task.seconds, prepare=lambda copy: _take(source, names, copy)
            )
            if status is not None and was_cut_short(status):
                raise NotMeasured(f"`{command}` {failure(status)}, perhaps for lack of memory.")
            if status is None and self._host.run(task.test, seconds=task.seconds * BUSY_SHARE)[0] is None:
                raise NotMeasured(f"`{command}` ran out of time, on a machine where the untouched tests are slow too.")
            ending = "ran out of time" if status is None else f"ended with {status}"
            logs.append(f"{title}: `{command}` {ending}\n{output}")
            # Code that quits with status 0 as it is imported has passed nothing.
            return status == 0 and (not hidden or redact(task.hidden_prints) in output)

        if not passes("Hidden tests", self._launcher, build.host_path, [*runner, *tests], hidden=True):
            yield "The hidden tests fail."
        if not passes("The project's tests, as they were", self._launcher, build.host_path, [*runner, *tests]):
            yield "The project's own tests, as they were given, fail."
        # A fixture that the agent added is kept for its own tests only.
        own_runner = [name for name in runner if name not in tests]
        if tests and not passes("The build's tests", self._launcher, build.host_path, own_runner):
            yield "The build's own tests fail."
        if task.kind in _WITH_TESTS and (
            not tests or passes("The build's tests, on the old code", self._host, build.path, tests)
        ):
            yield "No test of the build's fails on the old code."
        if strays := sorted(set(build.changed) - {*tests, *_matching(build.changed, task.may_change)}):
            yield f"It changes what the task does not concern: {', '.join(strays[:10])}."


def _take(source: Path, names: Sequence[str], into: Path) -> None:
    """Copy the named files from `source` to `into`, and delete those that `source` lacks."""
    for name in names:
        place = clear_path(into, name)
        if (source / name).is_file():
            shutil.copy2(source / name, place)
