import pytest
from hypothesis import settings

from tests.support.project import Project
from tests.support.providers import Providers

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture
def project(tmp_path):
    return Project(tmp_path / "a project")


@pytest.fixture
def providers():
    with Providers() as server:
        yield server
    assert not server.violations
