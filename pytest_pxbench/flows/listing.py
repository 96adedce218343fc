"""What a screen lists and finds. No flow of a feature: it lets the gate compare the host's rows with the build's."""

from collections.abc import Iterator

from pytest_pxbench.exploration.screens.creating import creator
from pytest_pxbench.exploration.screens.list_controls import all_uses, first_word, is_a_bound, words_to_find
from pytest_pxbench.exploration.screens.paging import whole_list
from pytest_pxbench.exploration.screens.screen import Screen
from pytest_pxbench.flows.kind import FlowKind
from pytest_pxbench.flows.law import seen
from pytest_pxbench.records.trace import Episode

_MOST_COLUMNS = 4


def _list(screen: Screen) -> Iterator[Episode]:
    if screen.first.table.rows:
        yield seen(whole_list(screen))
    else:
        creator(screen)  # A list that starts empty is given rows once its form is known.


def _search_each_column(screen: Screen) -> Iterator[Episode]:
    """Each episode has the word as well."""
    for use in [use for use in all_uses(screen) if use.is_typed and not is_a_bound(use.control)][:1]:
        for column, row in words_to_find(use.baseline.table.rows)[:_MOST_COLUMNS]:
            word = first_word(row.cell(column))
            yield Episode(evidence=(screen.fresh(*use.typing(word)), word))


LISTING = FlowKind("list", "A screen lists its rows.", [_list, _search_each_column], writes=False)
