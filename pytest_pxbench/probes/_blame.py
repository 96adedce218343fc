"""A defect pinned on an element of the page as it now stands."""

from pytest_pxbench.browser.tab import Tab
from pytest_pxbench.records.base import Record


class Blame(Record):
    id: int
    rule: str
    problem: str
    component: str
    element: str
    slot: str = ""
    """On one page, equal for the same element in every row of a list."""

    @property
    def key(self) -> tuple[str, str]:
        """A defect counts once per component, and not at all if the host's component has it."""
        return self.rule, self.component


def blames(tab: Tab, function: str, *arguments: object) -> list[Blame]:
    return [Blame.model_validate(found) for found in tab.call(function, *arguments)]


def blame(tab: Tab, element: int, rule: str, problem: str) -> Blame:
    return Blame.model_validate(tab.call("blame", element, rule, problem))
