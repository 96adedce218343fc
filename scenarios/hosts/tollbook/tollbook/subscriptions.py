"""Starting, changing and ending subscriptions."""

from datetime import date

from . import credits, invoicing, schedule
from .catalog import require_new
from .dates import Period
from .errors import RuleError
from .model import Plan, State, Subscription, find
from .money import whole_number
from .transaction import Transaction


def _plan_for(state: State, customer: str, code: str) -> Plan:
    plan = find(state.plans, code, "plan")
    if plan.currency != find(state.customers, customer, "customer").currency:
        raise RuleError(f"plan {code} is not in the currency of {customer}")
    return plan


def _running(state: State, id: str) -> Subscription:
    sub = find(state.subscriptions, id, "subscription")
    if sub.ends_on:
        raise RuleError(f"{id} has been cancelled")
    return sub


def _current_period(state: State, sub: Subscription, on: date) -> Period:
    """The period that holds on, which must be the one invoiced last."""
    if not sub.term.start <= on < sub.paid_through:
        raise RuleError(f"{on} is not in the invoiced time of {sub.id} since its last change")
    period = schedule.period_at(state, sub, on)
    if period.end < sub.paid_through:
        raise RuleError(f"{sub.id} has been renewed since {on}")
    return period


def start(txn: Transaction, id: str, customer: str, plan: str, on: date, seats: int, billing_day: int | None):
    require_new(txn.state.subscriptions, id, "subscription")
    _plan_for(txn.state, customer, plan)
    if billing_day is not None and whole_number(billing_day, "billing day", 1) > 31:
        raise RuleError("the billing day is a day of the month")
    txn.emit(
        "subscription.started",
        id=id,
        customer=customer,
        plan=plan,
        seats=whole_number(seats, "seats", 1),
        on=on,
        billing_day=billing_day or on.day,
    )


def change(txn: Transaction, id: str, on: date, code: str | None, seats: int | None) -> str:
    """Change plan or seats in the middle of a period. Returns the new invoice's number."""
    state = txn.state
    sub = _running(state, id)
    plan = _plan_for(state, sub.customer, code or sub.term.plan)
    seats = sub.term.seats if seats is None else whole_number(seats, "seats", 1)
    if (plan.code, seats) == (sub.term.plan, sub.term.seats):
        raise RuleError("nothing to change")
    if plan.months != state.plans[sub.term.plan].months:
        raise RuleError("a plan of another length can only be scheduled for the next renewal")
    period = _current_period(state, sub, on)
    credits.unused_time(txn, sub, on)
    txn.emit("subscription.changed", id=id, on=on, plan=plan.code, seats=seats)
    return invoicing.issue(txn, sub, "change", on, [invoicing.service_line(plan, seats, on, period)])


def schedule_plan(txn: Transaction, id: str, code: str):
    sub = _running(txn.state, id)
    _plan_for(txn.state, sub.customer, code)
    txn.emit("subscription.scheduled", id=id, plan=code)


def grant_coupon(txn: Transaction, id: str, code: str):
    _running(txn.state, id)
    find(txn.state.coupons, code, "coupon")
    txn.emit("coupon.granted", id=id, code=code)


def cancel(txn: Transaction, id: str, on: date, now: bool) -> date:
    """Returns the first day without service."""
    sub = _running(txn.state, id)
    period = _current_period(txn.state, sub, on)
    if now:
        credits.unused_time(txn, sub, on)
    txn.emit("subscription.cancelled", id=id, ends_on=on if now else period.end)
    return sub.ends_on
