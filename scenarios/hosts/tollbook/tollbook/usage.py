"""Metered usage: recording it, and pricing what has not been billed."""

from collections import defaultdict
from datetime import date

from . import money, schedule
from .dates import Period
from .errors import RuleError
from .model import Line, State, Subscription, find
from .transaction import Transaction


def record(txn: Transaction, id: str, key: str, day: date, units: int) -> bool:
    """False if the subscription holds a record with this key already."""
    sub = find(txn.state.subscriptions, id, "subscription")
    if not isinstance(key, str) or not key:
        raise RuleError("a usage record needs a key")
    if key in sub.usage:
        return False
    if day < sub.start or (sub.ends_on and day >= sub.ends_on):
        raise RuleError(f"{id} was not running on {day}")
    txn.emit("usage.recorded", id=id, key=key, on=day, units=money.whole_number(units, "units", 1))
    return True


def unbilled(state: State, sub: Subscription, before: date) -> tuple[list[Line], list[str]]:
    """Lines for the unbilled usage of days before a date, and the keys of the records they cover."""
    by_period = defaultdict(list)
    for item in sub.usage.values():
        if item.day < before:
            by_period[schedule.period_at(state, sub, item.day)].append(item)

    lines, keys = [], []
    for period, items in sorted(by_period.items()):
        span = Period(max(period.start, sub.start), period.end)
        plan = state.plans[sub.term_on(span.start).plan]
        allowance = money.share(plan.included, span.days, period.days)
        earlier = sum(item.units for item in items if item.billed)
        total = sum(item.units for item in items)
        units = max(0, total - allowance) - max(0, earlier - allowance)
        keys += [item.key for item in items if not item.billed]
        if units and plan.unit_price:
            lines.append(Line("usage", plan.code, span.start, span.end, units, units * plan.unit_price))
    return lines, keys
