"""What a run is likely to cost and how long it may take, before anything is spent. docs/judges.md has the grounds."""

import math
from collections.abc import Iterator, Mapping, Sequence

from pytest_pxbench.providers.prices import has_price, model_facts
from pytest_pxbench.runs.options import Options
from pytest_pxbench.text import counted

_PRICES = ("input_cost_per_token", "cache_read_input_token_cost", "output_cost_per_token")
_A_CASE, _AN_ATTEMPT = (10_000, 35_000, 3_000), (110_000, 630_000, 25_000)
"""Typical tokens at each of those prices."""
_SECONDS_A_CASE, _SECONDS_AN_ATTEMPT, _SECONDS_A_BUILD = 60, 600, 100


def estimate(attempts: Sequence[str], cases: Sequence[str], builds: int, options: Options) -> Iterator[str]:
    """`attempts` and `cases` hold the model of each that is to be paid for."""
    if attempts:
        yield f"Estimate for {counted(len(attempts), 'attempt')}: {_cost(attempts, _AN_ATTEMPT)}"
    if cases:
        yield f"Estimate for {counted(len(cases), 'judged case')}: {_cost(cases, _A_CASE)}"
    if attempts or cases:
        an_attempt = min(_SECONDS_AN_ATTEMPT, options.timeout or math.inf)
        calls_at_once = min(max(options.workers, 1), options.calls_at_once * max(len(set(cases)), 1))
        seconds = math.ceil(len(attempts) / options.agents_at_once) * an_attempt
        seconds += builds * _SECONDS_A_BUILD / options.browsers_at_once
        seconds += math.ceil(len(cases) / calls_at_once) * _SECONDS_A_CASE
        advice = " Judges mostly wait, so -n 12 would shorten it." if len(cases) > 3 * calls_at_once < 12 else ""
        yield f"Estimate of the time: roughly {max(seconds / 60, 1):.0f} min.{advice}"


def _cost(models: Sequence[str], tokens: Sequence[int]) -> str:
    unpriced = [model for model in dict.fromkeys(models) if not has_price(model)]
    dollars = sum(_dollars(model_facts(model), tokens) for model in models if model not in unpriced)
    known = [f"about ${dollars:.2f}"] if len(unpriced) < len(set(models)) else []
    return ", plus ".join([*known, *([f"an unknown amount for {', '.join(unpriced)}"] if unpriced else [])])


def _dollars(prices: Mapping[str, float], tokens: Sequence[int]) -> float:
    usual = prices[_PRICES[0]]
    return sum(count * (prices.get(price) or usual) for price, count in zip(_PRICES, tokens, strict=True))
