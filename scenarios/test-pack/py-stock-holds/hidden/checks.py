import sys
import unittest

sys.path.append(".")
import stockroom


class Checks(unittest.TestCase):
    def setUp(self):
        self.now = 100
        self.stock = stockroom.Stock(clock=lambda: self.now)
        self.stock.receive("mug", 5)

    def levels(self):
        return self.stock.on_hand("mug"), self.stock.available(" Mug")

    def test_confirm(self):
        items = {"mug": 3, " MUG": 2}
        hold = self.stock.hold(items, 10)
        items.clear()
        self.assertEqual(self.levels(), (5, 0))
        self.now = 109
        self.stock.confirm(hold)
        self.assertEqual((self.levels(), self.stock.journal[1:]), ((0, 0), [(109, "MUG", -5)]))
        self.assertRaises(stockroom.UnknownHold, self.stock.confirm, hold)

    def test_release(self):
        hold = self.stock.hold({"mug": 2}, 10)
        self.stock.release(hold)
        self.assertEqual((self.levels(), len(self.stock.journal)), ((5, 5), 1))
        self.assertIsInstance(hold, str)
        self.assertNotEqual(self.stock.hold({"mug": 2}, 10), hold)
        self.assertRaises(stockroom.UnknownHold, self.stock.release, hold)
        self.assertRaises(stockroom.StockError, self.stock.confirm, "never given")

    def test_expiry(self):
        for end in (self.stock.confirm, self.stock.release):
            hold = self.stock.hold({"mug": 5}, 10)
            self.now += 10
            self.assertRaises(stockroom.UnknownHold, end, hold)
        self.stock.hold({"mug": 5}, 10)
        self.now += 10
        self.stock.ship({"mug": 5})

    def test_held_stock_is_taken(self):
        self.stock.hold({"mug": 4}, 10)
        for take in (self.stock.ship, lambda items: self.stock.hold(items, 10)):
            with self.assertRaises(stockroom.OutOfStock) as caught:
                take({"mug": 1, "MUG": 1})
            self.assertEqual((caught.exception.sku, caught.exception.missing), ("MUG", 1))
        self.assertEqual(stockroom.reorder_list(self.stock, {"mug": 3}), {"MUG": 2})

    def test_refusals_change_nothing(self):
        self.assertRaises(stockroom.OutOfStock, self.stock.hold, {"mug": 1, "jug": 1}, 10)
        for items, seconds in (({}, 10), ({"mug": 1}, 0), ({"mug": 1}, -1), ({"mug": -1}, 10), ({"mug": 1.5}, 10)):
            self.assertRaises(ValueError, self.stock.hold, items, seconds)
        self.stock.ship({})
        self.assertEqual(self.levels(), (5, 5))


if __name__ == "__main__":
    result = unittest.main(exit=False).result
    if not result.wasSuccessful() or result.skipped:
        sys.exit(1)
    print(f"All {result.testsRun} checks passed")
