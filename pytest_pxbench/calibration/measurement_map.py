"""Checking that the host has the conventions that its measurement map names."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from pytest_pxbench.records.checks import Remark
from pytest_pxbench.records.runs import Item
from pytest_pxbench.text import MAX_TEXT_BYTES

_READY = Remark(about="convention", outcome="ready")
_QUOTED = re.compile(r"`([^`]+)`")


def check_conventions(table: str, items: Sequence[Item], host: Path) -> dict[str, list[Remark]]:
    regular = (path for path in host.rglob("*") if path.is_file() and not path.is_symlink())
    files = {path.relative_to(host).as_posix(): path for path in regular}
    remarks: dict[str, list[Remark]] = {item.id: [] for item in items}
    for convention, places, names in _rows(table):
        # Page addresses are skipped: only a browser can check them, and the reference's run does.
        places = [place for place in places if not place.startswith("/")]
        lacking = [place for place in places if not _is_there(place, files)]
        detail = f"The map ties it to “{convention}”, and the host has no {' or '.join(f'`{p}`' for p in lacking)}."
        remark = Remark(about="convention", outcome="needs_fix", detail=detail) if lacking else _READY
        for item in items:
            if places and {item.id.lower(), item.id.partition("/")[2].lower()} & set(names):
                remarks[item.id].append(remark)
    return {item: found or [Remark(about="convention", outcome="not checked")] for item, found in remarks.items()}


def _rows(table: str) -> Iterator[tuple[str, list[str], list[str]]]:
    for line in table.splitlines():
        cells = [cell.strip().replace("\\|", "|") for cell in re.split(r"(?<!\\)\|", line.strip().strip("|"))]
        if len(cells) >= 3:
            yield cells[0], _QUOTED.findall(cells[1]), re.findall(r"[\w./-]+", cells[-1].lower().replace("`test_", "`"))


def _is_there(place: str, files: dict[str, Path]) -> bool:
    """Whether the host has this place: a file or folder, `file: text`, or text in any file."""

    def at(name: str) -> list[Path]:
        return [path for own, path in files.items() if f"/{name.strip('/')}/" in f"/{own}/"]

    def holds(path: Path, text: str) -> bool:
        return path.stat().st_size <= MAX_TEXT_BYTES and text.encode() in path.read_bytes()

    name, _, text = place.partition(": ")
    if text and at(name):
        return any(holds(path, text) for path in at(name))
    return bool(at(place)) or any(holds(path, place) for path in files.values())
