"""Booting a frozen build for a person to use."""

import tempfile
from contextlib import ExitStack
from pathlib import Path

from pytest_pxbench.builds.host import Host, manifests
from pytest_pxbench.builds.installing import install
from pytest_pxbench.lens.reading import BuildView
from pytest_pxbench.sandbox.base import Sandbox
from pytest_pxbench.scenario.loading import load_scenario
from pytest_pxbench.scenario.settings import recorded


def open_build(build: BuildView, sandbox: Sandbox, cwd: Path, until: ExitStack) -> tuple[str, list[str]]:
    """Its address, and the steps that sign in."""
    settings = load_scenario(build.scenario.source, cwd, briefed=False).settings.host
    scratch = Path(until.enter_context(tempfile.TemporaryDirectory(ignore_cleanup_errors=True)))
    (vault, tree), host, frozen = build.unpack(scratch), build.scenario.fingerprint.host, build.files.frozen()
    # An agent's own package list would run code with the network on.
    packages = tree if frozen and frozen.own_work and manifests(frozen.changed) else host
    installed = install(packages, vault, settings, sandbox)
    launcher = Host(host, vault, settings, sandbox, installed).compile(tree, scratch, scratch / "log", installed)
    app = until.enter_context(launcher.boot())
    return app.url + settings.pages[0], [str(step) for step in recorded(settings.sign_in)]
