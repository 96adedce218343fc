"""Applies events to the state.

Events are facts. The rules were checked when an event was written, so nothing here refuses one or works an amount
out again.
"""

from . import codec
from .dates import next_on_day, to_date
from .errors import DamagedError
from .model import (
    Coupon,
    CreditNote,
    Customer,
    Invoice,
    Payment,
    Plan,
    Settlement,
    State,
    Subscription,
    TaxRate,
    Term,
    Usage,
)

_HANDLERS = {}


def apply(state: State, event: dict) -> None:
    handler = _HANDLERS.get(event["type"])
    if handler is None:
        raise DamagedError(f"unknown event {event['type']!r}")
    handler(state, event)


def _handles(name: str):
    def register(function):
        _HANDLERS[name] = function
        return function

    return register


@_handles("plan.added")
def _plan_added(state, event):
    state.plans[event["code"]] = codec.load(Plan, event)


@_handles("coupon.added")
def _coupon_added(state, event):
    state.coupons[event["code"]] = codec.load(Coupon, event)


@_handles("rate.set")
def _rate_set(state, event):
    state.rates.append(codec.load(TaxRate, event))


@_handles("customer.added")
def _customer_added(state, event):
    state.customers[event["id"]] = codec.load(Customer, event)


@_handles("customer.updated")
def _customer_updated(state, event):
    for name, value in event["changes"].items():
        setattr(state.customers[event["id"]], name, value)


@_handles("subscription.started")
def _started(state, event):
    start = to_date(event["on"])
    state.subscriptions[event["id"]] = Subscription(
        id=event["id"],
        customer=event["customer"],
        anchor=next_on_day(start, event["billing_day"]),
        paid_through=start,
        history=[Term(start, event["plan"], event["seats"])],
    )


@_handles("subscription.changed")
def _changed(state, event):
    state.subscriptions[event["id"]].history.append(Term(to_date(event["on"]), event["plan"], event["seats"]))


@_handles("subscription.scheduled")
def _scheduled(state, event):
    state.subscriptions[event["id"]].next_plan = event["plan"]


@_handles("subscription.switched")
def _switched(state, event):
    sub = state.subscriptions[event["id"]]
    sub.history.append(Term(to_date(event["on"]), event["plan"], sub.term.seats))
    sub.next_plan = None


@_handles("subscription.cancelled")
def _cancelled(state, event):
    state.subscriptions[event["id"]].ends_on = to_date(event["ends_on"])


@_handles("coupon.granted")
def _coupon_granted(state, event):
    sub = state.subscriptions[event["id"]]
    sub.coupon = event["code"]
    sub.coupon_left = state.coupons[event["code"]].cycles


@_handles("usage.recorded")
def _usage_recorded(state, event):
    state.subscriptions[event["id"]].usage[event["key"]] = Usage(event["key"], to_date(event["on"]), event["units"])


@_handles("invoice.issued")
def _invoice_issued(state, event):
    invoice = codec.load(Invoice, event)
    state.invoices[invoice.number] = invoice
    state.customers[invoice.customer].credit -= invoice.credit_applied
    sub = state.subscriptions[invoice.subscription]
    sub.invoices.append(invoice.number)
    if invoice.kind == "renewal":
        sub.paid_through = invoice.lines[0].end
    if event["coupon"]:
        sub.coupon_left -= 1
    for key in event["usage"]:
        sub.usage[key].billed = True


@_handles("credit.issued")
def _credit_issued(state, event):
    invoice = state.invoices[event["invoice"]]
    parts = event["parts"]
    note = CreditNote(
        number=event["number"],
        invoice=invoice.number,
        on=to_date(event["on"]),
        reason=event["reason"],
        net=sum(part["net"] for part in parts),
        tax=sum(part["tax"] for part in parts),
        applied=event["applied"],
    )
    state.notes[note.number] = note
    for index, line in enumerate(invoice.lines):
        line.credited_net += sum(part["net"] for part in parts if part["line"] == index)
        line.credited_tax += sum(part["tax"] for part in parts if part["line"] == index)
    if note.applied:
        invoice.settlements.append(Settlement(note.on, note.applied, note.number))
    state.customers[invoice.customer].credit += note.total - note.applied


@_handles("payment.received")
def _payment_received(state, event):
    on = to_date(event["on"])
    surplus = event["amount"] - sum(event["allocations"].values())
    state.payments[event["ref"]] = Payment(event["ref"], event["customer"], on, event["amount"], surplus)
    for number, amount in event["allocations"].items():
        state.invoices[number].settlements.append(Settlement(on, amount, event["ref"]))
    state.customers[event["customer"]].credit += surplus


@_handles("month.closed")
def _month_closed(state, event):
    state.closed_through = to_date(event["through"])
