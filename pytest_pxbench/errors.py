"""Exit statuses, and the exceptions that take the place of a score."""

from collections.abc import Iterable
from difflib import get_close_matches

INCOMPLETE, REFUSED = 3, 4
"""Exit statuses."""


class Refusal(Exception):
    """Bad input, found before anything is spent. The message names the cause and the fix."""


class NotMeasured(Exception):
    """The harness or a scorer failed. This becomes an `error`, never a score."""


class Unreached(NotMeasured):
    """The build changed the app, and scripts could not get to the change."""


class OverBudget(NotMeasured):
    """The run has spent what it may."""


class NotAttempted(Exception):
    """The build lacks what the item is about."""


class NotApplicable(Exception):
    """The scenario gives the item nothing to measure."""


def suggest(typed: str, known: Iterable[str]) -> str:
    """A sentence that offers the nearest known name, or all of them."""
    names = sorted(known)
    if near := get_close_matches(typed.lower(), names, n=1):
        return f"Did you mean {near[0]!r}?"
    return f"Choose from: {', '.join(names)}." if names else "There are none to choose from."
