"""Cross-checks of a book's state. A sound book gives no findings."""

from collections.abc import Iterator
from datetime import date

from .model import State
from .reports import aging, ledger


def problems(state: State) -> list[str]:
    return [*_periods(state), *_invoices(state), *_accounts(state)]


def _periods(state: State) -> Iterator[str]:
    for sub in state.subscriptions.values():
        expected = sub.start
        for number in sub.invoices:
            invoice = state.invoices[number]
            if invoice.kind == "renewal":
                if invoice.lines[0].start != expected:
                    yield f"{number} should start on {expected}"
                expected = invoice.lines[0].end
        if expected != sub.paid_through:
            yield f"{sub.id} is invoiced up to {expected}, not {sub.paid_through}"


def _invoices(state: State) -> Iterator[str]:
    for invoice in state.invoices.values():
        if invoice.open_amount() < 0:
            yield f"{invoice.number} is settled for more than its total"
        if any(line.credited_net > line.net or line.credited_tax > line.tax for line in invoice.lines):
            yield f"{invoice.number} is credited for more than it charged"


def _accounts(state: State) -> Iterator[str]:
    balances = ledger.balances(state)
    for customer in state.customers.values():
        owed = sum(invoice.open_amount() for invoice in state.invoices.values() if invoice.customer == customer.id)
        if balances.get((f"receivable:{customer.id}", customer.currency), 0) != owed:
            yield f"the ledger disagrees with the open invoices of {customer.id}"
        if -balances.get((f"credit:{customer.id}", customer.currency), 0) != customer.credit:
            yield f"the ledger disagrees with the credit of {customer.id}"
        if aging.credit_on(state, customer.id, date.max) != customer.credit:
            yield f"the aging report disagrees with the credit of {customer.id}"
