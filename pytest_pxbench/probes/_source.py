"""Conventions that show in the build's files."""

import json
import re
import tomllib
from dataclasses import replace
from pathlib import Path, PurePosixPath

from pytest_pxbench.errors import NotApplicable, NotMeasured
from pytest_pxbench.exploration.experiments.checks import CHECKS
from pytest_pxbench.probes.context import Measurement, ProbeContext, by_count, probe
from pytest_pxbench.records.cases import Finding
from pytest_pxbench.records.findings import Clues
from pytest_pxbench.text import MAX_TEXT_BYTES, decode

_REQUIREMENT = re.compile(r"^\s*([A-Za-z0-9][\w.-]*)\s*(?:[\[<>=!~;@#]|$)", re.MULTILINE)


@probe()
def new_dependencies(context: ProbeContext) -> Measurement:
    """Runtime packages in package.json, requirements.txt or pyproject.toml that the host does without."""
    _require_source_covered(context)
    build = context.build
    findings = [
        Finding(element=name, problem=f"adds the dependency {package}", clues=Clues(values=(package,), stack=name))
        for name in build.changed
        for package in sorted(_packages(build.path, name) - _packages(build.host_path, name))
    ]
    return replace(by_count(findings, "The build adds no runtime dependency."), exercised=False)


@probe(CHECKS)
def host_checks(context: ProbeContext) -> Measurement:
    """The scenario's `checks`, such as lint and types, where the untouched host passes them."""
    _require_source_covered(context)
    if not (commands := context.observe(CHECKS).commands):
        raise NotApplicable("The scenario names no `checks` under [host].")
    broken = [each for each in commands if each.host_passes]
    passed = [f"`{each.command}` passes." for each in commands if each.passes]
    if not broken and not passed:
        raise NotApplicable("Each of the scenario's `checks` fails on the untouched host too.")
    findings = [
        Finding(
            element=f"`{each.command}`",
            problem="fails, though it passes on the untouched host",
            clues=_output(context, each.log),
        )
        for each in broken
    ]
    return replace(
        by_count(findings, " ".join(passed)), evidence=[each.log for each in broken if each.log], exercised=False
    )


def _output(context: ProbeContext, log: str | None) -> Clues:
    path = context.run_folder.inside(log) if log else None
    return Clues(stack=decode(path.read_bytes()) if path else "")


def _require_source_covered(context: ProbeContext) -> None:
    if not context.coverage.source:
        raise NotApplicable("This run looks at screens alone.")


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
