"""A host gets the versions of programs that it asks for."""

import shutil

import pytest

from pytest_pxbench.sandbox.bubblewrap import Bubblewrap
from pytest_pxbench.sandbox.programs import KINDS, MissingProgram, find, release_for
from pytest_pxbench.sandbox.protocol import Job, run_job
from pytest_pxbench.scenario.settings import PROGRAMS


@pytest.fixture
def home(tmp_path, monkeypatch):
    """A home folder in which nvm has installed three programs that tell their versions."""
    monkeypatch.setenv("PXBENCH_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("HOME", str(tmp_path))
    for version in ("v90.1.0", "v92.4.0", "v92.11.0"):
        (node := tmp_path / f".nvm/versions/node/{version}/bin/node").parent.mkdir(parents=True)
        node.write_text(f"#!/bin/sh\necho {version}\n")
        node.chmod(0o755)
    yield tmp_path
    find.cache_clear()


def test_the_oldest_version_that_fits_is_what_a_sandbox_runs(home):
    (workspace := home / "workspace").mkdir()
    job = Job(command="node; ls -A /home/dev", workspace=workspace, log=home / "log", programs={"node": ">=91"})
    assert (run_job(Bubblewrap(), job, 30), job.log.read_text()) == (0, "v92.4.0\n")


def test_a_missing_version_is_named_with_the_way_to_get_it(home, monkeypatch):
    monkeypatch.setattr(shutil, "which", lambda name: None)
    with pytest.raises(MissingProgram, match=r"needs Node.js \^94, which this machine lacks. Install it with nvm"):
        find("node", "^94")


def test_the_default_image_s_series_is_preferred():
    assert [release_for("python", each) for each in (">=3.9", ">=3.13", "3.10", "2")] == ["3.11", "3.13", "3.10", None]
    assert set(PROGRAMS) == KINDS.keys()
