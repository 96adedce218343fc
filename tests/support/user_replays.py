"""Replaying what a model did in a scenario's user tasks. A replay is a script, and nobody's judgment.

    python -m tests.support.user_replays RUN_FOLDER

stores the calls from a run of `reference` with one judge. Run it again when a task or the reference changes.
"""

import json
import re
import sys
from pathlib import Path

from tests.support.protocols import Says

FOLDER = Path(__file__).parents[1] / "bundled" / "conversations"


def first_goal(text):
    return " ".join(re.search(r"# Your goal(.*?)# The window", text, re.DOTALL)[1].split())


def replaying(scenario):
    stored = json.loads((FOLDER / f"{scenario}.json").read_text())
    return lambda asked: Says(stored[first_goal("".join(asked.texts))][asked.turn])


def conversations_in(run, case):
    """The calls of each reply, by the goal with which its conversation began."""
    found = {}
    for turn, (_, _, opening, *_) in enumerate(case.get("requests", ()), 1):
        text = "".join(part["text"] for part in json.loads((run / opening).read_text())["content"])
        calls = [[call["tool"], call["arguments"]] for call in case["log"] if call["turn"] == turn]
        found.setdefault(first_goal(text), []).append(calls)
    return found


def store(run):
    for plan in json.loads((run / "run.json").read_text())["scenarios"]:
        found = {}
        for item in (item for item in plan["items"] if item.get("user_task")):
            (path,) = (run / "builds" / plan["name"] / "reference/e1/cases" / item["id"]).glob("*.json")
            found |= conversations_in(run, json.loads(path.read_text()))
        lines = (f"{json.dumps(goal)}:\n{json.dumps(replies)}" for goal, replies in found.items())
        (FOLDER / f"{plan['name']}.json").write_text("{\n" + ",\n".join(lines) + "\n}\n")


if __name__ == "__main__":
    store(Path(sys.argv[1]))
