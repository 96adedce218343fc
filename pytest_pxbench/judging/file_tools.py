"""The judge's view of files: the build, the host and the diff, and nothing outside them."""

from collections.abc import Iterator
from pathlib import Path

from pytest_pxbench.builds.build import Build
from pytest_pxbench.judging.prompts import GENERATED, numbered_files
from pytest_pxbench.judging.tool_schemas import ReadFile, Search, ToolError
from pytest_pxbench.text import MAX_TEXT_BYTES, clip

_PAGE_LINES, _PAGE_CHARACTERS = 300, 14_000
_MOST_HITS, _MOST_FILES = 40, 400


class FileTools:
    def __init__(self, build: Build) -> None:
        self._roots = {"build": build.path.resolve(), "host": build.host_path.resolve()}
        self._diff = dict(numbered_files(build.diff))

    def read_file(self, call: ReadFile) -> str:
        if call.side == "diff":
            if call.path not in self._diff:
                raise ToolError("The diff has no such file.")
            return _page(self._diff[call.path].split("\n"), call.first_line)
        if (folder := self._inside(call.side, call.path)).is_dir():
            names = [name for name, _ in self._files(call.side, folder)]
            more = "\n… name a folder for the rest" if len(names) > _MOST_FILES else ""
            return "\n".join(names[:_MOST_FILES]) + more
        lines = self.lines(call.side, call.path)
        return _page([f"{number} {clip(line, 400)}" for number, line in enumerate(lines, 1)], call.first_line)

    def search(self, call: Search) -> str:
        wanted = [text.lower() for text in call.text.split("|") if text.strip()]
        hits = [
            f"{name}:{clip(line, 200)}"
            for name, lines in self._searchable(call.side)
            if not GENERATED.search(name)
            for line in lines
            if any(text in line.lower() for text in wanted)
        ]
        if len(hits) > _MOST_HITS:
            hits[_MOST_HITS:] = [f"… and {len(hits) - _MOST_HITS} more. Search for something narrower."]
        return "\n".join(hits) or "No line matches."

    def lines(self, side: str, name: str) -> list[str]:
        path = self._inside(side, name)
        if not path.is_file():
            raise ToolError(f"The {side} has no such file.")
        if (lines := _text_lines(path)) is None:
            raise ToolError("That file is binary, or too large to read.")
        return lines

    def _searchable(self, side: str) -> Iterator[tuple[str, list[str]]]:
        if side == "diff":
            yield from ((name, hunks.split("\n")) for name, hunks in self._diff.items())
            return
        for name, path in self._files(side, self._roots[side]):
            yield name, [f"{number} {line.strip()}" for number, line in enumerate(_text_lines(path) or (), 1)]

    def _files(self, side: str, folder: Path) -> Iterator[tuple[str, Path]]:
        root = self._roots[side]
        for path in sorted(folder.rglob("*")):
            if path.is_file() and path.resolve().is_relative_to(root):
                yield path.relative_to(root).as_posix(), path

    def _inside(self, side: str, name: str) -> Path:
        try:
            path = (self._roots[side] / name.lstrip("/")).resolve()
            path.exists()
        except (OSError, ValueError, RuntimeError):
            raise ToolError("That is not a usable path.") from None
        if not path.is_relative_to(self._roots[side]):
            raise ToolError(f"That path leads out of the {side}.")
        return path


def _text_lines(path: Path) -> list[str] | None:
    if path.stat().st_size > MAX_TEXT_BYTES or b"\0" in (content := path.read_bytes()):
        return None
    return content.decode(errors="replace").removesuffix("\n").split("\n")


def _page(lines: list[str], first: int) -> str:
    start = max(first, 1) - 1
    shown, size = [], 0
    for line in lines[start : start + _PAGE_LINES]:
        if (size := size + len(line)) > _PAGE_CHARACTERS:
            break
        shown.append(line)
    rest = start + len(shown)
    return "\n".join(shown) + (f"\n… go on with first_line={rest + 1}" if rest < len(lines) else "")
