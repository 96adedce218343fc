import unittest
from datetime import date

from postage.delivery import arrives
from postage.labels import label
from postage.parcel import Parcel
from postage.prices import cheapest, price


class PostageTest(unittest.TestCase):
    def test_price(self):
        self.assertEqual(price("swift", Parcel(1500)), 650)

    def test_cheapest(self):
        self.assertEqual([cheapest(Parcel(grams)) for grams in (100, 3000, 25000)], ["pigeon", "swift", "barge"])

    def test_weekends(self):
        self.assertEqual(arrives("swift", Parcel(100), date(2024, 3, 1)), date(2024, 3, 4))

    def test_label(self):
        self.assertEqual(label("pigeon", Parcel(100, abroad=True), 42), "Pigeon Post PP000042 CUSTOMS")
