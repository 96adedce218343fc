"""Proof, for a few cents, that an agent's program reaches its model and edits a file."""

import subprocess
import tempfile
from pathlib import Path

from pytest_pxbench.agents.installed import InstalledAgent
from pytest_pxbench.agents.protocol import Attempt, AttemptMonitor, OutOfTime
from pytest_pxbench.errors import NotMeasured
from pytest_pxbench.providers.gateway.server import Gateway
from pytest_pxbench.records.cases import Usage
from pytest_pxbench.records.run_folder import RunFolder
from pytest_pxbench.redaction import redact
from pytest_pxbench.sandbox.protocol import Job, Sandbox
from pytest_pxbench.scenario.settings import Network
from pytest_pxbench.text import tail

_BRIEF = 'In the file note.txt, replace the word "before" with "after". Do nothing else.\n'
_SECONDS, _MOST_DOLLARS = 180, 1.0


def try_agent(agent: InstalledAgent, sandbox: Sandbox) -> tuple[str, Usage]:
    """Returns why it failed, if it did, and what it spent. Raises Refusal if it cannot be installed or has no key."""
    agent.check(None)
    agent.require_commands(sandbox, None)
    agent.install(sandbox, None)
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        workspace, log = Path(scratch, "workspace"), Path(scratch, "log")
        subprocess.run(["git", "init", "--quiet", workspace], check=True)
        (note := workspace / "note.txt").write_text("before\n")
        budget = _MOST_DOLLARS if agent.has_price else None
        with Gateway(RunFolder(Path(scratch)), budget, Network(), translates_to=agent.translated_model) as gateway:
            job = Job(command="", workspace=workspace, log=log, env=gateway.model_variables, reachable=[gateway.port])
            monitor, cause = AttemptMonitor(gateway.raise_if_halted), ""
            try:
                agent.work(Attempt(_BRIEF, 1, sandbox, job, _SECONDS, monitor), sandbox)
            except OutOfTime:
                cause = f"It was stopped after {_SECONDS} seconds."
            except NotMeasured as error:
                cause = str(error)
        faults, usage = gateway.faults, gateway.meter.effort().usage
        if not note.is_symlink() and note.is_file() and note.stat().st_size < 100 and b"after" in note.read_bytes():
            return "", usage
        cause = str(gateway.halt or faults.outage or faults.refusal or faults.broken_reply or cause or tail(log, 5))
        return redact(f"It did not edit the file. {cause}"), usage
