"""What each scorer version gives, so that nothing that decides a score can change without a new version."""

import json
import os
from pathlib import Path

from filelock import FileLock

from pytest_pxbench import paths
from pytest_pxbench.scoring import SCORER_VERSION

FILE = Path(__file__).parents[1] / "pins" / f"scorer-version-{SCORER_VERSION}.json"


def assert_pinned(name, value):
    """`make pin-scores` adds what this version's file lacks. It never changes what is there."""
    with FileLock(paths.cache("locks") / "pins.lock"):
        pins = json.loads(FILE.read_text()) if FILE.exists() else {}
        if name not in pins and os.environ.get("PIN_SCORES"):
            pins[name] = value
            lines = (f"{json.dumps(key)}: {json.dumps(pins[key], sort_keys=True)}" for key in sorted(pins))
            FILE.parent.mkdir(exist_ok=True)
            FILE.write_text("{\n" + ",\n".join(lines) + "\n}\n")
    assert name in pins, f"Scorer version {SCORER_VERSION} has no pin for {name}. Run `make pin-scores`."
    assert pins[name] == value, f"{name} has changed. Raise SCORER_VERSION, then run `make pin-scores`."


def assert_scores_pinned(name, outcome):
    assert_pinned(name, {"composite": outcome.cell()["mean"], "losses": outcome.losses()})
