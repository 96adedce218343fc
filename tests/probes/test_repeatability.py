"""One frozen build gives the same scores and findings, whatever the load and however many rows."""

import os
import shutil
import subprocess
import sys
from contextlib import contextmanager

import pytest

from tests.probes.test_common_pack import SHODDY_LOOKS
from tests.support.project import CHECKOUT

pytestmark = [pytest.mark.slow, pytest.mark.sweep]


def results(outcome):
    assert outcome.status == 0, outcome.output
    return {
        name: (
            item["score"],
            [(f["element"], f["problem"], f["steps"]) for case in item["cases"] for f in case["findings"]],
        )
        for name, item in outcome.items().items()
    }


@contextmanager
def busy(cores):
    spinners = [subprocess.Popen([sys.executable, "-c", "while True: pass"]) for _ in range(cores)]
    try:
        yield
    finally:
        for spinner in spinners:
            spinner.kill()
            spinner.wait()


def test_five_rescorings_agree(project):
    first = project.with_scenario().run(project.build("it", SHODDY_LOOKS))
    assert len(first.losses()) > 10
    for load, workers in ((0, 1), (0, 2), (0, 2), (os.cpu_count(), 1), (os.cpu_count(), 2)):
        at_once = f"-n{workers}", f"--pxbench-max-browsers={workers}"
        with busy(load):
            again = project.run(f"--pxbench-rescore={first.folder}", *at_once)
        assert results(again) == results(first)


def test_three_rows_of_data_score_as_thirty(project):
    shutil.copytree(CHECKOUT / "scenarios", project.path / "scenarios")
    settings, agent = project.path / "scenarios" / "repair-log" / "scenario.toml", "reference:total-overlaps"
    arguments = "--pxbench-scenario=repair-log", f"--pxbench-agent={agent}"
    thirty = project.run(*arguments)
    settings.write_text(settings.read_text() + 'env = { SEED_TOOLS = "3" }\n')
    assert thirty.losses()
    assert results(project.run(*arguments)) == results(thirty)
