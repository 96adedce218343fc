"""A measurement map and a rubric, as text, from observed conventions."""

from collections.abc import Iterable, Sequence

from pytest_pxbench.init.conventions import PACK, Convention
from pytest_pxbench.init.scenario_files import template

MAP_FILE, RUBRIC_FILE = "measurement-map.md", f"test_{PACK}.py"


def map_text(title: str, conventions: Sequence[Convention]) -> str:
    rows = [(each.statement, _code(each.where), _code(each.items)) for each in conventions]
    lines = ["| " + " | ".join(cell.replace("|", "\\|") for cell in row) + " |\n" for row in rows]
    return template(MAP_FILE, title=title, rows="".join(lines))


def rubric_text(conventions: Sequence[Convention]) -> str | None:
    items = [convention.source for convention in conventions if convention.source]
    return template("rubric.py.txt", items="\n\n".join(items).rstrip()) if items else None


def _code(texts: Iterable[str]) -> str:
    return ", ".join(f"`{text}`" for text in texts)
