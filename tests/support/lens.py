"""Lens as a user starts it, and a transcript to look at in it."""

import re
import signal
import subprocess
import sys
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path

from pytest_pxbench.records.transcript import Transcript
from tests.support.project import clean_environment


@contextmanager
def serving(cwd, *places, env=None):
    command = [Path(sys.executable).with_name("pxbench"), "lens", *places, "--port=0"]
    with subprocess.Popen(
        command, cwd=cwd, env=clean_environment(**(env or {})), stdout=subprocess.PIPE, text=True
    ) as process:
        try:
            yield re.search(r"http://[\d.:]+", process.stdout.readline())[0]
        finally:
            process.send_signal(signal.SIGINT)


def transcript(count, text="Let me look."):
    def step(number):
        call = {"tool_call_id": "c", "function_name": "bash", "arguments": {"command": f"cat file-{number}.js"}}
        result = {"source_call_id": "c", "content": text * 10, "extra": {"failed": number % 7 == 0}}
        said = {"step_id": number, "timestamp": datetime(2026, 1, 1, tzinfo=UTC), "source": "agent", "message": text}
        return said | {"tool_calls": [call], "observation": {"results": [result]}}

    totals = {
        f"total_{name}": 0 for name in ("prompt_tokens", "completion_tokens", "cached_tokens", "cost_usd", "steps")
    }
    steps = [step(number + 1) for number in range(count)]
    return Transcript(session_id="s", agent={"name": "a", "version": "1"}, steps=steps, final_metrics=totals)
