"""The schema of a task's hidden checks. Only a check's input ever enters a sandbox."""

from typing import Annotated

from pydantic import Field, StringConstraints

from pytest_pxbench.scenario.settings import Table, Text

MOST_CHECKS = 200


class TaskCheck(Table):
    input: str = ""
    prints: Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)]
    basis: str = ""
    """Where the brief or the project says that this must hold."""


class TaskChecks(Table):
    run: Text = "sh"
    preamble: str = ""
    checks: Annotated[dict[str, TaskCheck], Field(min_length=1, max_length=MOST_CHECKS)]
