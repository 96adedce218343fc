"""Amounts, as text and as whole cents."""

import re

_AMOUNT = re.compile(r"-?\d+(\.\d{1,2})?")


def parse_amount(text):
    text = text.strip()
    if not _AMOUNT.fullmatch(text):
        raise ValueError(f"not an amount: {text!r}")
    return int(float(text) * 100)


def format_amount(cents):
    units, rest = divmod(cents, 100)
    return f"{units}.{rest:02d}"
