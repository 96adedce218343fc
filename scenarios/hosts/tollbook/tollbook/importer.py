"""CSV files from the bank and from the meters. A file is taken whole or not at all."""

import csv
import io
from collections.abc import Callable

from . import money, payments, usage
from .dates import to_date
from .errors import BillingError, RuleError
from .model import find
from .transaction import Transaction


def _each_row(text: str, columns: list[str], take: Callable[[dict], bool]) -> int:
    reader = csv.DictReader(io.StringIO(text.removeprefix("\ufeff"), newline=""), restval="")
    missing = [name for name in columns if name not in (reader.fieldnames or [])]
    if missing:
        raise RuleError(f"missing columns: {', '.join(missing)}")
    added = 0
    for row in reader:
        try:
            added += take({name: row[name].strip() for name in columns})
        except BillingError as error:
            raise type(error)(f"line {reader.line_num}: {error}") from None
    return added


def import_payments(txn: Transaction, text: str) -> int:
    """Returns how many payments were new."""

    def take(row):
        customer = find(txn.state.customers, row["customer"], "customer")
        amount = money.parse(row["amount"], customer.currency)
        return payments.receive(txn, row["ref"], customer.id, to_date(row["date"]), amount)

    return _each_row(text, ["ref", "customer", "date", "amount"], take)


def import_usage(txn: Transaction, text: str) -> int:
    """Returns how many records were new."""

    def take(row):
        if not row["units"].isdecimal():
            raise RuleError(f"{row['units']!r} is not a number of units")
        return usage.record(txn, row["subscription"], row["key"], to_date(row["date"]), int(row["units"]))

    return _each_row(text, ["key", "subscription", "date", "units"], take)
