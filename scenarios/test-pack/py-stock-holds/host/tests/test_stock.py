import unittest

import stockroom


class StockTest(unittest.TestCase):
    def setUp(self):
        self.now = 0
        self.stock = stockroom.Stock(clock=lambda: self.now)
        self.stock.receive("mug", 5)

    def test_shipping(self):
        self.stock.ship({"mug": 1, " MUG": 2})
        self.assertEqual(self.stock.journal, [(0, "MUG", 5), (0, "MUG", -3)])

    def test_all_or_nothing(self):
        with self.assertRaises(stockroom.OutOfStock):
            self.stock.ship({"mug": 1, "jug": 1})
        self.assertEqual(self.stock.on_hand("mug"), 5)

    def test_reorder_list(self):
        self.assertEqual(stockroom.reorder_list(self.stock, {"mug": 5, "jug": 2}), {"JUG": 2})
