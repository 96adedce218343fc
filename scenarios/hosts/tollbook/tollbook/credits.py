"""Credit notes: by request, and for time that was invoiced but will not be used."""

from datetime import date

from . import invoicing, money, tax
from .errors import RuleError
from .model import Invoice, State, Subscription, find
from .transaction import Transaction


def credit_line(txn: Transaction, number: str, on: date, net: int, index: int, reason: str) -> str:
    invoice = _creditable(txn.state, number, on)
    if not 0 <= index < len(invoice.lines):
        raise RuleError(f"{number} has no line {index}")
    line = invoice.lines[index]
    if money.whole_number(net, "amount", 1) > line.net - line.credited_net:
        raise RuleError(f"that is more than is left of line {index} of {number}")
    return _issue(txn, invoice, on, {index: net}, reason)


def credit_rest(txn: Transaction, number: str, on: date, reason: str) -> str:
    """Credit whatever is left of every line."""
    invoice = _creditable(txn.state, number, on)
    left = {index: line.net - line.credited_net for index, line in enumerate(invoice.lines)}
    amounts = {index: net for index, net in left.items() if net}
    if not amounts:
        raise RuleError(f"nothing is left of {number}")
    return _issue(txn, invoice, on, amounts, reason)


def unused_time(txn: Transaction, sub: Subscription, on: date) -> str | None:
    """Credit the days from on to the end of the invoiced time, if they are worth anything."""
    invoice = _charging(txn.state, sub, on)
    line = invoice.lines[0]
    net = money.share(line.net, (line.end - on).days, line.span.days)
    return _issue(txn, invoice, on, {0: net}, "unused time") if net else None


def _charging(state: State, sub: Subscription, day: date) -> Invoice:
    """The invoice that pays for the service on a day. A change supersedes what was invoiced before it."""
    invoices = (state.invoices[number] for number in sub.invoices)
    covering = [invoice for invoice in invoices if invoice.kind != "usage" and day in invoice.lines[0].span]
    return max(covering, key=lambda invoice: invoice.lines[0].start)


def _creditable(state: State, number: str, on: date) -> Invoice:
    invoice = find(state.invoices, number, "invoice")
    if on < invoice.on:
        raise RuleError(f"{number} was issued after {on}")
    return invoice


def _issue(txn: Transaction, invoice: Invoice, on: date, amounts: dict[int, int], reason: str) -> str:
    parts = [{"line": index, "net": net, "tax": tax.tax_on(net, invoice.rate)} for index, net in amounts.items()]
    total = sum(part["net"] + part["tax"] for part in parts)
    number = invoicing.next_number("CN", txn.state.notes)
    txn.emit(
        "credit.issued",
        number=number,
        invoice=invoice.number,
        on=max(on, invoice.on),
        reason=reason,
        parts=parts,
        applied=min(total, invoice.open_amount()),
    )
    return number
