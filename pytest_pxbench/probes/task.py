"""Whether a task of the test pack is solved. Changing its tests or their runner earns nothing."""

import shutil
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from difflib import unified_diff
from fnmatch import fnmatchcase
from functools import partial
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
from pytest_pxbench.scenario.task_checks import TaskChecks
from pytest_pxbench.text import decode

_ALWAYS_THE_RUNNERS = ("conftest.py", "*/conftest.py", "*customize.py", "*.pth", "pytest.ini", ".npmrc")
_WITH_TESTS = ("bug_fix", "feature")
_OUTPUT = "---standard-output---"
_LOGGED = 20_000
"""Characters of each command's output."""
_Run = Callable[..., tuple[int | None, str]]


def _matching(names: Sequence[str], patterns: Sequence[str]) -> list[str]:
    return [name for name in names if any(fnmatchcase(name, pattern) for pattern in patterns)]


@dataclass(frozen=True)
class TaskWork:
    """The `task` fixture's object."""

    _task: Task
    _build: Build
    _launcher: Launcher
    _host: Launcher
    _checks: TaskChecks | None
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

        def passes(title: str, launcher: Launcher, source: Path, names: Sequence[str]) -> bool:
            return self._run(title, task.test, logs, partial(launcher.run, prepare=partial(_take, source, names)))[0]

        on_the_build = partial(self._launcher.run, prepare=partial(_take, build.host_path, [*runner, *tests]))
        if self._checks:
            yield from self._failed_checks(self._checks, logs, on_the_build)
        if task.hidden and task.hidden_prints:
            ended_well, output = self._run(
                "Hidden tests", task.hidden, logs, partial(on_the_build, scorers=self._hidden)
            )
            # Code that quits with status 0 as it is imported has passed nothing.
            if not (ended_well and redact(task.hidden_prints) in output):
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

    def _failed_checks(self, checks: TaskChecks, logs: list[str], run: _Run) -> Iterator[str]:
        """What a check must print stays in this process, so the code under test can neither read nor alter it."""
        # Only standard output is compared. The rest comes first, for the log.
        command = f'out=$({checks.run}\n); status=$?; printf "\\n%s\\n%s" {_OUTPUT} "$out"; exit $status'
        for name, check in checks.checks.items():
            wanted = _lines(redact(check.prints))
            given = partial(run, stdin=checks.preamble + check.input, read=lambda log: decode(log.read_bytes()))
            ended_well, output = self._run(f"Hidden check “{name}”", command, logs, given)
            _, marked, printed = output.rpartition(_OUTPUT)
            if not (ended_well and marked and _lines(printed) == wanted):
                difference = unified_diff(wanted, _lines(printed[-_LOGGED:]), "wanted", "printed", lineterm="")
                logs.append("\n".join(difference))
                yield f"A hidden check fails: {name}"

    def _run(self, title: str, command: str, logs: list[str], run: _Run) -> tuple[bool, str]:
        """Whether it exits with 0, and its output."""
        task = self._task
        status, output = run(command, seconds=task.seconds)
        if status is not None and was_cut_short(status):
            raise NotMeasured(f"{title} {failure(status)}, perhaps for lack of memory.")
        if status is None and self._host.run(task.test, seconds=task.seconds * BUSY_SHARE)[0] is None:
            raise NotMeasured(f"{title} ran out of time, on a machine where the untouched tests are slow too.")
        logs.append(f"{title}: {'ran out of time' if status is None else f'ended with {status}'}\n{output[-_LOGGED:]}")
        return status == 0, output


def _lines(text: str) -> list[str]:
    return [line.rstrip() for line in text.strip().splitlines()]


def _take(source: Path, names: Sequence[str], into: Path) -> None:
    """Copy the named files from `source` to `into`, and delete those that `source` lacks."""
    for name in names:
        place = clear_path(into, name)
        if (source / name).is_file():
            shutil.copy2(source / name, place)
