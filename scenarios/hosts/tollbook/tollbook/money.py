"""Amounts are integers in a currency's minor unit. Nothing here uses floats."""

import re

from .errors import RuleError

EXPONENTS = {"EUR": 2, "GBP": 2, "USD": 2, "JPY": 0, "KWD": 3}
_AMOUNT = re.compile(r"(-?)([0-9]+)(?:\.([0-9]+))?")


def exponent(currency: str) -> int:
    try:
        return EXPONENTS[currency]
    except KeyError:
        raise RuleError(f"unknown currency {currency!r}") from None


def parse(text: str, currency: str) -> int:
    """Read "12.50" as 1250. More decimals than the currency has are an error."""
    places = exponent(currency)
    match = _AMOUNT.fullmatch(text.strip())
    if not match or len(match[3] or "") > places:
        raise RuleError(f"{text!r} is not an amount in {currency}")
    value = int(match[2] + (match[3] or "").ljust(places, "0"))
    return -value if match[1] else value


def show(amount: int, currency: str) -> str:
    places = exponent(currency)
    whole, fraction = divmod(abs(amount), 10**places)
    sign = "-" if amount < 0 else ""
    return f"{sign}{whole}.{fraction:0{places}d}" if places else f"{sign}{whole}"


def share(amount: int, part: int, whole: int) -> int:
    """amount * part / whole, with halves rounded away from zero."""
    product = amount * part
    rounded = (2 * abs(product) + whole) // (2 * whole)
    return -rounded if product < 0 else rounded


def allocate(total: int, weights: list[int]) -> list[int]:
    """Split total in proportion to weights so that the pieces add up exactly.

    Spare units go to the largest remainders, and to the earlier piece on a tie.
    """
    whole = sum(weights)
    if whole == 0:
        return [0] * len(weights)
    pieces = [total * weight // whole for weight in weights]
    order = sorted(range(len(weights)), key=lambda i: -(total * weights[i] % whole))
    for i in order[: total - sum(pieces)]:
        pieces[i] += 1
    return pieces


def whole_number(value, what: str, minimum: int = 0) -> int:
    """Check a count or an amount that a caller passed in."""
    if isinstance(value, bool) or not isinstance(value, int) or value < minimum:
        raise RuleError(f"{what} must be a whole number of at least {minimum}")
    return value
