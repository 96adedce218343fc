"""The sandbox of a command that runs outside pytest."""

from pathlib import Path

import pytest_pxbench
from pytest_pxbench.sandbox.base import Sandbox
from pytest_pxbench.sandbox.bubblewrap import Bubblewrap
from pytest_pxbench.sandbox.choice import choose
from pytest_pxbench.sandbox.docker.containers import Docker


def sandbox(name: str, *hidden: Path) -> Sandbox:
    private = [Path(pytest_pxbench.__file__).parent, Path.cwd(), *hidden]
    return choose(name.lower(), [Docker(), Bubblewrap(private)], only_trusted_work=False)
