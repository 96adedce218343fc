"""Wall time and peak memory of a command."""

import subprocess
import time
from contextlib import suppress
from pathlib import Path

from tests.support.project import clean_environment


def _mebibytes(pid: int) -> float:
    """Of the process and all under it. Shared pages are divided among those who share them."""
    with suppress(OSError, IndexError):
        own = int(Path(f"/proc/{pid}/smaps_rollup").read_text().split("Pss:")[1].split()[0]) / 1024
        children = [
            child for path in Path(f"/proc/{pid}/task").glob("*/children") for child in path.read_text().split()
        ]
        return own + sum(_mebibytes(int(child)) for child in children)
    return 0


def measure(command: list, cwd: Path, **env: str) -> tuple[float, float]:
    """Seconds, and the most mebibytes seen twice a second."""
    began, peak = time.perf_counter(), 0.0
    with (
        (cwd / "output").open("w") as output,
        subprocess.Popen(command, cwd=cwd, env=clean_environment(**env), stdout=output, stderr=output) as process,
    ):
        while process.poll() is None:
            peak = max(peak, _mebibytes(process.pid))
            with suppress(subprocess.TimeoutExpired):
                process.wait(0.5)
    assert process.returncode == 0, (cwd / "output").read_text()[-3000:]
    return time.perf_counter() - began, peak
