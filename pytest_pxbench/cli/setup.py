"""Fetch what pip cannot: Allure, and a browser if the machine has none."""

import argparse
import subprocess
import sys

from pytest_pxbench.browser.launch import own_browser
from pytest_pxbench.errors import Refusal
from pytest_pxbench.reports.allure.html import ALLURE_VERSION, install_allure


def add_arguments(parser: argparse.ArgumentParser) -> None:
    pass


def run(given: argparse.Namespace) -> int:
    install_allure()
    try:
        version = _browser_version()
    except Refusal:
        subprocess.run([sys.executable, "-m", "playwright", "install", "chromium"], check=False)
        version = _browser_version()
    print(f"Ready: Allure {ALLURE_VERSION}, Chromium {version}")
    return 0


def _browser_version() -> str:
    with own_browser() as browser:
        return browser.version
