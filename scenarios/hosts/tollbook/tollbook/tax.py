"""Tax rates and the tax on an invoice."""

from datetime import date

from . import money
from .model import Line, State


def rate_on(state: State, region: str, day: date) -> int:
    """The rate in force on day. Of two rates with the same date, the one set later wins."""
    rates = sorted((rate for rate in state.rates if rate.region == region and rate.since <= day), key=lambda r: r.since)
    return rates[-1].rate if rates else 0


def tax_on(net: int, rate: int) -> int:
    return money.share(net, rate, 10_000)


def spread(lines: list[Line], rate: int) -> None:
    """Round the tax once, on the invoice's net total, and share it among the lines."""
    nets = [line.net for line in lines]
    for line, amount in zip(lines, money.allocate(tax_on(sum(nets), rate), nets), strict=True):
        line.tax = amount
