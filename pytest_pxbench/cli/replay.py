"""Take one finding's steps again on your working tree. Exits 1 while it is there, and 0 once it is fixed."""

import argparse
import json
import sys
import tempfile
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path

from pytest_pxbench.cli._output import show, tell
from pytest_pxbench.errors import INCOMPLETE, Refusal
from pytest_pxbench.replay.command import Replayer
from pytest_pxbench.replay.lookup import find
from pytest_pxbench.replay.plain_test import plain_test, signing_in
from pytest_pxbench.reports.fixes import title
from pytest_pxbench.sandbox.registry import built_in, choose

_STATUSES = {"fixed": 0, "still there": 1, "cannot tell": INCOMPLETE}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("finding", metavar="FINDING", help="its id, as `pxbench findings` lists it")
    runs = "the run, or a folder of runs (default: reports)"
    parser.add_argument("--run", dest="place", metavar="DIR", type=Path, default=Path("reports"), help=runs)
    parser.add_argument("--on", metavar="SPEC", help="build (the scored one), git:REF, dir:PATH, patch:FILE, reference")
    parser.add_argument("--headed", action="store_true", help="watch it in a browser window")
    written = "write it as a pytest-playwright test, to FILE or to standard output"
    parser.add_argument("--as-test", metavar="FILE", nargs="?", const="-", help=written)
    parser.add_argument("--sandbox", metavar="NAME", default="auto")
    parser.add_argument("--json", action="store_true", help="print the result as JSON")


def run(given: argparse.Namespace) -> int:
    folder, fix = find(given.finding, given.place)
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        replayer = Replayer(folder, fix, Path.cwd(), Path(scratch), tell)
        if given.as_test:
            return _write(replayer, given.as_test)
        tell(title(fix))
        sandbox = choose(given.sandbox.lower(), built_in(Path.cwd(), folder.path))
        outcome = replayer.run(given.on, sandbox, headed=given.headed, at_the_end=lambda: _pause(given.headed))
    if given.json:
        print(json.dumps({"id": fix.id, **asdict(outcome)}))
    else:
        show([f"{outcome.result.capitalize()}. {outcome.detail}"])
    return _STATUSES[outcome.result]


def _pause(headed: bool) -> None:
    if headed and sys.stdin.isatty():
        tell("Press Enter to close the browser.")
        with suppress(EOFError):
            input()


def _write(replayer: Replayer, file: str) -> int:
    source = plain_test(replayer.fix, replayer.replay, signing_in(replayer.scenario))
    if file == "-":
        print(source, end="")
        return 0
    if Path(file).exists():
        raise Refusal(f"{file} exists. Give --as-test another name.")
    Path(file).parent.mkdir(parents=True, exist_ok=True)
    Path(file).write_text(source, "utf-8")
    tell(f"Wrote {file}. Start the app on fresh data, and run: pytest --base-url=ADDRESS {file}")
    return 0
