"""Closing months to further documents."""

from datetime import date

from .dates import last_day
from .errors import ClosedError
from .model import State
from .transaction import Transaction


def require_open(state: State, day: date) -> None:
    if state.closed_through and day <= state.closed_through:
        raise ClosedError(f"the book is closed through {state.closed_through}")


def close(txn: Transaction, month: str) -> None:
    """Close a month and all before it."""
    through = last_day(month)
    require_open(txn.state, through)
    txn.emit("month.closed", through=through)
