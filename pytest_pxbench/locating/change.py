"""The lines of the app's own code that may have caused a finding."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from pytest_pxbench.builds.build import Build
from pytest_pxbench.builds.diffs import files_in
from pytest_pxbench.text import MAX_TEXT_BYTES, decode

_NOT_THE_APP = re.compile(
    r"(^|/)(tests?|__tests__|e2e|docs?|cypress)/|[._](test|spec|stories)\.|(^|/)test_|\.(md|rst|lock|snap|map)$|-lock\."
)
_A_COMMENT_OR_IMPORT = re.compile(r"\s*(//|/\*|\* |# |<!--|\{#|\{/\*|import |from \S+ import )")
_A_STYLESHEET = re.compile(r"\.(s?css|less|sass)$")
_SOURCE = re.compile(
    r"\.([cm]?[jt]sx?|vue|svelte|astro|s?css|less|sass|html?|jinja2?|j2|ejs|hbs|njk|pug|erb|py|rb|php|go)$"
)
_OTHERS_CODE = re.compile(r"(^|/)(vendors?|third.?party|node_modules|dist)/|[.-]min\.")
_LONGEST_LINE = 1000
_LONGEST_RULE, _MOST_LINES = 40, 300_000


@dataclass(frozen=True)
class Line:
    file: str
    number: int
    text: str
    source: tuple[str, ...] = field(repr=False, compare=False)
    """All lines of its file."""

    def around(self, before: int, after: int) -> str:
        return "\n".join(self.source[max(self.number - 1 - before, 0) : self.number + after])

    @property
    def is_a_style(self) -> bool:
        """In a stylesheet, or in the <style> of a page or a component."""
        tags = re.findall(r"<(/?)style\b", "\n".join(self.source[: self.number - 1]))
        return bool(_A_STYLESHEET.search(self.file)) or tags[-1:] == [""]

    @property
    def selector(self) -> str:
        """Of the style rule that it is in."""
        return self.rule.partition("{")[0].strip()

    @property
    def rule(self) -> str:
        """The style rule that it is in, if any."""
        opens = (n for n in reversed(range(min(self.number, len(self.source)))) if "{" in self.source[n])
        start = next(opens, None) if self.is_a_style else None
        return "" if start is None else "\n".join(self.source[start : self.number + _LONGEST_RULE]).partition("}")[0]


@dataclass(frozen=True)
class Change:
    build: Build

    @cached_property
    def hunks(self) -> list[list[Line]]:
        """Each run of added lines, less comments and imports. One that only removes lines is empty."""
        own = ((name, body) for name, body in files_in(self.build.diff) if not _NOT_THE_APP.search(name))
        return [hunk for name, body in own for hunk in self._hunks_of(name, body)]

    @cached_property
    def lines(self) -> list[Line]:
        return [line for hunk in self.hunks for line in hunk]

    def matching(self, pattern: str, flags: int = 0) -> list[Line]:
        return [line for line in self.lines if re.search(pattern, line.text, flags)]

    def at(self, path: str, number: int) -> list[Line]:
        """`path` may have more or fewer folders in front than the file has."""
        path = "/" + re.sub(r"^(\.{0,2}/)+", "", path)
        same = (line for line in self.lines if line.number == number)
        return [line for line in same if path.endswith(f"/{line.file}") or f"/{line.file}".endswith(path)]

    def _hunks_of(self, name: str, body: list[str]) -> Iterator[list[Line]]:
        source = _read(self.build.path / name)
        number, hunk, is_open = 0, list[Line](), False
        for raw in (*body, " "):
            if raw[:1] in ("+", "-", "\\"):
                is_open, text = True, raw[1:].rstrip()
                if raw[0] == "+" and _is_code(text):
                    hunk.append(Line(name, number, text, source))
                number += raw[0] == "+"
                continue
            if is_open:
                yield hunk
            heading = re.match(r"@@ -\S+ \+(\d+)", raw)
            number, hunk, is_open = int(heading[1]) if heading else number + 1, [], False


@dataclass(frozen=True)
class WholeApp(Change):
    """A survey has no change, so any line may be the cause."""

    @cached_property
    def lines(self) -> list[Line]:
        root, lines = self.build.host_path, list[Line]()
        for name in sorted(path.relative_to(root).as_posix() for path in root.rglob("*")):
            if _SOURCE.search(name) and not (_NOT_THE_APP.search(name) or _OTHERS_CODE.search(name)):
                source = _read(root / name)
                numbered = enumerate(map(str.rstrip, source), 1)
                lines += [Line(name, number, text, source) for number, text in numbered if _is_code(text)]
            if len(lines) > _MOST_LINES:
                return []  # In a part of the app, a line could seem to be the only one of its kind.
        return lines


def _read(path: Path) -> tuple[str, ...]:
    is_readable = path.is_file() and path.stat().st_size <= MAX_TEXT_BYTES
    return tuple(decode(path.read_bytes()).split("\n")) if is_readable else ()


def _is_code(text: str) -> bool:
    return 0 < len(text) <= _LONGEST_LINE and not _A_COMMENT_OR_IMPORT.match(text)
