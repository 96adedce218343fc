"""A scenario's charts, as SVG. templates/charts.svg draws them."""

from collections import Counter
from collections.abc import Iterator, Sequence

from pytest_pxbench.records.summary import BuildResult, Cell
from pytest_pxbench.reports.templating import macros


def chart(cells: Sequence[Cell]) -> str:
    """A chart of each epoch, the mean, and the floor around it."""
    return str(macros("charts.svg", stacked=_stacked).epochs(cells))


def categories_chart(cells: Sequence[Cell]) -> str:
    """A bar for each category, of the first few agents."""
    return str(macros("charts.svg").by_category(cells))


def _stacked(builds: Sequence[BuildResult]) -> Iterator[tuple[BuildResult, int]]:
    """Each build that has a composite, with a vertical shift that keeps equal ones apart."""
    seen: Counter[int] = Counter()
    for build in builds:
        if build.composite is not None:
            seen[place := round(build.composite * 100)] += 1
            yield build, (seen[place] // 2 % 3) * (5 if seen[place] % 2 else -5)
