"""Plans, coupons, tax rates and customers."""

from datetime import date

from . import money
from .errors import RuleError
from .model import find
from .money import whole_number
from .transaction import Transaction


def require_new(table: dict, key: str, what: str) -> None:
    if not isinstance(key, str) or not key:
        raise RuleError(f"a {what} needs an id")
    if key in table:
        raise RuleError(f"{what} {key!r} exists already")


def add_plan(txn: Transaction, code: str, currency: str, price: int, months: int, included: int, unit_price: int):
    require_new(txn.state.plans, code, "plan")
    money.exponent(currency)
    if months not in (1, 3, 12):
        raise RuleError("a plan runs for 1, 3 or 12 months")
    txn.emit(
        "plan.added",
        code=code,
        currency=currency,
        price=whole_number(price, "price"),
        months=months,
        included=whole_number(included, "included units"),
        unit_price=whole_number(unit_price, "unit price"),
    )


def add_coupon(txn: Transaction, code: str, percent: int, cycles: int):
    require_new(txn.state.coupons, code, "coupon")
    if whole_number(percent, "percent", 1) > 100:
        raise RuleError("a coupon takes off at most 100 percent")
    txn.emit("coupon.added", code=code, percent=percent, cycles=whole_number(cycles, "cycles", 1))


def set_rate(txn: Transaction, region: str, since: date, rate: int):
    txn.emit("rate.set", region=region, since=since, rate=whole_number(rate, "rate"))


def add_customer(txn: Transaction, id: str, name: str, currency: str, region: str, terms: int):
    require_new(txn.state.customers, id, "customer")
    money.exponent(currency)
    txn.emit("customer.added", id=id, name=name, currency=currency, region=region, terms=whole_number(terms, "terms"))


def update_customer(txn: Transaction, id: str, name: str | None, region: str | None, terms: int | None):
    customer = find(txn.state.customers, id, "customer")
    if terms is not None:
        whole_number(terms, "terms")
    wanted = {"name": name, "region": region, "terms": terms}
    changes = {key: value for key, value in wanted.items() if value is not None and value != getattr(customer, key)}
    if changes:
        txn.emit("customer.updated", id=id, changes=changes)
