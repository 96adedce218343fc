from tests.support.dissent import chromium, page, project  # noqa: F401
