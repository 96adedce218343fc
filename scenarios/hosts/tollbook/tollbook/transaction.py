"""The events of one command, which reach the journal together or not at all."""

from . import codec, reducer
from .model import State


class Transaction:
    def __init__(self, state: State):
        self.state = state
        self.events: list[dict] = []

    def emit(self, name: str, /, **data) -> None:
        """Record an event and apply it, so that the rest of the command sees its effect."""
        event = {"type": name, **codec.dump(data)}
        self.events.append(event)
        reducer.apply(self.state, event)
