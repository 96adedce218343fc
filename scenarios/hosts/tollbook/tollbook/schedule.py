"""Which billing period a day of a subscription belongs to."""

from datetime import date

from .dates import Period, add_months
from .model import State, Subscription


def cycle_at(state: State, sub: Subscription, day: date) -> tuple[date, int]:
    """The first billing date and the length in months of the run of periods that holds day."""
    anchor, months = sub.anchor, state.plans[sub.history[0].plan].months
    for term in sub.history[1:]:
        length = state.plans[term.plan].months
        if term.start <= day and length != months:
            anchor, months = term.start, length
    return anchor, months


def period_at(state: State, sub: Subscription, day: date) -> Period:
    """The whole period that holds day. The first one may begin before the subscription does."""
    anchor, months = cycle_at(state, sub, day)
    if day < anchor:
        return Period(add_months(anchor, -months), anchor)
    period = Period(anchor, add_months(anchor, months))
    while day not in period:
        period = Period(period.end, add_months(period.end, months))
    return period
