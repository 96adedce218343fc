"""Running a command beside the servers that `host.processes` names."""

import json
import shlex
from dataclasses import replace
from pathlib import Path

from pytest_pxbench.sandbox.base import Job
from pytest_pxbench.scenario.settings import HostSettings

_FOREMAN = Path(__file__).with_name("foreman.py")


def beside_processes(job: Job, settings: HostSettings) -> Job:
    if not settings.processes:
        return job
    orders = json.dumps([job.command, [(process.start, process.port, process.ready) for process in settings.processes]])
    command = f'exec python3 -IS "$HOME/.foreman.py" {shlex.quote(orders)}'
    return replace(job, command=command, home={".foreman.py": _FOREMAN.read_bytes()})
