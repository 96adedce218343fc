"""A collection read whole, as rows of cells, whether the page draws a table, a list or cards."""

import re
from collections.abc import Sequence
from functools import cached_property

from pytest_pxbench.records.base import Record, Verbatim

Cells = tuple[str, ...]
_MOST_STATES = 6


class Row(Record):
    id: int
    cells: Cells
    label: str
    """A line of it that no other row on the page has."""
    ticked: bool | None = None
    """None if it has no checkbox or switch."""
    draggable: bool = False
    focusable: bool = False

    @cached_property
    def key(self) -> Cells:
        """Equal for the same row wherever it stands, so a leading number is left out: it may be its rank."""
        cells = list(self.cells)
        while cells and not cells[-1]:
            cells.pop()
        first = next((n for n, cell in enumerate(cells) if cell), 0)
        is_ranked = len(cells) > first + 1 and re.fullmatch(r"#?\d{1,3}\.?", cells[first])
        return tuple("" if is_ranked and n == first else cell for n, cell in enumerate(cells))

    def cell(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""

    @property
    def lines(self) -> list[str]:
        return [line for cell in self.cells for line in cell.splitlines()]

    def __str__(self) -> str:
        return f"“{self.label}”"


class Table(Record):
    key: Verbatim[str] = ""
    """Equal for the same collection in every state. Empty where the page does not show it."""
    columns: Verbatim[tuple[str, ...]] = ()
    headers: tuple[str, ...] = ()
    rows: tuple[Row, ...] = ()
    groups: int = 1
    """How many runs of rows it is drawn in."""
    marked_order: tuple[int, str] | None = None
    """The column that `aria-sort` marks, and its direction."""
    controls_before_end: int = 0
    new: bool = False

    @property
    def keys(self) -> list[Cells]:
        return [row.key for row in self.rows]

    @property
    def width(self) -> int:
        return max((len(row.cells) for row in self.rows), default=0)

    def column(self, number: int) -> list[str]:
        return [row.cell(number) for row in self.rows]

    def lacking_in(self, other: "Table") -> list[Row]:
        if self.columns != other.columns:  # A reading that met further kinds of cell has put each in another place.
            texts = {tuple(sorted(filter(None, key))) for key in other.keys}
            return [row for row in self.rows if tuple(sorted(filter(None, row.key))) not in texts]
        theirs = set(other.keys)
        return [row for row in self.rows if row.key not in theirs]

    def holding(self, text: str) -> list[Row]:
        return [row for row in self.rows if any(text.casefold() in cell.casefold() for cell in row.cells)]

    def state_columns(self) -> list[int]:
        """Those with a few values that many rows share."""
        few = min(_MOST_STATES, len(self.rows) / 3)
        return [n for n in range(self.width) if len(set(self.column(n))) <= few]

    def most_unlike(self, others: Sequence[Row]) -> Row | None:
        """The row with the most states, such as "Closed", that none of those has."""
        states = self.state_columns()

        def novelty(row: Row) -> int:
            return sum(all(row.cell(n) != other.cell(n) for other in others) for n in states)

        return max(filter(novelty, self.rows), key=novelty, default=None)
