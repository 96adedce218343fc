"""The append-only journal: one JSON line for each transaction."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from . import legacy
from .errors import BillingError, DamagedError

FORMAT = 2


@dataclass
class Entry:
    seq: int
    events: list[dict]
    memo: str | None = None


def encode(entry: Entry) -> bytes:
    record = {"v": FORMAT, "seq": entry.seq, "events": entry.events}
    if entry.memo is not None:
        record["memo"] = entry.memo
    return json.dumps(record, ensure_ascii=False, separators=(",", ":")).encode() + b"\n"


def decode(line: bytes) -> Entry:
    try:
        record = json.loads(line)
        version = record.get("v", 1)
        if version == 1:
            return Entry(record["seq"], legacy.upgrade(record), record.get("text"))
        if version == FORMAT:
            return Entry(record["seq"], record["events"], record.get("memo"))
    except (AttributeError, BillingError, KeyError, TypeError, ValueError) as error:
        raise DamagedError(f"unreadable journal line: {error!r}") from error
    raise DamagedError(f"journal format {version} is newer than this program")


class Journal:
    def __init__(self, folder: Path):
        self.path = folder / "journal.jsonl"
        self.lines_read = 0

    def stamp(self) -> tuple[int, int]:
        """Differs from an earlier stamp once someone has written to the journal."""
        status = self.path.stat()
        return status.st_ino, status.st_size

    def read(self, offset: int = 0) -> Iterator[tuple[Entry, int]]:
        """Each committed entry from a byte offset on, with the offset that follows it."""
        with open(self.path, "rb") as handle:
            handle.seek(offset)
            for line in handle:
                if not line.endswith(b"\n"):
                    return
                offset += len(line)
                self.lines_read += 1
                yield decode(line), offset

    def append(self, entry: Entry, offset: int) -> int:
        """Write entry at the end of the committed lines, over any torn line, and return the new end."""
        data = encode(entry)
        with open(self.path, "r+b") as handle:
            handle.truncate(offset)
            handle.seek(offset)
            handle.write(data)
        return offset + len(data)
