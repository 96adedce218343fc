"""Rendering Allure results as one HTML file that opens offline."""

import hashlib
import json
import re
import shlex
import shutil
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock

from pytest_pxbench import paths
from pytest_pxbench.errors import Refusal
from pytest_pxbench.records.base import write_whole
from pytest_pxbench.records.run_folder import RunFolder
from pytest_pxbench.reports.allure.common import CATEGORIES, FRONT_PAGE, result_id
from pytest_pxbench.text import printable

ALLURE_VERSION = "3.18.0"
_ANALYTICS = re.compile(
    rb"<script[^>]*googletagmanager[^>]*>\s*</script>|<script>\s*window\.dataLayer\b.*?</script>", re.DOTALL
)


_OUT_OF_DATE = (
    b'<p role="alert" style="margin:0;padding:12px;background:#b3261e;color:#fff;font:16px sans-serif">'
    b"This page may be out of date: the run's results were rebuilt, and it was not. Run pxbench report.</p>"
)


@dataclass(frozen=True)
class Rendering:
    problem: str = ""
    """Why there is no new page."""
    failed: bool = False
    """Whether Allure is installed and failed."""

    def line(self, report: Path) -> str:
        return self.problem or f"Report: {report}"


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
        command = [npm, "install", *options, f"allure@{ALLURE_VERSION}"]
        if (done := subprocess.run(command, capture_output=True, text=True, check=False)).returncode:
            raise Refusal(f"npm could not install Allure:\n{done.stderr.strip()}")
        (_home() / "done").touch()


def mark_out_of_date(folder: RunFolder) -> None:
    """Put a banner on the existing page to say that it is out of date. A successful `render` replaces it."""
    if folder.report.exists() and _OUT_OF_DATE not in (page := folder.report.read_bytes()):
        write_whole(folder.report, re.sub(rb"<body[^>]*>", lambda tag: tag[0] + _OUT_OF_DATE, page, count=1))


def render(folder: RunFolder) -> Rendering:
    if not (program := allure_program()):
        advice = f"pxbench setup && pxbench report {shlex.quote(str(folder.path))}"
        return Rendering(f"The report was not rendered, since Allure is not installed. Run: {advice}")
    with tempfile.TemporaryDirectory() as scratch:
        # Allure reads its argument as a pattern, which a folder's name may break.
        shutil.copytree(folder.allure_results, Path(scratch) / "results")
        title = f"pxbench: {', '.join(scenario.title for scenario in folder.run().scenarios)}"
        options = {"singleFile": True, "layout": "split", "groupBy": ["parentSuite", "suite"]}
        settings = {"name": title, "output": "out", "categories": CATEGORIES}
        plugins = {"plugins": {"awesome": {"options": options}}}
        (Path(scratch) / "allurerc.json").write_text(json.dumps(settings | plugins))
        command = [str(program), "generate", "results", "--config=allurerc.json"]
        done = subprocess.run(command, cwd=scratch, capture_output=True, text=True, check=False)
        page = Path(scratch) / "out" / "index.html"
        if done.returncode or not page.exists():
            said = printable((done.stderr or done.stdout).strip()[-500:])
            return Rendering(f"The report was not rendered, since Allure exited with {done.returncode}: {said}", True)
        # Allure's address of a result is the MD5 of its id.
        front = hashlib.md5(result_id(folder.run(), FRONT_PAGE).encode(), usedforsecurity=False).hexdigest()
        opening = f'<head><script>location.hash || history.replaceState(null, "", "#{front}")</script>'
        write_whole(folder.report, _ANALYTICS.sub(b"", page.read_bytes()).replace(b"<head>", opening.encode(), 1))
    return Rendering()
