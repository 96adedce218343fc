"""One customer's documents with a running balance."""

from datetime import date

from ..model import State, find

COLUMNS = ["date", "document", "currency", "amount", "balance"]


def rows(state: State, id: str, through: date) -> list[dict]:
    customer = find(state.customers, id, "customer")
    invoices = {number: invoice for number, invoice in state.invoices.items() if invoice.customer == id}
    items = [(invoice.on, invoice.number, invoice.total) for invoice in invoices.values()]
    items += [(note.on, note.number, -note.total) for note in state.notes.values() if note.invoice in invoices]
    items += [
        (payment.on, payment.ref, -payment.amount) for payment in state.payments.values() if payment.customer == id
    ]

    result, balance = [], 0
    for on, document, amount in sorted(items, key=lambda item: item[0]):
        if on <= through:
            balance += amount
            result.append(
                {
                    "date": on.isoformat(),
                    "document": document,
                    "currency": customer.currency,
                    "amount": amount,
                    "balance": balance,
                }
            )
    return result
