"""The records that make up a book's state. Only the reducer changes them."""

from dataclasses import dataclass, field
from datetime import date

from .dates import Period
from .errors import NotFoundError


@dataclass
class Plan:
    code: str
    currency: str
    price: int
    months: int
    included: int
    unit_price: int


@dataclass
class Coupon:
    code: str
    percent: int
    cycles: int


@dataclass
class TaxRate:
    region: str
    since: date
    rate: int  # hundredths of a percent


@dataclass
class Customer:
    id: str
    name: str
    currency: str
    region: str
    terms: int
    credit: int = 0


@dataclass
class Term:
    """The plan and seats of a subscription from one day onwards."""

    start: date
    plan: str
    seats: int


@dataclass
class Usage:
    key: str
    day: date
    units: int
    billed: bool = False


@dataclass
class Subscription:
    id: str
    customer: str
    anchor: date  # the first billing date
    paid_through: date  # the first day that has not been invoiced
    history: list[Term]
    next_plan: str | None = None
    coupon: str | None = None
    coupon_left: int = 0
    ends_on: date | None = None
    usage: dict[str, Usage] = field(default_factory=dict)
    invoices: list[str] = field(default_factory=list)

    @property
    def start(self) -> date:
        return self.history[0].start

    @property
    def term(self) -> Term:
        return self.history[-1]

    @property
    def renews(self) -> bool:
        return self.ends_on is None or self.paid_through < self.ends_on

    def term_on(self, day: date) -> Term:
        return next(term for term in reversed(self.history) if term.start <= day)


@dataclass
class Line:
    kind: str  # "service" or "usage"
    plan: str
    start: date
    end: date
    quantity: int
    net: int  # after the discount
    tax: int = 0
    discount: int = 0
    basis: int = 0  # service lines: the days that the plan's full price pays for
    credited_net: int = 0
    credited_tax: int = 0

    @property
    def span(self) -> Period:
        return Period(self.start, self.end)


@dataclass
class Settlement:
    """Part of a payment or credit note set against an invoice."""

    on: date
    amount: int
    source: str


@dataclass
class Invoice:
    number: str
    kind: str  # "renewal", "change" or "usage"
    customer: str
    subscription: str
    on: date
    rate: int
    lines: list[Line]
    credit_applied: int
    settlements: list[Settlement] = field(default_factory=list)

    @property
    def net(self) -> int:
        return sum(line.net for line in self.lines)

    @property
    def tax(self) -> int:
        return sum(line.tax for line in self.lines)

    @property
    def total(self) -> int:
        return self.net + self.tax

    def open_amount(self, as_of: date = date.max) -> int:
        settled = sum(item.amount for item in self.settlements if item.on <= as_of)
        return self.total - self.credit_applied - settled


@dataclass
class CreditNote:
    number: str
    invoice: str
    on: date
    reason: str
    net: int
    tax: int
    applied: int  # set against the invoice; the rest became customer credit

    @property
    def total(self) -> int:
        return self.net + self.tax


@dataclass
class Payment:
    ref: str
    customer: str
    on: date
    amount: int
    surplus: int


@dataclass
class State:
    plans: dict[str, Plan] = field(default_factory=dict)
    coupons: dict[str, Coupon] = field(default_factory=dict)
    rates: list[TaxRate] = field(default_factory=list)
    customers: dict[str, Customer] = field(default_factory=dict)
    subscriptions: dict[str, Subscription] = field(default_factory=dict)
    invoices: dict[str, Invoice] = field(default_factory=dict)
    notes: dict[str, CreditNote] = field(default_factory=dict)
    payments: dict[str, Payment] = field(default_factory=dict)
    closed_through: date | None = None


def find(table: dict, key: str, what: str):
    try:
        return table[key]
    except KeyError:
        raise NotFoundError(f"no {what} {key!r}") from None
