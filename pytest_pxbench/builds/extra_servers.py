"""Running a command beside the servers that `host.processes` names."""

import json
import shlex
from dataclasses import replace

from pytest_pxbench.sandbox.protocol import Job
from pytest_pxbench.sandbox.scripts import script
from pytest_pxbench.scenario.settings import HostSettings


def beside_processes(job: Job, settings: HostSettings) -> Job:
    if not settings.processes:
        return job
    orders = json.dumps([job.command, [(process.start, process.port, process.ready) for process in settings.processes]])
    command = f'exec python3 -IS "$HOME/.start_servers.py" {shlex.quote(orders)}'
    return replace(job, command=command, home={".start_servers.py": script("start_servers").read_bytes()})
