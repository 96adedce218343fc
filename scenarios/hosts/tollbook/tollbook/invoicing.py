"""Turns lines into a numbered invoice."""

from collections.abc import Sequence
from datetime import date, timedelta

from . import money, tax
from .dates import Period
from .model import Invoice, Line, Plan, State, Subscription
from .transaction import Transaction


def next_number(prefix: str, table: dict) -> str:
    return f"{prefix}-{len(table) + 1:04d}"


def service_line(plan: Plan, seats: int, start: date, period: Period) -> Line:
    """The charge for a plan from start to the end of period."""
    span = Period(start, period.end)
    net = money.share(plan.price * seats, span.days, period.days)
    return Line("service", plan.code, span.start, span.end, seats, net, basis=period.days)


def due_date(state: State, invoice: Invoice) -> date:
    return invoice.on + timedelta(days=state.customers[invoice.customer].terms)


def issue(
    txn: Transaction,
    sub: Subscription,
    kind: str,
    on: date,
    lines: list[Line],
    coupon: str | None = None,
    usage: Sequence[str] = (),
) -> str:
    customer = txn.state.customers[sub.customer]
    rate = tax.rate_on(txn.state, customer.region, on)
    tax.spread(lines, rate)
    number = next_number("INV", txn.state.invoices)
    txn.emit(
        "invoice.issued",
        number=number,
        kind=kind,
        customer=customer.id,
        subscription=sub.id,
        on=on,
        rate=rate,
        lines=lines,
        credit_applied=min(customer.credit, sum(line.net + line.tax for line in lines)),
        coupon=coupon,
        usage=list(usage),
    )
    return number
