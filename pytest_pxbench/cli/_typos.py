"""The command or option that a mistyped one was meant to be."""

import argparse
import re
import sys
from collections.abc import Mapping, Sequence

from pytest_pxbench.errors import suggest


def print_suggestions(words: Sequence[str], commands: Mapping[str, argparse.ArgumentParser]) -> None:
    if not words:
        return
    if words[0] not in commands:
        is_for_pytest = words[0] == "run" or words[0].startswith(("--pxbench", "--agent"))
        advice = "Runs start with: pytest --pxbench-agent=SPEC" if is_for_pytest else suggest(words[0], commands)
        print(advice, file=sys.stderr)
        return
    known = {"--help", *re.findall(r"--[\w-]+", commands[words[0]].format_usage())}
    for option in (word.partition("=")[0] for word in words if word.startswith("--")):
        if not any(name.startswith(option) for name in known):  # argparse accepts any prefix of an option's name.
            print(f"There is no option {option}. {suggest(option, known)}", file=sys.stderr)
