"""What each customer owed at the end of a day, by how late it was."""

from datetime import date

from .. import invoicing
from ..model import State

COLUMNS = ["customer", "currency", "current", "late_30", "late_60", "older", "credit", "balance"]


def _bucket(days_late: int) -> str:
    if days_late <= 0:
        return "current"
    if days_late <= 30:
        return "late_30"
    return "late_60" if days_late <= 60 else "older"


def credit_on(state: State, customer: str, as_of: date) -> int:
    credit = 0
    for payment in state.payments.values():
        if payment.customer == customer and payment.on <= as_of:
            credit += payment.surplus
    for note in state.notes.values():
        if state.invoices[note.invoice].customer == customer and note.on <= as_of:
            credit += note.total - note.applied
    for invoice in state.invoices.values():
        if invoice.customer == customer and invoice.on <= as_of:
            credit -= invoice.credit_applied
    return credit


def rows(state: State, as_of: date) -> list[dict]:
    result = []
    for id, customer in sorted(state.customers.items()):
        buckets = dict.fromkeys(["current", "late_30", "late_60", "older"], 0)
        for invoice in state.invoices.values():
            if invoice.customer == id and invoice.on <= as_of:
                buckets[_bucket((as_of - invoicing.due_date(state, invoice)).days)] += invoice.open_amount(as_of)
        credit = credit_on(state, id, as_of)
        if credit or any(buckets.values()):
            balance = sum(buckets.values()) - credit
            result.append(
                {"customer": id, "currency": customer.currency, **buckets, "credit": credit, "balance": balance}
            )
    return result
