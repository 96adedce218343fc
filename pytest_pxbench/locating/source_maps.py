"""From a place in a bundle to its place in the source, by a source map of version 3."""

import base64
import json
import re
import string
from collections.abc import Iterator
from pathlib import Path

_DIGITS = string.ascii_uppercase + string.ascii_lowercase + string.digits + "+/"
_REFERENCE = re.compile(r"^//# sourceMappingURL=data:[^,]*base64,(\S+)", re.MULTILINE)
MOST_BYTES = 50_000_000


def numbers_in(segment: str) -> Iterator[int]:
    """Each is written in groups of five bits, the lowest first, with its sign in the very lowest."""
    value = shift = 0
    for digit in map(_DIGITS.index, segment):
        value, shift = value | (digit & 31) << shift, shift + 5
        if digit < 32:
            yield -(value >> 1) if value & 1 else value >> 1
            value = shift = 0


def original(source_map: str, line: int, column: int) -> tuple[str, int] | None:
    """The source file and its line. Lines and columns count from 1, as in a stack trace."""
    try:
        parsed = json.loads(source_map)
        source = source_line = 0
        found = None
        for number, segments in enumerate(parsed["mappings"].split(";")[:line], 1):
            start = 0
            for steps in (list(numbers_in(segment)) for segment in segments.split(",") if segment):
                start += steps[0]
                if len(steps) > 1:
                    source, source_line = source + steps[1], source_line + steps[2]
                    if number == line and start < column:
                        found = str(parsed["sources"][source]), source_line + 1
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        return None  # The build wrote it, and it may be anything.
    return found


def map_of(script: Path) -> str | None:
    """The map that lies beside a script, or inside it."""
    beside = script.with_name(f"{script.name}.map")
    file = beside if beside.is_file() else script
    if file.is_symlink() or file.stat().st_size > MOST_BYTES:
        return None
    text = file.read_text("utf-8", "replace")
    if file is beside:
        return text
    try:
        return base64.b64decode(inline[1]).decode() if (inline := _REFERENCE.search(text)) else None
    except ValueError:
        return None
