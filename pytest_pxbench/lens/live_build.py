"""Booting a frozen build for a person to use."""

import tempfile
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path

from pytest_pxbench.builds.app import App
from pytest_pxbench.lens.run_view import BuildView
from pytest_pxbench.runs.stored_build import scenario_of
from pytest_pxbench.sandbox.protocol import Sandbox
from pytest_pxbench.scenario.settings import recorded


@dataclass(frozen=True)
class LiveBuild:
    app: App
    address: str
    sign_in: list[str]


def open_build(build: BuildView, sandbox: Sandbox, cwd: Path, until: ExitStack) -> LiveBuild:
    scenario = scenario_of(build.scenario, cwd)
    settings = scenario.settings.host
    scratch = Path(until.enter_context(tempfile.TemporaryDirectory(ignore_cleanup_errors=True)))
    app = until.enter_context(build.stored(scratch).compile(scenario, sandbox).boot())
    return LiveBuild(app, app.url + settings.pages[0], [*map(str, recorded(settings.sign_up + settings.sign_in))])
