from contextlib import suppress
from math import ceil

from .parcel import Refused


def price(carrier, parcel):
    if carrier == "pigeon":
        if parcel.grams > 2000:
            raise Refused("too heavy")
        cents = 300 if parcel.grams <= 500 else 650
        return cents * 2 if parcel.abroad else cents
    if carrier == "swift":
        if parcel.grams >= 20000:
            raise Refused("too heavy")
        kilos = ceil(max(parcel.grams, parcel.litres * 200) / 1000)
        return 450 + 100 * kilos + (900 if parcel.abroad else 0)
    if carrier == "barge":
        if parcel.abroad:
            raise Refused("inland only")
        return max(1200, 60 * (parcel.grams // 1000))
    raise ValueError(f"unknown carrier: {carrier}")


def cheapest(parcel):
    offers = {}
    for carrier in ("pigeon", "swift", "barge"):
        with suppress(Refused):
            offers[carrier] = price(carrier, parcel)
    return min(offers, key=offers.get, default=None)
