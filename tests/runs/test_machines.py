"""Socket workers and shards give the scores of one process."""

import socket
import subprocess
import sys
from contextlib import contextmanager

import pytest

from tests.runs.conftest import STUDY, scores
from tests.support.processes import wait_until
from tests.support.project import Outcome, clean_environment

pytestmark = pytest.mark.slow


@contextmanager
def socket_worker(project, *confinement):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    command = [*confinement, sys.executable, "-um", "execnet.script.socketserver", f"127.0.0.1:{port}"]
    log = project.path.with_name(f"worker-{port}")
    with (
        log.open("w") as output,
        subprocess.Popen(command, env=clean_environment(), stdout=output, cwd=log.parent) as process,
    ):
        try:
            wait_until(lambda: "Accept loop" in log.read_text())
            yield f"--tx=socket=127.0.0.1:{port}//chdir={log}-files"
        finally:
            process.kill()


def test_two_socket_workers(study, undisturbed):
    with socket_worker(study) as first, socket_worker(study) as second:
        outcome = study.run(*STUDY, "-v", "--dist=load", first, second)
    assert scores(outcome) == undisturbed
    assert ("[gw0]" in outcome.output, "[gw1]" in outcome.output) == (True, True)


def test_a_worker_on_another_disk_is_refused(study):
    with socket_worker(study, "bwrap", "--die-with-parent", "--dev-bind", "/", "/", "--tmpfs", study.path) as elsewhere:
        outcome = study.run(*STUDY, "--dist=load", elsewhere)
    assert (outcome.status, "cannot see the run folder" in outcome.output) == (4, True), outcome.output
    assert not (study.path / "attempts").exists()


def test_two_shards_merge_and_nothing_counts_twice(study, undisturbed):
    first, second = (study.run(*STUDY, f"--pxbench-shard={number}/2", "--pxbench-fail-under=0.9") for number in (1, 2))
    assert (first.status, first.cell()["mean"], len(first.cell()["builds"])) == (0, None, 3), first.output
    merged = study.command("merge", first.folder, second.folder, first.folder, "--out=whole")
    assert (merged.status, scores(Outcome(1, merged.output, study.path / "whole"))) == (1, undisturbed)
    assert sorted((study.path / "attempts").read_text().split()) == list("12345")

    assert "Shard 2 of 2 is missing" in study.command("merge", first.folder, "--out=half").output
    plan = second.folder / "run.json"
    plan.write_text(plan.read_text().replace('"scorer_version": ', '"scorer_version": 9'))
    assert (
        "differ in scenarios or fingerprints" in study.command("merge", first.folder, second.folder, "--out=x").output
    )
