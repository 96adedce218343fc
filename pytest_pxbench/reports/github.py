"""Findings on the lines of a pull request: as workflow commands, and as SARIF for code scanning."""

import json
import re
from collections.abc import Iterator
from importlib.metadata import version
from typing import Any
from urllib.parse import quote

from pytest_pxbench.records.fixes import Fix, Fixes
from pytest_pxbench.reports import fixes as words
from pytest_pxbench.text import clip, printable

_LEVELS = {"blocker": "error", "major": "error", "minor": "warning"}
_SHOWN_OF_A_LEVEL = 10
"""GitHub drops the rest of a step's annotations."""
_ESCAPES = {ord(each): f"%{ord(each):02X}" for each in "%\r\n"}
_ESCAPES_IN_A_PROPERTY = _ESCAPES | {ord(":"): "%3A", ord(","): "%2C"}


def _level(fix: Fix) -> str:
    return _LEVELS[fix.severity] if fix.fails_the_gate is None else "error" if fix.fails_the_gate else "warning"


def _message(fix: Fix) -> str:
    steps = [f"Steps: {' → '.join(fix.steps)}"] if fix.steps else []
    again = [f"Again: {fix.command}"] if fix.command else []
    parts = [fix.problem, f"Expected: {fix.expected}", *steps, *again]
    return printable("\n".join(clip(part, 1000) for part in parts))


def annotations(fixes: Fixes) -> Iterator[str]:
    for level in ("error", "warning"):
        for fix in [fix for fix in words.worst_first(fixes.findings) if _level(fix) == level][:_SHOWN_OF_A_LEVEL]:
            place = {"file": fix.location.file, "line": str(fix.location.line)} if fix.location else {}
            named = place | {"title": f"pxbench: {fix.category.label}, {fix.severity}"}
            listed = ",".join(f"{name}={value.translate(_ESCAPES_IN_A_PROPERTY)}" for name, value in named.items())
            # The runner also acts on "##[", anywhere in a line.
            yield f"::{level} {listed}::{_message(fix).translate(_ESCAPES)}".replace("##[", "## [")


def sarif(fixes: Fixes, fallback: dict[str, str]) -> str:
    """Code scanning drops a result with no place, so `fallback` gives a file for each build."""
    rules = {fix.items[0]: fix for fix in fixes.findings}
    driver = {
        "name": "pxbench",
        "version": version("pytest-pxbench"),
        "rules": [
            {"id": name, "shortDescription": {"text": name}, "properties": {"tags": [fix.category.value]}}
            for name, fix in rules.items()
        ],
    }
    run = {
        "tool": {"driver": driver},
        "invocations": [{"executionSuccessful": fixes.complete}],
        "results": [_result(fix, fallback.get(fix.build)) for fix in fixes.findings],
    }
    return json.dumps({"version": "2.1.0", "runs": [run]}, indent=1) + "\n"


def _result(fix: Fix, fallback: str | None) -> dict[str, Any]:
    file, line = (fix.location.file, fix.location.line) if fix.location else (fallback, 1)
    text = _message(fix) + ("" if fix.location else "\nNo line is known for this finding.")
    place = {"artifactLocation": {"uri": quote(file or "")}, "region": {"startLine": line}}
    return {
        "ruleId": fix.items[0],
        "level": _level(fix),
        # Brackets would make a link, and braces a placeholder.
        "message": {"text": re.sub(r"[][\\]", r"\\\g<0>", text).replace("{", "{{").replace("}", "}}")},
        "locations": [{"physicalLocation": place}] if file else [],
        "partialFingerprints": {"pxbench/v1": fix.id},
    }
