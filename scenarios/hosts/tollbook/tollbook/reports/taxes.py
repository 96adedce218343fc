"""The figures for a month's tax returns."""

from collections import defaultdict

from ..dates import month_period
from ..model import Invoice, State

COLUMNS = ["region", "currency", "rate", "net", "tax"]


def rows(state: State, month: str) -> list[dict]:
    period = month_period(month)
    totals = defaultdict(lambda: {"net": 0, "tax": 0})

    def add(invoice: Invoice, net: int, tax: int):
        customer = state.customers[invoice.customer]
        total = totals[customer.region, customer.currency, invoice.rate]
        total["net"] += net
        total["tax"] += tax

    for invoice in state.invoices.values():
        if invoice.on in period:
            add(invoice, invoice.net, invoice.tax)
    for note in state.notes.values():
        if note.on in period:
            add(state.invoices[note.invoice], -note.net, -note.tax)
    return [
        {"region": region, "currency": currency, "rate": rate, **total}
        for (region, currency, rate), total in sorted(totals.items())
    ]
