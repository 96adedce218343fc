"""One blueprint for each area, with its templates in a folder of the same name."""

from collections.abc import Callable
from sqlite3 import Row

from flask import abort

_LARGEST_ID = 2**63 - 1


def get_or_404(get: Callable[[int], Row | None], record_id: int) -> Row:
    # SQLite raises on a larger number instead of finding nothing.
    record = get(record_id) if record_id <= _LARGEST_ID else None
    if record is None:
        abort(404)
    return record
