"""The bill run."""

from datetime import date

from . import invoicing, money, schedule, usage
from .model import Subscription
from .transaction import Transaction


def run(txn: Transaction, on: date) -> list[str]:
    """Issue everything that is due on a day and return the invoice numbers."""
    numbers = []
    for id in sorted(txn.state.subscriptions):
        sub = txn.state.subscriptions[id]
        while sub.renews and sub.paid_through <= on:
            numbers.append(_renew(txn, sub, on))
        if sub.ends_on and sub.ends_on <= on:
            lines, keys = usage.unbilled(txn.state, sub, sub.ends_on)
            if lines:
                numbers.append(invoicing.issue(txn, sub, "usage", on, lines, usage=keys))
    return numbers


def _renew(txn: Transaction, sub: Subscription, on: date) -> str:
    state, start = txn.state, sub.paid_through
    if sub.next_plan:
        txn.emit("subscription.switched", id=sub.id, on=start, plan=sub.next_plan)
    period = schedule.period_at(state, sub, start)
    line = invoicing.service_line(state.plans[sub.term.plan], sub.term.seats, start, period)

    coupon = sub.coupon if sub.coupon_left and start == period.start else None
    if coupon:
        line.discount = money.share(line.net, state.coupons[coupon].percent, 100)
        line.net -= line.discount

    metered, keys = usage.unbilled(state, sub, start)
    return invoicing.issue(txn, sub, "renewal", on, [line, *metered], coupon, keys)
