"""Lines of progress from the controller's threads."""

import queue
import threading
from contextlib import suppress

import pytest

from pytest_pxbench.plugin.scorer_item import for_terminal


class Progress:
    """Queues lines and prints them between tests, since output is captured while a test runs in this process."""

    def __init__(self, config: pytest.Config) -> None:
        self._config = config
        self._waiting: queue.SimpleQueue[str] = queue.SimpleQueue()
        self._printing = threading.Lock()
        self.captured = False

    def say(self, line: str) -> None:
        self._waiting.put(line)
        if not self.captured:
            self.flush()

    def flush(self) -> None:
        terminal = self._config.pluginmanager.get_plugin("terminalreporter")
        with self._printing, suppress(OSError):  # A log on a full disk must not stop a build.
            while not self._waiting.empty():
                line = self._waiting.get()
                if isinstance(terminal, pytest.TerminalReporter) and self._config.get_verbosity() >= 0:
                    written = self._config.get_terminal_writer().width_of_current_line
                    mid_line = written and terminal.currentfspath is None
                    terminal.write_line(("\n" if mid_line else "") + for_terminal(line), light=True)
                    terminal.flush()
