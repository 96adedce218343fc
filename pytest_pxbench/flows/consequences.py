"""Breaches that follow from another on the same screen, and are not reported beside it."""

from collections.abc import Sequence

from pytest_pxbench.flows import every_read, export, sort
from pytest_pxbench.flows import filter as filtering
from pytest_pxbench.flows.law import breach
from pytest_pxbench.records.trace import Episode

_CONSEQUENCES = {
    # Each of these reads all the pages of a result.
    every_read.it_holds_on_every_page.name: (
        every_read.they_combine,
        every_read.the_count_is_right,
        export.it_holds_the_rows,
        export.it_follows_the_filter,
        filtering.it_shows_the_rows_with_that_value,
        sort.the_column_is_in_order,
        sort.no_row_is_lost,
    ),
}


def without_consequences(episodes: Sequence[Episode]) -> list[Episode]:
    causes = (episode for episode in episodes if episode.law in _CONSEQUENCES and breach(episode))
    explained = {(law.name, cause.screen) for cause in causes for law in _CONSEQUENCES[cause.law]}
    return [episode for episode in episodes if (episode.law, episode.screen) not in explained]
