"""Conventions that show in the build's files."""

import json
import re
import tomllib
from dataclasses import replace
from pathlib import Path, PurePosixPath

from pytest_pxbench.browser.stage import Stage
from pytest_pxbench.builds.installing import failure, was_cut_short
from pytest_pxbench.errors import NotApplicable, NotMeasured
from pytest_pxbench.probes._scene import Measurement, Scene, by_count, probe
from pytest_pxbench.records.cases import Finding
from pytest_pxbench.text import MAX_TEXT_BYTES, as_utf8

_REQUIREMENT = re.compile(r"^\s*([A-Za-z0-9][\w.-]*)\s*(?:[\[<>=!~;@#]|$)", re.MULTILINE)


@probe
def new_dependencies(scene: Scene) -> Measurement:
    """Runtime packages in package.json, requirements.txt or pyproject.toml that the host does without."""
    _unless_a_pull_request(scene)
    build = scene.build
    findings = [
        Finding(element=name, problem=f"adds the dependency {package}")
        for name in build.changed
        for package in sorted(_packages(build.path, name) - _packages(build.host_path, name))
    ]
    return replace(by_count(findings, "The build adds no runtime dependency."), exercised=False)


@probe
def host_checks(scene: Scene) -> Measurement:
    """The scenario's `checks`, such as lint and types, where the untouched host passes them."""
    _unless_a_pull_request(scene)
    commands = scene.stage.scenario.settings.host.checks
    if not commands:
        raise NotApplicable("The scenario names no `checks` under [host].")
    findings, logs, passed = [], [], []
    for command in commands:
        fails, output = _run_check(scene.stage, command)
        if not fails:
            passed.append(f"`{command}` passes.")
        elif not _run_check(scene.host_stage, command)[0]:
            findings.append(Finding(element=f"`{command}`", problem="fails, though it passes on the untouched host"))
            logs.append(scene.run_folder.store(output.encode(), ".txt"))
    if not findings and not passed:
        raise NotApplicable("Each of the scenario's `checks` fails on the untouched host too.")
    return replace(by_count(findings, " ".join(passed)), evidence=logs, exercised=False)


def _unless_a_pull_request(scene: Scene) -> None:
    if scene.pull_request:
        raise NotApplicable("The pull-request gate looks at screens alone.")


def _run_check(stage: Stage, command: str) -> tuple[bool, str]:
    status, output = stage.launcher.run(command)
    if was_cut_short(status):
        raise NotMeasured(f"`{command}` {failure(status)}.")
    return status != 0, output


def _packages(root: Path, name: str) -> set[str]:
    path, file = root / name, PurePosixPath(name).name
    if path.is_symlink() or not path.is_file() or path.stat().st_size > MAX_TEXT_BYTES:
        return set()
    text = as_utf8(path.read_bytes()).decode(errors="replace").replace("\r", "")
    try:
        if file == "package.json":
            return set(json.loads(text).get("dependencies", {}))
        if file == "pyproject.toml":
            text = "\n".join(tomllib.loads(text).get("project", {}).get("dependencies", []))
        elif file != "requirements.txt":
            return set()
    except (ValueError, AttributeError, TypeError) as error:
        raise NotMeasured(f"{name} cannot be read: {error}") from None
    return {re.sub(r"[-_.]+", "-", package.lower()) for package in _REQUIREMENT.findall(text)}
