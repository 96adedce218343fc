"""The lines that a stack trace or a command's output points at."""

import os
import re
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import unquote, urlsplit

from pytest_pxbench.locating.change import Change, Line
from pytest_pxbench.locating.source_maps import map_of, original

_A_PLACE = re.compile(
    r"""(https?://[^\s()]{1,300}?|[\w./@-]{1,300}\.\w+)(?::|\(|", line )(\d+)(?:[:,](\d+))?(?![\d/])"""
)
_NOT_SEARCHED = ("node_modules", ".git", ".venv")
_MOST_PLACES = 30


def lines_in(stack: str, change: Change, compiled: Path) -> Iterator[Line]:
    """Those that the change added, the innermost first. `compiled` holds what the app serves."""
    for place, line, column in _A_PLACE.findall(stack[:20_000])[:_MOST_PLACES]:
        is_served = "://" in place
        path = unquote(urlsplit(place).path) if is_served else place
        maps = [found for script in _served(path, compiled) if (found := map_of(script))] if is_served else []
        for source_map in maps:
            if source := original(source_map, int(line), int(column or 1)):
                yield from change.at(*source)
        if not maps:
            yield from (each for each in change.at(path, int(line)) if not is_served or _is_sent_as_it_is(each))


def _is_sent_as_it_is(line: Line) -> bool:
    """A template's or a compiled file's line numbers are not those that the browser sees."""
    return line.file.endswith((".js", ".mjs"))


def _served(path: str, compiled: Path) -> Iterator[Path]:
    name = path.rpartition("/")[2]
    for folder, inner, files in os.walk(compiled):
        inner[:] = sorted(set(inner) - set(_NOT_SEARCHED))
        if name in files and Path(folder, name).is_file():
            yield Path(folder, name)
