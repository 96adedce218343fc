"""A saved copy of the state, so that opening a book need not replay all of its journal."""

import json
from dataclasses import dataclass, field
from pathlib import Path

from . import codec, files
from .model import State

VERSION = 6
NAME = "snapshot.json"


@dataclass
class Position:
    """The state after the journal's first `offset` bytes, which end with transaction `seq`."""

    state: State = field(default_factory=State)
    seq: int = 0
    offset: int = 0


def save(folder: Path, position: Position) -> None:
    data = {"version": VERSION, **codec.dump(position)}
    files.replace(folder / NAME, json.dumps(data, separators=(",", ":")).encode())


def load(folder: Path, journal_size: int) -> Position:
    """The saved position, or the start of the journal if there is none that can be used."""
    try:
        data = json.loads((folder / NAME).read_bytes())
        if data["version"] == VERSION and data["offset"] <= journal_size:
            return codec.load(Position, data)
    except (OSError, KeyError, TypeError, ValueError):
        pass
    return Position()
