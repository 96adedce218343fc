import csv
from datetime import time

from .piers import PIERS


def board(pier, after, settings):
    """The lines to show at `pier`, from the time `after` on."""
    with settings.timetable.open(newline="") as file:
        sailings = [
            (time.fromisoformat(row["leaves"]), row["to"]) for row in csv.DictReader(file) if row["from"] == pier
        ]
    coming = sorted(sailing for sailing in sailings if sailing[0] >= after)[: settings.rows]
    return [PIERS[pier], *(f"{leaves.strftime(settings.time_format)} {PIERS[to]}" for leaves, to in coming)]
