"""The sandbox `none`: an empty home and a clean environment, and no boundary at all."""

import os
import shutil
import sys
import tempfile
from dataclasses import replace

from pytest_pxbench.sandbox.programs import provide
from pytest_pxbench.sandbox.protocol import Job, Process
from pytest_pxbench.sandbox.supervised_process import SUPERVISOR, Piped, Supervised, clear_path, environment
from pytest_pxbench.sandbox.toolchains import toolchain_path


class Unconfined:
    name = "none"
    cannot_enforce = "It confines nothing: your files, keys and network are within reach."

    def unavailable(self) -> str | None:
        return None if os.name == "posix" else "it needs a POSIX shell. On Windows, run under WSL."

    def start(self, job: Job) -> Process:
        for relative, cached in job.dependencies.items():
            place = clear_path(job.workspace, relative)
            if job.keep:
                shutil.copytree(cached, place, symlinks=True)
            else:
                place.symlink_to(cached)
        home = tempfile.TemporaryDirectory(prefix="home-", ignore_cleanup_errors=True)
        path = toolchain_path(os.environ.get("PATH", os.defpath))
        path = f"{provide(job.programs).path}{os.pathsep}{path}" if job.programs else path
        env = environment(job, home=home.name, path=path, scorers=str(job.scorers), shared=["/"])
        supervisor = Piped([sys.executable, "-IS", str(SUPERVISOR)], job.workspace, home.cleanup)
        # The job shares our loopback, so no port needs forwarding.
        return Supervised(supervisor, replace(job, reachable=()), env)
