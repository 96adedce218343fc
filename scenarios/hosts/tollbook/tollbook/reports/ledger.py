"""Double-entry postings for the general ledger. Debits are positive."""

from collections import defaultdict
from collections.abc import Iterator
from datetime import date

from ..dates import month_period
from ..model import Customer, State

COLUMNS = ["date", "document", "account", "currency", "amount"]


def _documents(state: State) -> Iterator[tuple[date, str, Customer, dict[str, int]]]:
    for invoice in state.invoices.values():
        customer = state.customers[invoice.customer]
        postings = {
            f"receivable:{customer.id}": invoice.total - invoice.credit_applied,
            f"credit:{customer.id}": invoice.credit_applied,
            "sales": -invoice.net,
            f"tax:{customer.region}": -invoice.tax,
        }
        yield invoice.on, invoice.number, customer, postings
    for note in state.notes.values():
        customer = state.customers[state.invoices[note.invoice].customer]
        postings = {
            "sales": note.net,
            f"tax:{customer.region}": note.tax,
            f"receivable:{customer.id}": -note.applied,
            f"credit:{customer.id}": note.applied - note.total,
        }
        yield note.on, note.number, customer, postings
    for payment in state.payments.values():
        customer = state.customers[payment.customer]
        postings = {
            "cash": payment.amount,
            f"receivable:{customer.id}": payment.surplus - payment.amount,
            f"credit:{customer.id}": -payment.surplus,
        }
        yield payment.on, payment.ref, customer, postings


def rows(state: State, month: str) -> list[dict]:
    period = month_period(month)
    return [
        {
            "date": on.isoformat(),
            "document": number,
            "account": account,
            "currency": customer.currency,
            "amount": amount,
        }
        for on, number, customer, postings in sorted(_documents(state), key=lambda document: document[0])
        if on in period
        for account, amount in postings.items()
        if amount
    ]


def balances(state: State) -> dict[tuple[str, str], int]:
    """The sum of all postings by account and currency."""
    totals = defaultdict(int)
    for _, _, customer, postings in _documents(state):
        for account, amount in postings.items():
            totals[account, customer.currency] += amount
    return dict(totals)
