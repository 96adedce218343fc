"""How the provider has fared in an attempt's latest calls, which decides whether the agent had a fair chance."""

from itertools import count

from pytest_pxbench.providers.retries import AGENT_TRIES, Outage

MAX_OUTAGES = 2
"""Calls in a row whose retries ran out, before the attempt is ended."""
MAX_BROKEN_REPLIES = MAX_OUTAGES * AGENT_TRIES
"""The same for replies that broke off, and for calls that the agent gave up during an outage."""


class Faults:
    def __init__(self) -> None:
        self.broken_reply = ""
        """Says whose reply broke off, if the latest one did."""
        self.refusal = ""
        """Why the provider would not take the latest call, where that lay in the request."""
        self._numbers, self._newest_answered = count(1), 0
        self._retried: dict[int, Outage] = {}
        self._outages: list[Outage] = []
        self._broken_in_a_row = self._abandoned_in_a_row = 0

    def next_call(self) -> int:
        return next(self._numbers)

    def is_overtaken(self, call: int) -> bool:
        """Whether a later call was answered. If the agent no longer waits for this one, it has got past it."""
        return call < self._newest_answered

    @property
    def outage(self) -> Outage | None:
        """The outage that the agent has not got past. One that is being retried counts until a later call works."""
        pending = [outage for call, outage in self._retried.copy().items() if not self.is_overtaken(call)]
        return next(iter([*self._outages[-1:], *pending]), None)

    @property
    def lasting(self) -> Outage | None:
        """A fault that has gone on for so long that the attempt must end."""
        if self._broken_in_a_row >= MAX_BROKEN_REPLIES:
            return Outage(f"{self.broken_reply} So did the {MAX_BROKEN_REPLIES - 1} before it. Resume the run later.")
        is_lasting = len(self._outages) >= MAX_OUTAGES or self._abandoned_in_a_row >= MAX_BROKEN_REPLIES
        return self.outage if is_lasting else None

    def try_failed(self, call: int, outage: Outage) -> None:
        self._retried[call] = outage

    def tries_ended(self, call: int, outage: Outage | None = None) -> None:
        self._retried.pop(call, None)
        if outage:
            self._outages.append(outage)

    def abandoned(self, call: int) -> None:
        self._abandoned_in_a_row += not self.is_overtaken(call)

    def answered(self, call: int) -> None:
        self._abandoned_in_a_row = 0
        self.broken_reply, self.refusal, self._outages, self._broken_in_a_row = "", "", [], 0
        self._newest_answered = max(self._newest_answered, call)

    def broke_off(self, model: str) -> None:
        self.broken_reply, self.refusal = f"{model} broke off its reply.", ""
        self._broken_in_a_row += 1

    def refused(self, cause: str) -> None:
        self.broken_reply, self.refusal = "", cause
