"""Revenue by the month in which it was earned."""

from collections import defaultdict
from collections.abc import Iterator
from datetime import date

from .. import money
from ..dates import month_period, split_by_month
from ..model import Invoice, State

COLUMNS = ["currency", "earned", "credited", "revenue"]


def _earnings(state: State, invoice: Invoice) -> Iterator[tuple[date, int]]:
    """The invoice's net amount in pieces, each with a day of the month that earns it."""
    closed = state.closed_through
    for line in invoice.lines:
        if line.kind == "usage":
            yield invoice.on, line.net
            continue
        pieces = list(split_by_month(line.span))
        for piece, amount in zip(pieces, money.allocate(line.net, [piece.days for piece in pieces]), strict=True):
            too_late = closed is not None and piece.start <= closed < invoice.on
            yield invoice.on if too_late else piece.start, amount


def rows(state: State, month: str) -> list[dict]:
    period = month_period(month)
    earned, credited = defaultdict(int), defaultdict(int)
    for invoice in state.invoices.values():
        currency = state.customers[invoice.customer].currency
        earned[currency] += sum(amount for day, amount in _earnings(state, invoice) if day in period)
    for note in state.notes.values():
        if note.on in period:
            credited[state.customers[state.invoices[note.invoice].customer].currency] += note.net
    return [
        {"currency": currency, "earned": amount, "credited": credited[currency], "revenue": amount - credited[currency]}
        for currency, amount in sorted(earned.items())
        if amount or credited[currency]
    ]
