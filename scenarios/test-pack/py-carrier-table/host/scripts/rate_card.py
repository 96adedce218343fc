import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from postage.parcel import Parcel
from postage.prices import cheapest, price

for grams in (250, 1000, 5000, 25000):
    parcel = Parcel(grams)
    carrier = cheapest(parcel)
    print(f"{grams:>6} g  {carrier:<8} {price(carrier, parcel) / 100:.2f}")
