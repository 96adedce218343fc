"""The `pxbench` command: a thin file for each subcommand."""

import argparse
import io
import sys
from collections.abc import Sequence
from importlib import import_module

from pytest_pxbench.cli._typos import print_suggestions
from pytest_pxbench.errors import REFUSED, NotMeasured, Refusal

_RUNNING_PYTEST = ("noise", "check", "calibrate", "survey")
_COMMANDS = (
    "setup doctor survey init findings replay report compare noise check calibrate audit review lens merge "
    "leaderboard clean"
)


def main(arguments: Sequence[str] | None = None) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):
        # An app's text may hold characters that the terminal cannot encode.
        sys.stdout.reconfigure(errors="backslashreplace")
    parser = argparse.ArgumentParser(prog="pxbench", description="Runs start with: pytest --pxbench-agent=SPEC")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    for name in _COMMANDS.split():
        module = import_module(f"{__name__}.{name}")
        command = commands.add_parser(name, help=module.__doc__, description=module.__doc__)
        module.add_arguments(command)
        command.set_defaults(run=module.run)
    words = list(sys.argv[1:] if arguments is None else arguments)
    end = words.index("--") if "--" in words and words[0] in _RUNNING_PYTEST else len(words)
    try:
        given = parser.parse_args(words[:end], argparse.Namespace(passed_on=words[end + 1 :]))
    except SystemExit as stop:
        if stop.code:
            print_suggestions(words[:end], commands.choices)
        return REFUSED if stop.code else 0  # argparse would exit with 2, which our exit statuses use for "interrupted".
    try:
        return int(given.run(given))
    except (Refusal, NotMeasured, OSError) as refusal:
        print(f"ERROR: {refusal}", file=sys.stderr)
        return REFUSED
