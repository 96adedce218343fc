"""A log that stays small however much a command prints."""

from pathlib import Path

from pytest_pxbench.redaction import redact

KEPT_BYTES = 1_000_000
"""Bytes kept at each end."""


class BoundedLog:
    def __init__(self, path: Path) -> None:
        path.parent.mkdir(parents=True, exist_ok=True)
        self._path = path
        self._file = path.open("ab", buffering=0)
        self._seen = 0
        self._tail = bytearray()

    def write(self, data: bytes) -> None:
        room = max(KEPT_BYTES - self._seen, 0)
        self._seen += len(data)
        self._file.write(data[:room])
        self._tail += data[room:]
        del self._tail[:-KEPT_BYTES]

    def close(self) -> None:
        if (dropped := self._seen - 2 * KEPT_BYTES) > 0:
            self._file.write(f"\n[{dropped:,} bytes left out]\n".encode())
        self._file.write(self._tail)
        self._file.close()
        text = self._path.read_bytes().decode(errors="replace")
        if (clean := redact(text)) != text:
            self._path.write_text(clean, encoding="utf-8")
