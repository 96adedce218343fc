"""A scenario's charts, as SVG."""

from collections import Counter
from collections.abc import Iterator, Sequence
from html import escape

from pytest_pxbench.records.cases import Category
from pytest_pxbench.records.summary import Cell
from pytest_pxbench.reports import wording
from pytest_pxbench.text import clip

_LEFT, _SCALE, _RIGHT, _TOP, _ROW = 190, 440, 200, 40, 40
_INK, _FAINT, _DOT, _BAND = "#1f2430", "#d5d9e0", "#2456c4", "#f7dfae"
_SERIES = (_DOT, "#c2570c", "#0f766e", "#86198f", "#57534e", "#4d7c0f")


def chart(cells: Sequence[Cell]) -> str:
    """A chart of each epoch, the mean, and the floor around it."""
    bottom = _TOP + _ROW * len(cells)
    parts = [_text(12, 22, f"{cells[0].scenario}: ● an epoch   ┃ the mean   shaded: within the noise floor")]
    for tenth in range(0, 11, 2):
        x = _x(tenth / 10)
        parts += [
            f'<path d="M{x} {_TOP}V{bottom}" stroke="{_FAINT}"/>',
            _text(x, bottom + 16, f"{tenth / 10:g}", "middle"),
        ]
    for number, cell in enumerate(cells):
        parts += _row(cell, _TOP + _ROW * number + _ROW // 2)
    return _svg("Composite by epoch", _LEFT + _SCALE + _RIGHT, bottom + 28, parts)


def categories_chart(cells: Sequence[Cell]) -> str:
    """A bar for each category, of the first few agents."""
    shown, parts, y = list(zip(cells, _SERIES, strict=False)), [], 10
    for category in Category:
        parts.append(_text(_LEFT - 16, y + 4 + 8 * len(shown), category.label, "end"))
        for cell, colour in shown:
            figure = wording.category(cell.builds, category)
            length = round(_SCALE * float(figure), 1) if figure[:1].isdigit() else 0
            parts.append(f'<rect x="{_LEFT}" y="{y + 1}" width="{_SCALE}" height="13" fill="#eef0f4"/>')
            parts.append(f'<rect x="{_LEFT}" y="{y + 1}" width="{length}" height="13" fill="{colour}"/>')
            parts.append(
                _text(
                    _LEFT + _SCALE + 8,
                    y + 12,
                    f"{figure or 'no items'}  {clip(cell.label, 20) if len(cells) > 1 else ''}",
                )
            )
            y += 16
        y += 8
    return _svg("Score by category", _LEFT + _SCALE + _RIGHT, y + 4, parts)


def _svg(title: str, width: int, height: int, parts: Sequence[str]) -> str:
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" role="img" viewBox="0 0 {width} {height}" width="{width}" '
        f'height="{height}" font-family="sans-serif" font-size="13"><title>{title}</title>'
        f'<rect width="100%" height="100%" fill="#fff"/>{"".join(parts)}</svg>\n'
    )


def _row(cell: Cell, y: int) -> Iterator[str]:
    yield _text(_LEFT - 16, y + 4, clip(cell.label, 24), "end")
    if cell.mean is not None and cell.floor:
        low, high = _x(cell.mean - cell.floor.value), _x(cell.mean + cell.floor.value)
        yield f'<rect x="{low}" y="{y - 13}" width="{high - low:.1f}" height="26" fill="{_BAND}"/>'
    if cell.mean is not None:
        yield f'<path d="M{_x(cell.mean)} {y - 16}v32" stroke="{_INK}" stroke-width="2"/>'
    stacked: Counter[int] = Counter()
    for build in cell.builds:
        if build.composite is not None:
            stacked[place := round(build.composite * 100)] += 1
            shift = (stacked[place] // 2 % 3) * (5 if stacked[place] % 2 else -5)
            title = f"<title>Epoch {build.epoch}: {wording.figure(build.composite)}</title>"
            centre = f'cx="{_x(build.composite)}" cy="{y + shift}"'
            yield f'<circle {centre} r="4" fill="{_DOT}" opacity=".7">{title}</circle>'
    shown = wording.composite(cell.mean, cell.bounds)
    yield _text(_LEFT + _SCALE + 16, y - 3, shown if cell.intent_checked else f"{shown}, {wording.UNCHECKED}")
    yield _text(_LEFT + _SCALE + 16, y + 12, f"floor {wording.floor(cell.floor)}")


def _x(score: float) -> float:
    return round(_LEFT + _SCALE * min(max(score, 0), 1), 1)


def _text(x: float, y: int, text: str, anchor: str = "start") -> str:
    return f'<text x="{x}" y="{y}" text-anchor="{anchor}" fill="{_INK}" xml:space="preserve">{escape(text)}</text>'
