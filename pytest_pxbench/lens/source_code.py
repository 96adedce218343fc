"""Diffs and source files, highlighted, and the citations that point into them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from markupsafe import Markup
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import TextLexer, get_lexer_for_filename
from pygments.util import ClassNotFound

from pytest_pxbench.builds.diffs import files_in
from pytest_pxbench.records.cases import Case
from pytest_pxbench.records.findings import Location
from pytest_pxbench.text import clip, digest

MOST_LINES = 5000
_HIGHLIGHTED_CHARACTERS = 200_000
_STEP = re.compile(r"step (\d+): (.*)", re.DOTALL)
_CODE = re.compile(r"(.+?):(\d+) \((build|host)\): (.*)", re.DOTALL)


@dataclass(frozen=True)
class Citation:
    quote: str
    number: int = 0
    """The number of the cited step or line."""
    path: str = ""
    side: str = ""

    @property
    def key(self) -> str:
        """A name for the file that is safe in an address."""
        return digest(self.side, self.path)


def citation(text: str) -> Citation:
    if step := _STEP.fullmatch(text):
        return Citation(step[2], int(step[1]))
    code = _CODE.fullmatch(text)
    return Citation(code[4], int(code[2]), code[1], code[3]) if code else Citation(text)


def pointed_at(location: Location) -> Citation:
    return Citation(location.code, location.line, location.file, "build")


def cited_by(case: Case) -> list[Citation]:
    return [*map(citation, case.citations), *(pointed_at(each.location) for each in case.findings if each.location)]


def highlighted(name: str, lines: list[str]) -> list[Markup]:
    text = "".join(f"{clip(line, 1000)}\n" for line in lines[:MOST_LINES])
    try:
        lexer = get_lexer_for_filename(name if len(text) < _HIGHLIGHTED_CHARACTERS else "", stripnl=False)
    except ClassNotFound:
        lexer = TextLexer(stripnl=False)
    marked_up = highlight(text, lexer, HtmlFormatter(nowrap=True)).split("\n")
    return [Markup(line) for line in marked_up[: min(len(lines), MOST_LINES)]]


def diff_files(patch: str) -> Iterator[tuple[str, list[tuple[str, Markup]], int]]:
    """Each file's name, its lines with their signs, and how many more there are."""
    for name, body in files_in(patch):
        shown = highlighted(name, ["" if line.startswith("@@") else line[1:] for line in body])
        pairs = zip(body, shown, strict=False)
        signed = [("@", Markup.escape(raw)) if raw.startswith("@@") else (raw[:1], line) for raw, line in pairs]
        yield name, signed, len(body) - len(signed)
