"""Money received from customers."""

from datetime import date

from .errors import RuleError
from .model import find
from .money import whole_number
from .transaction import Transaction


def receive(txn: Transaction, ref: str, customer: str, on: date, amount: int) -> bool:
    """Set a payment against the oldest open invoices. False if the book has it already."""
    state = txn.state
    find(state.customers, customer, "customer")
    if not ref:
        raise RuleError("a payment needs a reference")
    known = state.payments.get(ref)
    if known:
        if (known.customer, known.on, known.amount) != (customer, on, amount):
            raise RuleError(f"payment {ref} was recorded with other details")
        return False

    left = whole_number(amount, "amount", 1)
    allocations = {}
    invoices = [invoice for invoice in state.invoices.values() if invoice.customer == customer and invoice.on <= on]
    for invoice in sorted(invoices, key=lambda invoice: invoice.on):
        part = min(left, invoice.open_amount())
        if part > 0:
            allocations[invoice.number] = part
            left -= part
    txn.emit("payment.received", ref=ref, customer=customer, on=on, amount=amount, allocations=allocations)
    return True
