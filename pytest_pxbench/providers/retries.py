"""The one retry policy for calls to a provider, shared by the gateway and the judges' client."""

import random
import re
import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime

import tenacity

from pytest_pxbench.errors import NotMeasured

AGENT_TRIES, JUDGE_TRIES = 8, 5
LONGEST_WAIT = 300
_LONGEST_BACKOFF = 60
_ACCOUNT_FAULT = re.compile(
    r"insufficient_quota|credit balance|API_KEY_INVALID|API key (not valid|expired)|billing_(error|hard|not_active)"
    r"|(organization|account|workspace)\b[^.]{0,30}\b(disabled|deactivated|suspended|archived)",
    re.IGNORECASE,
)
# With HTTP 429 the same words mean a rate limit, which is temporary.
_SPENDING_LIMIT = re.compile(r"(usage|spend|spending) (limit|cap)|FAILED_PRECONDITION|enable billing", re.IGNORECASE)


class AccountFault(NotMeasured):
    """A wrong key or address, no credit, or a spending limit. Trying again does not help."""


class Outage(NotMeasured):
    """A temporary fault. `wait` is the provider's Retry-After in seconds, if it sent one."""

    def __init__(self, cause: str, wait: float | None = None) -> None:
        super().__init__(cause)
        self.wait = wait


def raise_if_providers_fault(status: int, text: str, headers: Mapping[str, str], cause: str) -> None:
    """Classify an error reply. Returns only if the request itself was at fault."""
    spent = status == 400 and _SPENDING_LIMIT.search(text)
    if status in (401, 402, 403) or 300 <= status < 400 or spent or _ACCOUNT_FAULT.search(text):
        raise AccountFault(cause) from None
    if status in (408, 409, 429) or status >= 500:
        if (wait := _retry_after(headers)) and wait > LONGEST_WAIT:
            raise NotMeasured(f"It asks us to wait {wait:.0f} seconds. {cause}") from None
        raise Outage(cause, wait) from None


def retrying(tries: int, sleep: Callable[[float], None] | None = None) -> tenacity.Retrying:
    """Calls a function until it stops raising Outage, waiting as the provider asks or else with backoff."""
    return tenacity.Retrying(
        retry=tenacity.retry_if_exception_type(Outage),
        stop=tenacity.stop_after_attempt(tries),
        wait=_wait,
        sleep=sleep or time.sleep,
        reraise=True,
    )


def _wait(state: tenacity.RetryCallState) -> float:
    outage = state.outcome and state.outcome.exception()
    if isinstance(outage, Outage) and outage.wait is not None:
        return outage.wait
    return min(2.0 ** (state.attempt_number - 1), _LONGEST_BACKOFF) * random.uniform(0.5, 1)


def _retry_after(headers: Mapping[str, str]) -> float | None:
    value = str(headers.get("retry-after", ""))
    with suppress(ValueError):
        return max(0, float(value))
    with suppress(ValueError, TypeError):
        return max(0, (parsedate_to_datetime(value) - datetime.now(UTC)).total_seconds())
    return None
