"""The one retry policy for calls to a provider, shared by the gateway and the judges' client."""

import random
import re
import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from math import inf

import tenacity

from pytest_pxbench.errors import NotMeasured

AGENT_TRIES = JUDGE_TRIES = 8
"""Their shortest backoffs add up to more than a minute, which is the window of most rate limits."""
LONGEST_WAIT = 300
_LONGEST_BACKOFF = 60
_ACCOUNT_FAULT = re.compile(
    r"insufficient_quota|credit balance|API_KEY_INVALID|API key (not valid|expired)|billing_(error|hard|not_active)"
    r"|(organization|account|workspace)\b[^.]{0,30}\b(disabled|deactivated|suspended|archived)"
    r"|anthropic-workspace-id|quotaId\W+[\w-]*PerDay",
    re.IGNORECASE,
)
# With HTTP 429 the same words mean a rate limit, which is temporary.
_SPENDING_LIMIT = re.compile(r"(usage|spend|spending) (limit|cap)|FAILED_PRECONDITION|enable billing", re.IGNORECASE)
_WAIT_IN_A_BODY = re.compile(r"(?:retryDelay\W+|try again in )(?:(\d+)m(?!s))?(\d+(?:\.\d+)?) ?(ms|s)", re.IGNORECASE)


class AccountFault(NotMeasured):
    """A wrong key or address, no credit, or a spending limit. Trying again does not help."""


class Outage(NotMeasured):
    """A temporary fault. `wait` is the provider's Retry-After in seconds, and `at_least` what its body asks for."""

    def __init__(self, cause: str, wait: float | None = None, at_least: float = 0) -> None:
        super().__init__(cause)
        self.wait, self.at_least = wait, at_least


def raise_if_providers_fault(status: int, text: str, headers: Mapping[str, str], cause: str) -> None:
    """Classify an error reply. Returns only if the request itself was at fault."""
    spent = status == 400 and _SPENDING_LIMIT.search(text)
    if status in (401, 402, 403) or 300 <= status < 400 or spent or _ACCOUNT_FAULT.search(text):
        raise AccountFault(cause) from None
    if status in (408, 409, 429) or status >= 500:
        outage = Outage(cause, _retry_after(headers), _wait_in(text))
        if (wait := max(outage.wait or 0, outage.at_least)) > LONGEST_WAIT:
            raise NotMeasured(f"It asks us to wait {wait:.0f} seconds. {cause}") from None
        raise outage from None


def retrying(tries: int, sleep: Callable[[float], None] | None = None, seconds: float = inf) -> tenacity.Retrying:
    """Calls a function until it stops raising Outage, waiting as the provider asks or else with backoff."""
    return tenacity.Retrying(
        retry=tenacity.retry_if_exception_type(Outage),
        stop=tenacity.stop_after_attempt(tries) | tenacity.stop_after_delay(seconds),
        wait=_wait,
        sleep=sleep or time.sleep,
        reraise=True,
    )


def _wait(state: tenacity.RetryCallState) -> float:
    outage = state.outcome and state.outcome.exception()
    assert isinstance(outage, Outage)
    if outage.wait is not None:
        return outage.wait
    # A body's wait is rounded down, and may be a few milliseconds, in which other callers use up the limit again.
    return outage.at_least + min(2.0 ** (state.attempt_number - 1), _LONGEST_BACKOFF) * random.uniform(0.5, 1)


def _retry_after(headers: Mapping[str, str]) -> float | None:
    value = str(headers.get("retry-after", ""))
    with suppress(ValueError):
        return max(0, float(value))
    with suppress(ValueError, TypeError):
        return max(0, (parsedate_to_datetime(value) - datetime.now(UTC)).total_seconds())
    return None


def _wait_in(text: str) -> float:
    """Gemini's RetryInfo, or the words of OpenAI's error."""
    if not (found := _WAIT_IN_A_BODY.search(text)):
        return 0
    return int(found[1] or 0) * 60 + float(found[2]) / (1000 if found[3].lower() == "ms" else 1)
