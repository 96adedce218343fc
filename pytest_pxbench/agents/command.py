"""`cmd:COMMAND`: any program, with the brief on standard input."""

import os
import shlex
from pathlib import Path

from pytest_pxbench.agents.protocol import Attempt
from pytest_pxbench.errors import Refusal


class Command:
    def __init__(self, command: str) -> None:
        lexer = shlex.shlex(command, posix=True, punctuation_chars=True)
        lexer.whitespace_split = True
        try:
            words = list(lexer)
        except ValueError as error:
            raise Refusal(f"cmd:{command} is not a whole shell command: {error}. Check its quotes.") from None
        self._command = command
        # The sandbox must be able to read a script that the command names.
        self._files = [Path(word) for word in words if word.startswith("/") and os.path.isfile(word)]  # noqa: PTH113

    def work(self, attempt: Attempt) -> int:
        return attempt.run(self._command, stdin=attempt.brief, readable=self._files)
