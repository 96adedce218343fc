"""Twenty builds whose agents and judges only wait, against the best possible schedule.

python -m benchmarks.scheduling
"""

import random
import sys
import tempfile
import time
from pathlib import Path

from benchmarks.measuring import measure
from tests.support.judges import files, judged
from tests.support.project import Project
from tests.support.providers import Providers

BUILDS, WORKERS, JUDGES, JUDGE_SECONDS = 20, 6, 3, 8
AGENT_SECONDS = random.Random(1).choices(range(5, 80), k=BUILDS)
CONFTEST = f"""
import os

class Waiter:
    def work(self, attempt):
        return attempt.run(f"sleep {{{AGENT_SECONDS}[attempt.epoch - 1]}}; echo const list > feature.js")

def pytest_pxbench_agents():
    return {{"waiter": lambda _: Waiter()}}

def pytest_xdist_make_scheduler(config, log):
    if os.environ["STOCK"]:
        from xdist.scheduler import LoadScheduling
        return LoadScheduling(config, log)

def pytest_configure(config):
    if os.environ["STOCK"] and (dispatch := config.pluginmanager.get_plugin("pxbench-workers")):
        config.hook.pytest_xdist_make_scheduler._remove_plugin(dispatch)
"""


def best_possible() -> float:
    """Every agent starts at once. For jobs of one length, the earliest ready to the earliest free is optimal."""
    free = [0.0] * WORKERS
    for ready in sorted(AGENT_SECONDS * JUDGES):
        free.append(max(free.pop(free.index(min(free))), ready) + JUDGE_SECONDS)
    return max(free)


def main() -> None:
    with (
        tempfile.TemporaryDirectory() as name,
        Providers(lambda _: time.sleep(JUDGE_SECONDS) or files("1.0")) as providers,
    ):
        project = Project(Path(name)).with_task(judged("works"))
        project.write("conftest.py", CONFTEST)
        command = [
            sys.executable,
            "-m",
            "pytest",
            "--pxbench-agent=waiter",
            f"--pxbench-epochs={BUILDS}",
            f"-n{WORKERS}",
        ]
        command += [f"--pxbench-max-agents={BUILDS}", f"--pxbench-max-calls={WORKERS}", "--pxbench-no-report"]
        for scheduler, stock in (("ours", ""), ("xdist's --dist load", "1")):
            seconds, _ = measure(command, project.path, STOCK=stock, **providers.env)
            print(
                f"{scheduler}: {seconds:.0f} s against {best_possible():.0f} s, ratio {seconds / best_possible():.2f}"
            )


if __name__ == "__main__":
    main()
