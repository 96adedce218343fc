import subprocess

import pytest
from playwright.sync_api import expect

from tests.support.dissent import MARKUP


@pytest.mark.sweep
def test_the_results_render_in_allure_2(project, page):
    """It needs Java."""
    command = ["npx", "--yes", "--package=allure-commandline@2", "allure", "generate", "--single-file", "-o", "two"]
    subprocess.run(["env", "ALLURE_NO_ANALYTICS=true", *command, "run 1/allure-results"], cwd=project.path, check=True)
    page.goto((project.path / "two/index.html").as_uri())
    expect(page.get_by_text("scope full, noise not measured").first).to_be_visible()
    page.goto(page.url.partition("#")[0] + "#categories")
    page.get_by_text("Dissent", exact=True).click()
    page.get_by_text("⚑ dissent: gemini").first.click()
    page.get_by_text("1.00 · Works ⚑ dissent").click()
    expect(page.get_by_text(MARKUP).last).to_be_visible()
