"""The faults that a tab's steps set on its app's requests."""

import time

from pytest_pxbench.browser.sockets import Sockets
from pytest_pxbench.builds.relay import Fault, Relay
from pytest_pxbench.records.effects import Exchange
from pytest_pxbench.records.steps import FaultKind

_SLOW_POST_SECONDS = 4


class Faults:
    def __init__(self, relay: Relay, sockets: Sockets | None) -> None:
        self._relay, self._sockets = relay, sockets

    @property
    def hold_a_request(self) -> bool:
        return any(fault.effect == "hold" and fault.hits for fault in self._relay.faults)

    def add(self, kind: FaultKind, reads: tuple[str, ...]) -> None:
        """On the reads with those keys, or with none, on writes."""

        def matches(request: Exchange) -> bool:
            if reads:
                return request.kind == "data" and not request.writes and request.key in reads
            if request.kind == "page":  # A held page stops the browser from answering us, so it lets go by itself.
                fault.seconds = _SLOW_POST_SECONDS
            return request.writes

        fault = Fault(kind, matches)
        self._relay.faults = [*self._relay.faults, fault]

    def delay_the_next_read(self) -> None:
        fault: Fault = Fault("hold", lambda request: request.kind == "data" and not (request.writes or fault.hits))
        self._relay.faults = [*self._relay.faults, fault]

    def clear(self) -> None:
        self._relay.clear_faults()
        if self._sockets:
            self._sockets.release()
        while self._relay.held:  # Until their threads have woken, the page would seem to wait for nothing.
            time.sleep(0)
