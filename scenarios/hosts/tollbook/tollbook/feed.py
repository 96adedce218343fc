"""Hands the journal to downstream systems, each transaction once."""

import json
import re
from pathlib import Path

from . import files
from .errors import RuleError
from .journal import Journal


def pull(folder: Path, journal: Journal, consumer: str, limit: int | None = None) -> list[dict]:
    """The transactions that consumer has not had yet, oldest first."""
    if not re.fullmatch(r"[a-z0-9-]+", consumer):
        raise RuleError("a consumer's name is made of a-z, 0-9 and -")
    path = folder / "consumers" / f"{consumer}.json"
    mark = json.loads(path.read_bytes()) if path.exists() else {"seq": 0, "offset": 0}
    batch = []
    for entry, offset in journal.read(mark["offset"]):
        if len(batch) == limit:
            break
        batch.append({"seq": entry.seq, "events": entry.events, "memo": entry.memo})
        mark = {"seq": entry.seq, "offset": offset}
    path.parent.mkdir(exist_ok=True)
    files.replace(path, json.dumps(mark).encode())
    return batch


def consumers(folder: Path) -> dict[str, int]:
    """The last transaction that each consumer has had."""
    paths = sorted((folder / "consumers").glob("*.json"))
    return {path.stem: json.loads(path.read_bytes())["seq"] for path in paths}
