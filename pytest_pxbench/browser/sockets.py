"""A page's WebSockets, whose messages are logged, awaited and failed as requests are."""

from collections.abc import Callable
from urllib.parse import urlsplit

from playwright.sync_api import BrowserContext, WebSocketRoute

from pytest_pxbench.browser.traffic import Traffic
from pytest_pxbench.builds.operations import described
from pytest_pxbench.builds.relay import Relay
from pytest_pxbench.records.effects import SEND, Exchange, masked

_SERVER_ERROR = 1011
_HEARTBEAT_LENGTH = 6
Message = str | bytes


class Sockets:
    def __init__(self, context: BrowserContext, relay: Relay, traffic: Traffic) -> None:
        self._relay, self._traffic = relay, traffic
        self._held: list[Callable[[], None]] = []
        context.route_web_socket(lambda _: True, self._opened)

    def release(self) -> None:
        held, self._held = self._held, []
        for send in held:
            send()

    def _opened(self, page_end: WebSocketRoute) -> None:
        server = page_end.connect_to_server()
        unanswered: list[Exchange] = []
        # Until either end has spoken, the page may be waiting for its data.
        self._traffic.began(page_end, f"OPEN {masked(urlsplit(page_end.url).path)}", reads=True)

        def forward(exchange: Exchange, message: Message) -> None:
            unanswered.append(exchange)
            self._traffic.began(id(exchange), exchange.key, reads=True)
            server.send(message)

        def sent(message: Message) -> None:
            text = message if isinstance(message, str) else message.decode(errors="replace")
            self._traffic.ended(page_end)
            if len(text) <= _HEARTBEAT_LENGTH:
                return server.send(message)
            exchange = described(SEND, urlsplit(page_end.url).path, "data", text)
            if (fault := self._relay.note(exchange)) is None:
                forward(exchange, message)
            elif fault.effect == "hold":
                self._held.append(lambda: forward(exchange, message))
            else:
                page_end.close(code=_SERVER_ERROR)
            return None

        def received(message: Message) -> None:
            page_end.send(message)
            self._traffic.events += 1
            self._traffic.ended(page_end)
            while unanswered:
                exchange = unanswered.pop()
                exchange.status = 200
                self._traffic.ended(id(exchange))

        page_end.on_message(sent)
        server.on_message(received)
