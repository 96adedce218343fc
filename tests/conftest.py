import os
import signal

import pytest
from hypothesis import settings

from tests.support.coder import Coder
from tests.support.dissent import dissent_run  # noqa: F401
from tests.support.engine import Engine
from tests.support.project import CHECKOUT, Project
from tests.support.providers import Providers

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")
# A background job ignores Ctrl-C, and the runs that tests interrupt would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)
# No test may use the developer's own engine.
os.environ["DOCKER_HOST"] = f"unix://{CHECKOUT}/tests/no-engine.sock"
# Nor may one fetch an app's fonts and scripts from the web.
os.environ["PXBENCH_CDN"] = "off"


@pytest.fixture
def project(tmp_path):
    return Project(tmp_path / "a project")


@pytest.fixture
def providers():
    with Providers() as server:
        yield server
    assert not server.violations


@pytest.fixture
def coder():
    with Coder() as server:
        yield server


@pytest.fixture(scope="module")
def engine():
    with Engine() as running:
        yield running
