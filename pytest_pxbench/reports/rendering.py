"""Rendering Allure results as one HTML file that opens offline."""

import hashlib
import json
import re
import shutil
import subprocess
import tempfile
from pathlib import Path

from filelock import FileLock

from pytest_pxbench import paths
from pytest_pxbench.errors import Refusal
from pytest_pxbench.records.base import write_whole
from pytest_pxbench.records.folder import RunFolder
from pytest_pxbench.reports.allure_parts import CATEGORIES, FRONT_PAGE, result_id

ALLURE_VERSION = "3.18.0"
_ANALYTICS = re.compile(
    rb"<script[^>]*googletagmanager[^>]*>\s*</script>|<script>\s*window\.dataLayer\b.*?</script>", re.DOTALL
)


def _home() -> Path:
    return paths.cache("tools") / f"allure-{ALLURE_VERSION}"


def allure_program() -> Path | None:
    return _home() / "node_modules" / ".bin" / "allure" if (_home() / "done").exists() else None


def install_allure() -> None:
    with FileLock(f"{_home()}.lock"):
        if allure_program():
            return
        if not (npm := shutil.which("npm")):
            raise Refusal("Allure is installed with npm, which is missing. Install Node.js 20 or later.")
        _home().mkdir(exist_ok=True)
        options = ["--no-audit", "--no-fund", "--ignore-scripts", "--prefix", str(_home())]
        done = subprocess.run(
            [npm, "install", *options, f"allure@{ALLURE_VERSION}"], capture_output=True, text=True, check=False
        )
        if done.returncode:
            raise Refusal(f"npm could not install Allure:\n{done.stderr.strip()}")
        (_home() / "done").touch()


def render(folder: RunFolder) -> str | None:
    """None once the report is written; otherwise what stood in the way."""
    if not (program := allure_program()):
        return f"To render the report: pxbench setup && pxbench report {folder.path}"
    with tempfile.TemporaryDirectory() as scratch:
        # Allure reads its argument as a pattern, which a folder's name may break.
        shutil.copytree(folder.allure_results, Path(scratch) / "results")
        title = f"pxbench: {', '.join(scenario.title for scenario in folder.run().scenarios)}"
        options = {"singleFile": True, "layout": "split", "groupBy": ["parentSuite", "suite"]}
        settings = {
            "name": title,
            "output": "out",
            "categories": CATEGORIES,
            "plugins": {"awesome": {"options": options}},
        }
        (Path(scratch) / "allurerc.json").write_text(json.dumps(settings))
        command = [str(program), "generate", "results", "--config=allurerc.json"]
        done = subprocess.run(command, cwd=scratch, capture_output=True, text=True, check=False)
        page = Path(scratch) / "out" / "index.html"
        if done.returncode or not page.exists():
            return f"Allure could not render the report: {(done.stderr or done.stdout).strip()[-500:]}"
        # Allure's address of a result is the MD5 of its id.
        front = hashlib.md5(result_id(folder.run(), FRONT_PAGE).encode(), usedforsecurity=False).hexdigest()
        opening = f'<head><script>location.hash || history.replaceState(null, "", "#{front}")</script>'
        write_whole(folder.report, _ANALYTICS.sub(b"", page.read_bytes()).replace(b"<head>", opening.encode(), 1))
    return None
