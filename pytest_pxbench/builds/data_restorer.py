"""Fresh data for a stateless app, without starting it again."""

import json
import shlex
import time
from collections.abc import Sequence
from contextlib import closing
from dataclasses import replace

from pytest_pxbench.records.effects import Exchange
from pytest_pxbench.sandbox.protocol import Job, Process
from pytest_pxbench.sandbox.scripts import script

_ANSWER_SECONDS = 5
_LASTS_SECONDS = 60
"""The copy holds a session, which may end."""


def beside_restorer(job: Job, port: int, *, is_confined: bool) -> Job:
    """With no sandbox, /tmp is the machine's, and holds other programs' files."""
    roots = [".", "~", "/tmp"] if is_confined else ["."]
    orders = shlex.quote(json.dumps([port, roots, [f"./{folder}" for folder in job.dependencies]]))
    command = f'python3 -IS "$HOME/.restore_data.py" {orders} &\n{job.command}'
    return replace(job, command=command, home={**job.home, ".restore_data.py": script("restore_data").read_bytes()})


class DataRestorer:
    def __init__(self, process: Process, port: int, log: Sequence[Exchange]) -> None:
        """Copies the data as it now is. `log` is the relay's."""
        self._process, self._port, self._log, self._seen = process, port, log, len(log)
        self._until = time.monotonic() + _LASTS_SECONDS if self._ask() == b"copied" else 0

    def restore(self) -> bool:
        """False if only a new start can give fresh data."""
        writes = [each for each in self._log[self._seen :] if each.writes and not each.injected]
        self._seen = len(self._log)
        if time.monotonic() > self._until or any(each.status is None for each in writes):
            return False
        # What was saved and is in no file must be in memory. A page in reply to a form may only refuse it.
        saved = any(not each.failed and (each.kind, each.status) != ("page", 200) for each in writes)
        return self._ask() in ([b"restored"] if saved else [b"restored", b"unchanged"])

    def _ask(self) -> bytes:
        try:
            with closing(self._process.connect(self._port)) as connection:
                connection.settimeout(_ANSWER_SECONDS)
                return connection.recv(16)
        except OSError:
            return b""
