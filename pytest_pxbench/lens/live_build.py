"""Booting a frozen build for a person to use."""

import tempfile
from contextlib import ExitStack
from pathlib import Path

from pytest_pxbench.builds.host import Host, manifests
from pytest_pxbench.builds.packages import install
from pytest_pxbench.builds.recording import Recording
from pytest_pxbench.lens.run_view import BuildView
from pytest_pxbench.sandbox.protocol import Sandbox
from pytest_pxbench.scenario.loader import load_scenario
from pytest_pxbench.scenario.settings import recorded


def open_build(build: BuildView, sandbox: Sandbox, cwd: Path, until: ExitStack) -> tuple[str, list[str]]:
    """Boot the build, and return its address and the steps that sign in."""
    scenario = load_scenario(build.scenario.source, cwd, briefed=False)
    settings, recording = scenario.settings.host, Recording.of(scenario.host_folder)
    scratch = Path(until.enter_context(tempfile.TemporaryDirectory(ignore_cleanup_errors=True)))
    (tree_store, tree), host, frozen = build.unpack(scratch), build.scenario.fingerprint.host, build.files.frozen()
    # An agent's own package list would run code with the network on.
    packages = tree if frozen and frozen.own_work and manifests(frozen.changed) else host
    installed = install(packages, tree_store, settings, sandbox)
    launcher = Host(host, tree_store, settings, sandbox, recording).compile(tree, scratch, scratch / "log", installed)
    app = until.enter_context(launcher.boot())
    return app.url + settings.pages[0], [str(step) for step in recorded(settings.sign_up + settings.sign_in)]
