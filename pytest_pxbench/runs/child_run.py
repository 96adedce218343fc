"""Making a run in a pytest subprocess, for a command or for the setup check."""

import os
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import NoReturn

from pytest_pxbench import text
from pytest_pxbench.errors import INCOMPLETE, Refusal
from pytest_pxbench.records.run_folder import RunFolder
from pytest_pxbench.runs.summary import read_summary

UNCHECKED = ("--pxbench-unchecked", "--pxbench-epochs=1")
"""Options for runs that test the items themselves."""
_NOT_PASSED_ON = ("GITHUB_STEP_SUMMARY", "PYTEST_ADDOPTS")
_NOT_INHERITED = ("baseline", "fail_under", "gate", "auditor", "out", "shard")


def become_pytest(arguments: Sequence[str]) -> NoReturn:
    """Go on as pytest, which then has the terminal, the signals and the exit status."""
    blanked = [f"--override-ini=pxbench_{name}=" for name in _NOT_INHERITED]
    quiet = ["--no-header", "--tb=no", "-rN", "--override-ini=verbosity_test_cases=-1"]
    quiet.append("--override-ini=console_output_style=classic")
    env = {name: value for name, value in text.variables().items() if name != "PYTEST_ADDOPTS"}
    # With -P, a module of the app's cannot take the place of a library's.
    os.execve(sys.executable, [sys.executable, "-P", "-m", "pytest", *quiet, *blanked, *arguments], env)


def run_pytest(out: Path, starting: Sequence[str], passed_on: Sequence[str], *, quiet: bool = False) -> None:
    """Make a run in `out`, or finish the one that is there. Its output goes to standard error."""
    folder = RunFolder(out)
    if folder.run_file.exists():
        if read_summary(folder).complete:
            return
        starting = [f"--pxbench-resume={out}", *(word for word in starting if word.startswith("--pxbench-agent"))]
    else:
        starting = [*starting, f"--pxbench-out={out}"]
    blanked = [f"--override-ini=pxbench_{name}=" for name in _NOT_INHERITED]
    done = subprocess.run(
        [sys.executable, "-m", "pytest", "-q", *blanked, *starting, *passed_on],
        stdout=subprocess.PIPE if quiet else sys.stderr,
        stderr=subprocess.STDOUT,
        env={name: value for name, value in text.variables().items() if name not in _NOT_PASSED_ON},
        check=False,
    )
    if done.returncode not in (0, 1, INCOMPLETE) or not folder.run_file.exists():
        said = done.stdout.decode(errors="replace")[-3000:].strip().removeprefix("ERROR: ") if quiet else ""
        raise Refusal(said or f"pytest ended with status {done.returncode}. Mend what it says above.")
