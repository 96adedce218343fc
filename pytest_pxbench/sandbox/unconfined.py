"""The sandbox `none`: an empty home and a clean environment, and no boundary at all."""

import os
import shutil
import sys
import tempfile

from pytest_pxbench.sandbox.base import Job, Process
from pytest_pxbench.sandbox.supervised import SUPERVISOR, Supervised, environment, vacant
from pytest_pxbench.sandbox.toolchains import toolchain_path


class Unconfined:
    name = "none"

    def unavailable(self) -> str | None:
        return None if os.name == "posix" else "it needs a POSIX shell. On Windows, run under WSL."

    def start(self, job: Job) -> Process:
        for relative, cached in job.dependencies.items():
            place = vacant(job.workspace, relative)
            if job.keep:
                shutil.copytree(cached, place, symlinks=True)
            else:
                place.symlink_to(cached)
        home = tempfile.TemporaryDirectory(prefix="home-", ignore_cleanup_errors=True)
        env = environment(job, home=home.name, path=toolchain_path(os.environ.get("PATH", os.defpath)))
        return Supervised([sys.executable, "-IS", str(SUPERVISOR)], job, env, home.cleanup)
