import pytest

from tests.support.dissent import chromium, page, project  # noqa: F401
from tests.support.lens import serving


@pytest.fixture
def lens(project):  # noqa: F811
    with serving(project.path, ".") as url:
        yield url
