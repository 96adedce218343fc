import time
from collections import Counter
from typing import NamedTuple

from .errors import OutOfStock
from .items import normal_items, normal_sku


class Movement(NamedTuple):
    at: float
    sku: str
    change: int


class Stock:
    def __init__(self, clock=time.time):
        self.journal = []
        self._clock = clock
        self._levels = Counter()

    def on_hand(self, sku):
        return self._levels[normal_sku(sku)]

    def receive(self, sku, quantity):
        for name, count in normal_items({sku: quantity}).items():
            self._move(name, count)

    def ship(self, items):
        wanted = normal_items(items)
        for sku, quantity in wanted.items():
            if quantity > self._levels[sku]:
                raise OutOfStock(sku, quantity - self._levels[sku])
        for sku, quantity in wanted.items():
            self._move(sku, -quantity)

    def _move(self, sku, change):
        self._levels[sku] += change
        self.journal.append(Movement(self._clock(), sku, change))
