"""Suggestions for options and ini keys that were meant for this plugin. Others' are left to pytest."""

from difflib import get_close_matches

import pytest

from pytest_pxbench.errors import suggest
from pytest_pxbench.plugin import options
from pytest_pxbench.plugin.pytest_internals import unknown_ini_keys

_NAMES = (*options.WITH_VALUES, "strict")


def _after_our_prefix(word: str) -> str | None:
    prefix, _, name = word.lower().replace("_", "-").lstrip("-").partition("-")
    return name if prefix.startswith("pxbench") or get_close_matches(prefix, ["pxbench"], cutoff=0.8) else None


def _nearest(name: str, spellings: dict[str, str]) -> str:
    # Compared without the prefix, which would make every name look near.
    near = get_close_matches(name, spellings, n=1)
    return f"Did you mean {spellings[near[0]]!r}?" if near else suggest("", spellings.values())


def check_options(parser: pytest.Parser, args: list[str]) -> None:
    spellings = {name: f"--pxbench-{name}" for name in _NAMES}
    for arg in map(str, args):
        option = arg.partition("=")[0]
        if not option.startswith("--") or option in spellings.values() or (name := _after_our_prefix(option)) is None:
            continue
        if arg in parser.parse_known_and_unknown_args(args)[1]:
            raise pytest.UsageError(f"There is no option {option}. {_nearest(name, spellings)}")


def check_ini_keys(config: pytest.Config) -> None:
    """Refuse a mistyped ini key. pytest only warns, and a mistyped gate would pass every pull request."""
    spellings = {name: options.ini_key(name) for name in _NAMES if name not in options.SWITCHES}
    for key in sorted(unknown_ini_keys(config)):
        if (name := _after_our_prefix(key)) is not None:
            switch = get_close_matches(name, options.SWITCHES, n=1, cutoff=0.8)
            fix = f"Give --pxbench-{switch[0]} on the command line." if switch else _nearest(name, spellings)
            raise pytest.UsageError(f"{config.inipath or '-o'}: there is no ini key {key}. {fix}")
