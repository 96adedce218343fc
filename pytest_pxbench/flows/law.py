"""What every flow of a kind must do."""

import inspect
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Generic, ParamSpec, cast

from pytest_pxbench.exploration.screens.screen import Screen
from pytest_pxbench.records.cases import Category, Severity
from pytest_pxbench.records.trace import Episode, Visit

P = ParamSpec("P")
Exercise = Callable[[Screen], Iterable[Episode]]
INTENT, PATHWAY, RESILIENCE = Category.INTENT_FIDELITY, Category.PATHWAY_COMPLETENESS, Category.RESILIENCE


@dataclass(frozen=True)
class Law(Generic[P]):
    name: str
    expected: str
    category: Category
    severity: Severity
    check: Callable[P, str | None]
    cause: str
    """The id of its findings. Laws that see one defect from two sides share it."""

    def on(self, *evidence: P.args, **_: P.kwargs) -> Episode:
        """An episode to hold to this law: visits and texts, by position. The last visit is the one to show."""
        return Episode(law=self.name, evidence=cast(tuple[Visit | str, ...], evidence))


LAWS: dict[str, Law[...]] = {}


def law(
    category: Category, severity: Severity = "major", *, cause: str = ""
) -> Callable[[Callable[P, str | None]], Law[P]]:
    """Declare a law. Its docstring says what is expected, and it returns what happened instead, or None."""

    def declare(check: Callable[P, str | None]) -> Law[P]:
        if not (expected := inspect.getdoc(check)):
            raise ValueError(f"The law {check.__name__} has no docstring. Write what it expects there.")
        name = f"{check.__module__.rpartition('.')[2]}.{check.__name__}"
        LAWS[name] = declared = Law(
            name, " ".join(expected.partition("\n\n")[0].split()), category, severity, check, cause or name
        )
        return declared

    return declare


def seen(visit: Visit) -> Episode:
    """The episode that shows a flow to be there: the visit right after its last step."""
    return Episode(evidence=(visit,))


def breach(episode: Episode) -> str | None:
    return LAWS[episode.law].check(*episode.evidence) if episode.law in LAWS else None


def listed(things: Iterable[object], most: int = 3) -> str:
    names = [str(thing).replace("\n", " ") for thing in things]
    return ", ".join(names[:most]) + (f" and {len(names) - most} more" if len(names) > most else "")
