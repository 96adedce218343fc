"""Reads format 1 journal lines as current events. docs/storage.md describes the format."""

from . import money
from .dates import to_date


def upgrade(record: dict) -> list[dict]:
    """The events that one format 1 line stands for."""
    return _KINDS[record["kind"]](record)


def _amount(record: dict, text: str) -> int:
    return money.parse(text, record["currency"])


def _percent(text: str) -> int:
    whole, _, fraction = text.partition(".")
    return int(whole + fraction.ljust(2, "0"))


def _plan(record):
    return [
        {
            "type": "plan.added",
            "code": record["code"],
            "currency": record["currency"],
            "price": _amount(record, record["price"]),
            "months": {"month": 1, "quarter": 3, "year": 12}[record["every"]],
            "included": record.get("included", 0),
            "unit_price": _amount(record, record.get("unit_price", "0")),
        }
    ]


def _rate(record):
    rate = _percent(record["percent"])
    return [{"type": "rate.set", "region": record["region"], "since": record["date"], "rate": rate}]


def _customer(record):
    fields = {name: record[name] for name in ("id", "name", "currency", "region")}
    return [{"type": "customer.added", **fields, "terms": 30}]


def _signup(record):
    return [
        {
            "type": "subscription.started",
            "id": record["id"],
            "customer": record["customer"],
            "plan": record["plan"],
            "seats": 1,
            "on": record["date"],
            "billing_day": to_date(record["date"]).day,
        }
    ]


def _line(record, item):
    days = (to_date(item["to"]) - to_date(item["from"])).days
    return {
        "kind": item["kind"],
        "plan": record["plan"],
        "start": item["from"],
        "end": item["to"],
        "quantity": item.get("units", 1),
        "net": _amount(record, item["net"]),
        "tax": _amount(record, item["tax"]),
        "basis": days if item["kind"] == "service" else 0,
    }


def _invoice(record):
    lines = [_line(record, item) for item in record["items"]]
    events = [
        {
            "type": "invoice.issued",
            "number": record["number"],
            "kind": "renewal",
            "customer": record["customer"],
            "subscription": record["subscription"],
            "on": record["date"],
            "rate": _percent(record["percent"]),
            "lines": lines,
            "credit_applied": 0,
            "coupon": None,
            "usage": [],
        }
    ]
    if "collected" in record:
        total = sum(line["net"] + line["tax"] for line in lines)
        events.append(_paid(record, record["collected"], record["number"], total))
    return events


def _paid(record, ref, number, amount):
    return {
        "type": "payment.received",
        "ref": ref,
        "customer": record["customer"],
        "on": record["date"],
        "amount": amount,
        "allocations": {number: amount},
    }


def _payment(record):
    return [_paid(record, record["ref"], record["invoice"], _amount(record, record["amount"]))]


def _credit(record):
    return [
        {
            "type": "credit.issued",
            "number": record["number"],
            "invoice": record["invoice"],
            "on": record["date"],
            "reason": record.get("reason", ""),
            "parts": [{"line": None, "net": _amount(record, record["net"]), "tax": _amount(record, record["tax"])}],
            "applied": _amount(record, record["applied"]),
        }
    ]


def _close(record):
    return [{"type": "month.closed", "through": f"{record['month']}-01"}]


_KINDS = {
    "plan": _plan,
    "rate": _rate,
    "customer": _customer,
    "signup": _signup,
    "invoice": _invoice,
    "payment": _payment,
    "credit": _credit,
    "close": _close,
    "note": lambda record: [],
}
