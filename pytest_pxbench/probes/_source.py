"""Conventions that show in the build's files."""

import json
import re
import tomllib
from dataclasses import replace
from pathlib import Path, PurePosixPath

from pytest_pxbench.browser.tab_factory import TabFactory
from pytest_pxbench.builds.packages import failure, was_cut_short
from pytest_pxbench.errors import NotApplicable, NotMeasured
from pytest_pxbench.probes.context import Measurement, ProbeContext, by_count, probe
from pytest_pxbench.records.cases import Finding
from pytest_pxbench.text import MAX_TEXT_BYTES, decode

_REQUIREMENT = re.compile(r"^\s*([A-Za-z0-9][\w.-]*)\s*(?:[\[<>=!~;@#]|$)", re.MULTILINE)


@probe
def new_dependencies(context: ProbeContext) -> Measurement:
    """Runtime packages in package.json, requirements.txt or pyproject.toml that the host does without."""
    _require_source_covered(context)
    build = context.build
    findings = [
        Finding(element=name, problem=f"adds the dependency {package}")
        for name in build.changed
        for package in sorted(_packages(build.path, name) - _packages(build.host_path, name))
    ]
    return replace(by_count(findings, "The build adds no runtime dependency."), exercised=False)


@probe
def host_checks(context: ProbeContext) -> Measurement:
    """The scenario's `checks`, such as lint and types, where the untouched host passes them."""
    _require_source_covered(context)
    commands = context.tab_factory.scenario.settings.host.checks
    if not commands:
        raise NotApplicable("The scenario names no `checks` under [host].")
    findings, logs, passed = [], [], []
    for command in commands:
        fails, output = _run_check(context.tab_factory, command)
        if not fails:
            passed.append(f"`{command}` passes.")
        elif not _run_check(context.host_tab_factory, command)[0]:
            findings.append(Finding(element=f"`{command}`", problem="fails, though it passes on the untouched host"))
            logs.append(context.run_folder.store(output.encode(), ".txt"))
    if not findings and not passed:
        raise NotApplicable("Each of the scenario's `checks` fails on the untouched host too.")
    return replace(by_count(findings, " ".join(passed)), evidence=logs, exercised=False)


def _require_source_covered(context: ProbeContext) -> None:
    if not context.coverage.source:
        raise NotApplicable("This run looks at screens alone.")


def _run_check(tab_factory: TabFactory, command: str) -> tuple[bool, str]:
    status, output = tab_factory.launcher.run(command)
    if was_cut_short(status):
        raise NotMeasured(f"`{command}` {failure(status)}.")
    return status != 0, output


def _packages(root: Path, name: str) -> set[str]:
    path, file = root / name, PurePosixPath(name).name
    if path.is_symlink() or not path.is_file() or path.stat().st_size > MAX_TEXT_BYTES:
        return set()
    text = decode(path.read_bytes()).replace("\r", "")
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
