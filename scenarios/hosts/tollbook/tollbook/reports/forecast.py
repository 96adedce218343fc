"""The renewals to come if nothing changes."""

from collections.abc import Iterator
from datetime import date

from .. import money, schedule
from ..dates import Period, add_months
from ..model import State, Subscription

COLUMNS = ["subscription", "start", "end", "currency", "net"]


def _renewals(state: State, sub: Subscription, through: date) -> Iterator[dict]:
    plan = state.plans[sub.next_plan or sub.term.plan]
    start, cycles = sub.paid_through, sub.coupon_left
    if plan.months == state.plans[sub.term.plan].months:
        period = schedule.period_at(state, sub, start)
    else:
        period = Period(start, add_months(start, plan.months))

    while start <= through and (sub.ends_on is None or start < sub.ends_on):
        net = money.share(plan.price * sub.term.seats, (period.end - start).days, period.days)
        if cycles and start == period.start:
            net -= money.share(net, state.coupons[sub.coupon].percent, 100)
            cycles -= 1
        yield {
            "subscription": sub.id,
            "start": start.isoformat(),
            "end": period.end.isoformat(),
            "currency": plan.currency,
            "net": net,
        }
        start = period.end
        period = Period(start, add_months(start, plan.months))


def rows(state: State, through: date) -> list[dict]:
    return [row for _, sub in sorted(state.subscriptions.items()) for row in _renewals(state, sub, through)]
