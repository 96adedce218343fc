"""Balances over many receipts."""

import csv
from collections import defaultdict

from .money import format_amount, parse_amount
from .shares import parse_weights, split


def balances(lines):
    totals = defaultdict(int)
    for row in csv.DictReader(lines):
        cents = parse_amount(row["amount"])
        totals[row["paid_by"]] += cents
        for name, share in split(cents, parse_weights(row["shared_by"])).items():
            totals[name] -= share
    return dict(totals)


def statement(lines):
    return [f"{name} {format_amount(cents)}" for name, cents in sorted(balances(lines).items())]
